// Tabs, unread marks, history, search and the message box.

import { addLines, addOlderLines, follow, list, log, stamp } from "./log.js";
import { fetchText, send, toast, watch } from "./server.js";

const { body } = document;
const byId = (id) => document.getElementById(id);
const composer = byId("composer");
const notes = document.querySelector('.rail [data-show="notes"]');
const tabButtons = () => [...document.querySelectorAll("#tabs button")];
const NEWS = ".table-line:is(.heading, .private):not(.override)"; // A new scene or handout.
const unread = new Map();
let tab = "main", fetching = false;

const tabOf = (line) => (tabButtons().some(({ dataset }) => dataset.tab === line.dataset.tab) ? line.dataset.tab : "main");
const filter = (line) => (line.hidden = tabOf(line) !== tab);

function mark(element, count) {
  if (count) element.dataset.unread = count > 99 ? "99+" : count;
  else delete element.dataset.unread;
}

function showMarks() {
  if (log.clientHeight) unread.delete(tab);
  for (const button of tabButtons()) {
    button.ariaPressed = button.dataset.tab === tab;
    mark(button, unread.get(button.dataset.tab));
  }
  mark(document.querySelector('[data-show="chat"]'), [...unread.values()].reduce((a, b) => a + b, 0));
}

function countUnread(lines) {
  for (const line of lines.filter((line) => line.matches(`.chat-line, ${NEWS}`) && line.dataset.seat !== body.dataset.seat)) {
    unread.set(tabOf(line), (unread.get(tabOf(line)) ?? 0) + 1);
  }
  showMarks();
}

function openTab(name) {
  tab = name;
  [...list.children].forEach(filter);
  showMarks();
  follow(true);
  fetchOlder();
}

async function fetchOlder() {
  const first = Number(list.firstElementChild?.dataset.seq ?? 1);
  if (fetching || first === 1 || log.scrollTop > 200 || !log.clientHeight) return;
  fetching = true;
  const html = await fetchText(`${body.dataset.room}/lines?before=${first}`);
  fetching = false;
  if (html && addOlderLines(html, filter)) setTimeout(fetchOlder, 100);
}

function echo(target, lines) {
  target.replaceChildren(...lines.map((line) => Object.assign(line.cloneNode(true), { hidden: false })));
  for (const button of target.querySelectorAll("button")) button.remove();
}

const showRecent = () => echo(byId("recent"), [...list.querySelectorAll(`.rules-line:not(.struck), ${NEWS}, .table-line.heading + .table-line`)].slice(-2));

document.addEventListener("lines", ({ detail }) => {
  const added = addLines(detail, filter);
  countUnread(added);
  showRecent();
  if (added.some((line) => line.matches(NEWS)) && !document.querySelector('[data-show="gm"]')) mark(notes, "!");
  const spoken = added.filter((line) => line.matches('.chat-line[data-tab="main"]:not(.private)'));
  if (spoken.length) echo(byId("speech"), spoken.slice(-1));
});

async function say(text) {
  const to = composer.to.value ? [composer.to.value] : [];
  const { refused } = await send({ type: "say", text, tab, who: composer.who.value, to });
  if (refused) toast(refused.reason);
  else follow(true);
  return !refused;
}

composer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = composer.text.value;
  if (!text.trim()) return;
  composer.text.value = "";
  if (!(await say(text))) composer.text.value = text + composer.text.value;
});

composer.text.addEventListener("keydown", (event) => {
  // Safari ends an IME conversion before it reports the Enter that confirmed it, as key 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  composer.requestSubmit();
});

byId("search").addEventListener("submit", async (event) => {
  event.preventDefault();
  const html = await fetchText(`${body.dataset.room}/search?${new URLSearchParams(new FormData(event.target))}`);
  if (!html) return;
  byId("found").innerHTML = html;
  stamp(byId("found"));
  [byId("found").hidden, log.hidden] = [false, true];
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.tab) openTab(button.dataset.tab);
  else if (button?.dataset.say) say(button.dataset.say);
  else if (button?.id === "palette-switch") watch({ palette: button.ariaExpanded !== "true", speaker: composer.who.value });
  else if (button?.id === "search-switch") {
    button.ariaExpanded = byId("search").hidden;
    [byId("search").hidden, byId("found").hidden, log.hidden] = [!byId("search").hidden, true, false];
    byId("search").text.focus();
  }
});

composer.addEventListener("change", () => watch({ speaker: composer.who.value }));
log.addEventListener("scroll", fetchOlder);
document.addEventListener("shown", showMarks);
notes.addEventListener("click", () => mark(notes, 0));
document.addEventListener("redrawn", () => (tabButtons().some(({ dataset }) => dataset.tab === tab) ? showMarks() : openTab("main")));

const missed = [...list.children].filter((line) => log.dataset.readTo && Number(line.dataset.seq) > Number(log.dataset.readTo));
openTab(tab);
countUnread(missed);
showRecent();
const firstMissed = missed.find((line) => !line.hidden);
if (firstMissed) firstMissed.dataset.missed = log.dataset.missed;
