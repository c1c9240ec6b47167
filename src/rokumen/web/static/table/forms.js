// Reading a command out of a form, and the small controls in it.

const halfWidth = (text) => text.normalize("NFKC").replace(/[−ー]/g, "-").trim();
const parts = (root) => [...root.querySelectorAll("[data-kind]")].filter(
  (field) => field.parentElement.closest("[data-kind], form") === root,
);
const entries = (fields) => Object.fromEntries(fields.map((field) => [field.dataset.name, read(field)]));
const edited = (field) => [...field.querySelectorAll("input")].some(
  (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked,
);

const READERS = {
  // What is no number goes as typed, and the server says what is wrong with it.
  range: (input) => (/^[-+]?\d+$/.test(halfWidth(input.value)) ? Number(halfWidth(input.value)) : input.value),
  toggle: (input) => input.checked,
  line: (input) => input.value,
  choice: (_, field) => JSON.parse(field.querySelector("input:checked, :scope > select")?.value ?? "null"),
  picks: (_, field) => [...field.querySelectorAll(":checked")].map((input) => JSON.parse(input.value)),
  record: (_, field) => entries(parts(field).filter((part) => !("changesOnly" in field.dataset) || edited(part))),
};
const read = (field) => READERS[field.dataset.kind](field.querySelector("input, textarea"), field);

export const commandOf = (form) => ({ ...JSON.parse(form.dataset.command), ...entries(parts(form)) });

function nudge(input, by) {
  const now = Number(halfWidth(input.value)) || 0;
  const [low, high] = ["aria-valuemin", "aria-valuemax"].map((name) => Number(input.getAttribute(name)));
  input.value = Math.max(low, Math.min(high, now + by));
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

export function refreshForms() {
  for (const total of document.querySelectorAll("[data-total]")) {
    const sum = parts(total.closest("[data-kind]")).reduce((sum, share) => sum + (Number(read(share)) || 0), 0);
    total.textContent = `${sum} / ${total.dataset.total}`;
  }
  for (const picker of document.querySelectorAll(".picker")) {
    const count = picker.querySelector("input:checked")?.value;
    for (const readout of picker.form.querySelectorAll("[data-count]")) {
      readout.classList.toggle("picked", readout.dataset.count === count);
    }
    const confidence = picker.querySelector("[data-confidence]");
    if (!confidence) continue;
    confidence.value = localStorage.confidence ?? confidence.value;
    const counts = [...picker.querySelectorAll("[data-chance]")];
    const fewest = counts.find((input) => Number(input.dataset.chance) >= Number(confidence.value));
    for (const input of counts) input.parentElement.classList.toggle("enough", input === fewest);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.add) nudge(target.parentElement.querySelector("input"), Number(target.dataset.add));
});
document.addEventListener("keydown", (event) => {
  const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!by || event.target.role !== "spinbutton") return;
  event.preventDefault();
  nudge(event.target, by);
});
document.addEventListener("input", ({ target }) => {
  if ("confidence" in target.dataset) localStorage.confidence = target.value;
  refreshForms();
});
document.addEventListener("redrawn", refreshForms);
refreshForms();
