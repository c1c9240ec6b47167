// Patching the page without taking away focus, scroll position or anything half chosen.

import { Idiomorph } from "../lib/idiomorph.js";

const THE_READERS = new Set(["open", "checked", "selected", "data-unread"]);
const isTyped = (name, node) => name === "value" && node.matches("input:not([readonly]), textarea");
// Until someone changes it, a prompt follows what the server suggests.
const isSuggested = (node) => node.form?.matches(".prompt") && !node.form.touched;
const commandOn = (node) => node.dataset.send ?? node.dataset.ask;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const options = {
  morphStyle: "innerHTML",
  callbacks: {
    beforeNodeMorphed: (node) => !node.dataset || !("kept" in node.dataset),
    beforeAttributeUpdated: (name, node) => isSuggested(node) || !(THE_READERS.has(name) || isTyped(name, node)),
  },
};

const places = (root) => new Map(
  [...root.querySelectorAll("[data-move]")].map((die) => [die.dataset.move, die.getBoundingClientRect()]),
);

function glide(root, before) {
  const after = places(root);
  for (const die of root.querySelectorAll("[data-move]")) {
    const [from, to] = [before.get(die.dataset.move), after.get(die.dataset.move)];
    if (!from?.width || (from.x === to.x && from.y === to.y)) continue;
    const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
    die.animate({ translate }, { duration: 550, easing: "ease-in-out" });
  }
}

/** A choice that is no longer listed goes back to the first, unless that would betray the chooser. */
function keepChoices(root) {
  const chosen = [...root.querySelectorAll("select[id]")].map(
    (select) => [select.id, select.touched && select.selectedOptions[0]?.cloneNode(true)],
  );
  return () => chosen.forEach(([id, option]) => {
    const select = document.getElementById(id);
    if (!select) return;
    const find = () => [...select.options].findIndex(({ value }) => value === option?.value);
    if (option && find() < 0 && "insists" in select.dataset) select.append(option);
    select.selectedIndex = Math.max(0, find());
  });
}

/** Buttons are reused for other commands, and Enter must not send one that was never chosen. */
function keepFocus(root) {
  const focused = document.activeElement, command = commandOn(focused);
  return () => {
    if (!command || commandOn(document.activeElement) === command) return;
    const moved = [...root.querySelectorAll("button")].find((button) => commandOn(button) === command);
    if (moved) moved.focus({ preventScroll: true });
    else focused.blur();
  };
}

function patch(root, html) {
  const before = places(root), restorers = [keepChoices(root), keepFocus(root)];
  Idiomorph.morph(root, html, options);
  for (const restore of restorers) restore();
  if (!stillness.matches) glide(root, before);
}

document.addEventListener("input", ({ target }) => {
  target.touched = true;
  if (target.form) target.form.touched = true;
});
document.addEventListener("submit", ({ target }) => (target.touched = false));

export function showRegions({ step, ...regions }) {
  if (step) document.body.dataset.step = step;
  for (const [id, html] of Object.entries(regions)) patch(document.getElementById(id), html);
  tick();
  document.dispatchEvent(new Event("redrawn"));
}

// The server says how long is left; this only keeps the display moving in between.
function tick() {
  for (const clock of document.querySelectorAll(".countdown")) {
    const told = `${clock.dataset.left} ${"running" in clock.dataset}`;
    if (clock.told !== told) [clock.told, clock.since] = [told, Date.now()];
    const passed = "running" in clock.dataset ? (Date.now() - clock.since) / 1000 : 0;
    const left = Math.max(0, Math.ceil(clock.dataset.left - passed));
    const two = (n) => String(Math.floor(n) % 60).padStart(2, "0");
    clock.textContent = `${Math.floor(left / 3600)}:${two(left / 60)}:${two(left)}`;
  }
}
tick();
setInterval(tick, 500);
