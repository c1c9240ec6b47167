// Count foes in the form, and follow a run until it ends.

import { Idiomorph } from "../lib/idiomorph.js";

const form = document.querySelector("#matchup");
const answer = document.querySelector("#answer");
const announcer = document.querySelector("#announcer");
const PAUSE = 250;

form.addEventListener("click", ({ target }) => {
  if (!target.dataset.add) return;
  const input = target.parentElement.querySelector("input");
  const count = (parseInt(input.value.normalize("NFKC")) || 0) + Number(target.dataset.add);
  input.value = Math.max(0, Math.min(count, input.dataset.most));
});

form.fight.addEventListener("change", () => {
  const foes = new Map(Object.entries(JSON.parse(form.fight.selectedOptions[0].dataset.foes)));
  for (const row of form.querySelectorAll("[data-foe]")) {
    row.querySelector("input").value = foes.get(row.dataset.foe) ?? 0;
    form.querySelector(foes.has(row.dataset.foe) ? "#present" : "#absent").append(row);
  }
  form.querySelector("#absent").open = !foes.size;
  if (foes.size) [form.elements.find.value] = foes.keys();
});

// Enter presses a form's first button, which is not the search.
form.win.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit(form.search);
});

let cancelling = false;
answer.addEventListener("click", ({ target }) => (cancelling ||= target.id === "cancel"));

async function follow() {
  const address = answer.querySelector("[data-follow]")?.dataset.follow;
  if (!address) return;
  try {
    const reply = await (cancelling ? fetch(`${address}/cancel`, { method: "POST" }) : fetch(address));
    if (reply.status >= 500) throw new Error(reply.statusText); // A tunnel's hiccup.
    if (!reply.ok) return location.reload();
    Idiomorph.morph(answer, await reply.text(), { morphStyle: "innerHTML" });
    const running = answer.querySelector("[data-follow]");
    announcer.className = "unseen";
    announcer.textContent = running ? "" : answer.querySelector("#verdict").innerText;
    setTimeout(follow, PAUSE);
  } catch {
    announcer.className = "error";
    announcer.textContent = announcer.dataset.lost;
    setTimeout(follow, 8 * PAUSE);
  }
}

follow();
