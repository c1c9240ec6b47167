// Talking to the room: commands over the socket, the rest by fetch.

import { askForFaces, usingRealDice } from "./real-dice.js";
import { showRegions } from "./regions.js";
import { connect } from "./socket.js";

const { body } = document;
const toastBox = document.getElementById("toast");
const watching = {};
let toastTimer, unfinished = 0;

const socket = connect(`${body.dataset.room}/live`, ({ regions, lines }) => {
  if (regions) showRegions(regions);
  if (lines) document.dispatchEvent(new CustomEvent("lines", { detail: lines }));
}, () => ({ watching }));

export function toast(text) {
  toastBox.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.textContent = ""), 3000 + 60 * text.length);
}

toastBox.addEventListener("click", () => toast(""));

/** Mark the page as busy until something is done. */
export async function busy(promise) {
  body.ariaBusy = ++unfinished > 0;
  try {
    return await promise;
  } finally {
    body.ariaBusy = --unfinished > 0;
  }
}

/** Say what this screen has open, so that the server draws it. */
export function watch(changes) {
  if (Object.entries(changes).every(([name, value]) => watching[name] === value)) return;
  busy(socket.ask({ watching: Object.assign(watching, changes) }));
}

/** Send a command, asking for real dice as it needs them. The reply may hold `refused`. */
export async function send(command, waive = false) {
  const request = { command, waive, step: Number(body.dataset.step), faces: usingRealDice() ? [] : null };
  for (;;) {
    const reply = await busy(socket.ask({ request }));
    if (reply.notice) toast(reply.notice);
    if (!reply.refused?.next_roll) return reply;
    const faces = await askForFaces(reply.refused.next_roll);
    if (!faces) return { refused: { reason: "" } };
    request.faces.push(...faces);
  }
}

/** The text of a reply from the room. If there is none, says why and gives null. */
export async function fetchText(address, options) {
  try {
    const reply = await busy(fetch(address, options));
    if (reply.ok) return await reply.text();
    toast((await reply.json()).reason);
  } catch {
    toast(toastBox.dataset.failed);
  }
  return null;
}
