// Asking for what real dice showed. The server says which roll it needs next.

const dialog = document.getElementById("faces");
const [fields, error] = [".stack", ".error"].map((selector) => dialog.querySelector(selector));
const range = (n) => Array.from({ length: n }, (_, i) => i + 1);

export const usingRealDice = () => document.getElementById("real-dice")?.checked;

function addInput(label, low, high, value) {
  const field = dialog.querySelector("template").content.firstElementChild.cloneNode(true);
  field.firstElementChild.textContent = label;
  fields.append(field);
  return Object.assign(field.lastElementChild, { min: low, max: high, value });
}

/** The faces, or null if the player thinks better of it. */
export function askForFaces({ count, sides, matter }) {
  const other = range(sides).find((face) => !matter.includes(face));
  const byCounts = matter.length && other;
  dialog.querySelector("h2 span").textContent = `${count}D${sides}`;
  fields.replaceChildren();
  error.textContent = dialog.returnValue = "";
  const inputs = byCounts
    ? matter.map((face) => addInput(dialog.dataset.showing.replace("#", face), 0, count, 0))
    : range(count).map((n) => addInput(dialog.dataset.each.replace("#", n), 1, sides, ""));
  const typed = () => inputs.flatMap(({ valueAsNumber: n }, i) => (byCounts ? Array(n).fill(matter[i]) : n));

  dialog.querySelector("form").onsubmit = (event) => {
    if (typed().length <= count) return;
    event.preventDefault();
    error.textContent = error.dataset.tooMany;
  };
  dialog.showModal();
  inputs[0].select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? range(count).map((n) => typed()[n - 1] ?? other) : null);
  });
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "real-dice") localStorage.realDice = target.checked ? "on" : "";
});
document.addEventListener("redrawn", () => {
  const toggle = document.getElementById("real-dice");
  if (toggle) toggle.checked = Boolean(localStorage.realDice);
});
