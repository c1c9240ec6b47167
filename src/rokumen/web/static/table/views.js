// Which view is showing, and which character is in focus.

import { watch } from "./server.js";

const { body } = document;
const PANELS = ["sheet", "gm", "notes", "room"];
const phone = matchMedia("(max-width: 899px)");

export function show(view) {
  body.dataset.view = view;
  body.dataset.panel = PANELS.includes(view) ? view : "";
  watch({ panel: body.dataset.panel });
  const lit = phone.matches ? view : body.dataset.panel || "table";
  for (const button of document.querySelectorAll(".rail [data-show]")) button.ariaPressed = button.dataset.show === lit;
  document.dispatchEvent(new Event("shown"));
}

/** On a phone, a command sent from a panel has its effect on the Act view. */
export function showResult() {
  if (phone.matches && document.querySelector(".waiting.mine") && document.getElementById("answer")) show("act");
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  if (data.show) show(data.show === body.dataset.panel && !phone.matches ? "act" : data.show);
  if ("actFor" in data) watch({ focus: data.actFor });
  if (data.focus) {
    watch({ focus: data.focus });
    show("sheet");
  }
});

// A panel, or a group that play has taken away for a while, comes back as it was left.
const panel = document.getElementById("panel");
const folds = new Map(), scrolls = new Map(), onDemand = new Set(), seen = new WeakSet();

panel.addEventListener("toggle", ({ target }) => {
  folds.set(target.id, target.open);
  if (!("onDemand" in target.dataset)) return;
  onDemand.add(target.id);
  watch({ unfolded: [...onDemand].filter((id) => folds.get(id)) });
}, true);
panel.addEventListener("scroll", () => panel.clientHeight && scrolls.set(panel.firstElementChild?.id, panel.scrollTop));

document.addEventListener("redrawn", () => {
  const isNew = (node) => node && !seen.has(node) && seen.add(node);
  for (const group of [...panel.querySelectorAll("details[id]")].filter(isNew)) group.open = folds.get(group.id) ?? group.open;
  if (isNew(panel.firstElementChild)) panel.scrollTop = scrolls.get(panel.firstElementChild.id) ?? 0;
});

// A new question comes into sight, and a phone on another view is told of it.
let lastQuestion;
document.addEventListener("redrawn", () => {
  const mine = document.querySelector(".waiting.mine");
  const act = document.querySelector('.rail [data-show="act"]');
  if (mine) act.dataset.unread = "!";
  else delete act.dataset.unread;

  const first = document.querySelector(".choices :is([data-command], [data-send], [data-ask])");
  const { command, send, ask } = first?.dataset ?? {};
  const question = command ?? send ?? ask;
  if (question !== lastQuestion) document.getElementById("action-scroll").scrollTop = 0;
  lastQuestion = question;
});

phone.addEventListener("change", () => show(body.dataset.view));
show("act");
