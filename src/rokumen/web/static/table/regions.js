// Patching the page without taking away focus, scroll position or anything half chosen.

import { Idiomorph } from "../lib/idiomorph.js";

const THE_READERS = new Set(["open", "checked", "selected", "data-unread"]);
const isTyped = (name, node) => name === "value" && node.matches("input:not([readonly]), textarea");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const options = {
  morphStyle: "innerHTML",
  callbacks: {
    beforeNodeMorphed: (node) => !node.dataset || !("kept" in node.dataset),
    beforeAttributeUpdated: (name, node) => !THE_READERS.has(name) && !isTyped(name, node),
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

function patch(root, html) {
  const before = places(root);
  const chosen = [...root.querySelectorAll("select[id]")].map((select) => [select.id, select.value, select.touched]);
  Idiomorph.morph(root, html, options);
  for (const [id, value, touched] of chosen) {
    const select = document.getElementById(id);
    if (!select) continue;
    select.selectedIndex = Math.max(0, touched ? [...select.options].findIndex((o) => o.value === value) : 0);
  }
  if (!stillness.matches) glide(root, before);
}

document.addEventListener("change", ({ target }) => (target.touched = true));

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
