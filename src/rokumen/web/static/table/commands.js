// Buttons, prompts, dialogs and uploads.

import { commandOf, refreshForms } from "./forms.js";
import { fetchText, send, toast } from "./server.js";
import { showResult } from "./views.js";

const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };
const dialog = document.getElementById("dialog");
let lastTap, sending = false, previews = 0;

// The table can change between the two halves of a double tap, so the second is ignored.
document.addEventListener("click", (event) => {
  const acts = event.target.closest("[data-send], [data-ask], [form], [data-command] .primary, [data-say]");
  if (!acts) return void (lastTap = null);
  const again = lastTap
    && (event.detail || event.target === lastTap.target) // A key press has no position.
    && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds
    && Math.hypot(event.x - lastTap.x, event.y - lastTap.y) < DOUBLE_TAP.pixels;
  if (!again) return void (lastTap = event);
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

async function carryOut(command, waive, complain = toast) {
  if (sending) return false;
  sending = true;
  toast("");
  const reply = await send(command, waive).finally(() => (sending = false));
  if (reply.refused) complain(reply.refused.reason);
  else showResult();
  if (reply.token) {
    const box = document.getElementById("new-link");
    box.hidden = false;
    box.querySelector("input").value = box.dataset.start + reply.token;
    box.querySelector("button").focus();
  }
  return !reply.refused;
}

const fetchDialog = (command) => fetchText(`${document.body.dataset.room}/dialog`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(command),
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-send], [data-ask]");
  if (!button) return;
  button.closest("[popover]")?.hidePopover();
  if (button.dataset.send) return carryOut(JSON.parse(button.dataset.send));
  const html = await fetchDialog(JSON.parse(button.dataset.ask));
  if (!html) return;
  dialog.innerHTML = html;
  refreshForms();
  dialog.showModal();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.command) return;
  event.preventDefault();
  const error = form.querySelector(".error");
  const complain = error ? (reason) => (error.textContent = reason) : toast;
  if ((await carryOut(commandOf(form), "waive" in form.dataset, complain)) && dialog.contains(form)) dialog.close();
});

// The server words what the chosen values come to: a cost, a chance, a character.
document.addEventListener("input", async ({ target }) => {
  const { form } = target;
  if (!form?.dataset.command || target.closest('[data-kind="line"], .picker') || (target.role === "spinbutton" && !/\d$/.test(target.value))) return;
  const asked = ++previews;
  const html = await fetchDialog(commandOf(form));
  if (!html || asked !== previews) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of [".preview", ".readouts"]) {
    if (fresh.querySelector(part)) form.querySelector(part)?.replaceChildren(...fresh.querySelector(part).children);
  }
  refreshForms();
});

document.addEventListener("change", async ({ target }) => {
  const [file] = target.dataset.upload ? target.files : [];
  if (!file) return;
  target.value = ""; // Or choosing the same file again would do nothing.
  const reply = await fetchText(target.dataset.upload, { method: "POST", body: file });
  if (reply) toast(JSON.parse(reply).notice ?? target.dataset.done);
});
