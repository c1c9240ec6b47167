// The editor's pages are drawn by the server. This sends their forms and files without leaving
// the page, so that nothing typed is lost whatever the answer.

import { Idiomorph } from "../lib/idiomorph.js";
import { watchIconButtons } from "./icons.js";

const byId = (id) => document.getElementById(id);
const trouble = byId("trouble");
let unsaved = false;
let queue = Promise.resolve();

/** Requests go one at a time, each reading the form as the one before left it. */
function inTurn(work) {
  queue = queue.then(async () => {
    trouble.hidden = true;
    document.body.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      trouble.textContent = error instanceof TypeError || error instanceof SyntaxError ? trouble.dataset.offline : error.message;
      trouble.hidden = false;
    }
    document.body.ariaBusy = "false";
  });
}

async function post(address, body) {
  const reply = await fetch(address, { method: "POST", body });
  if (!reply.ok && !reply.headers.get("content-type")?.includes("html")) throw new Error((await reply.json()).reason);
  return reply;
}

const typedValues = () => new Map(
  [...document.querySelectorAll("#editor :is(input:not([type]), [type=search], textarea, select)")].map((field) => [field.id, field.value]),
);

/** Show the page that a request answers with, keeping whatever was typed while it was away. */
async function show(request) {
  const sent = typedValues();
  const reply = await request;
  if (reply.redirected && byId("form")) {
    unsaved = false;
    location.assign(reply.url);
    return new Promise(() => {}); // A second click must not save a second copy.
  }
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("editor");
  if (!fresh) throw new TypeError();
  const now = typedValues();
  for (const fold of document.querySelectorAll("details[open]")) fresh.ownerDocument.getElementById(fold.id)?.setAttribute("open", "");
  Idiomorph.morph(byId("editor"), fresh);
  for (const [id, value] of now) if (byId(id) && (value !== sent.get(id) || id === "filter")) byId(id).value = value;
  filter();
  pointOut();
}

function pointOut() {
  const name = byId("form")?.dataset.focus;
  const target = document.querySelector("#editor :is(.notice, [aria-invalid], .error[tabindex])")
    ?? (name && (byId(`${name}:row`)?.querySelector("input:not([type=hidden]), select, textarea") ?? byId(`${name}:add`)));
  if (!target) return;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

function send(form, extra) {
  const body = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries(extra)) body.set(name, value);
  return show(post(form.getAttribute("action"), body));
}

function reshape(extra) {
  unsaved = true;
  inTurn(() => send(byId("form"), extra));
}

function filter() {
  const plain = (text) => text.normalize("NFKC").toLowerCase();
  const wanted = plain(byId("filter")?.value ?? "").trim();
  for (const group of document.querySelectorAll(".work > .group")) {
    const entries = [...group.querySelectorAll("li")];
    for (const entry of entries) entry.hidden = !plain(entry.textContent).includes(wanted);
    group.hidden = Boolean(wanted) && entries.every((entry) => entry.hidden);
  }
}

function takeFile(input) {
  const [file] = input.files;
  input.value = ""; // Or choosing the same file again would do nothing.
  if (!file) return;
  if (input.id === "import") {
    const query = new URLSearchParams({ name: file.name, overwrite: byId("overwrite").checked });
    return inTurn(() => show(post(`/packs/import?${query}`, file)));
  }
  const field = input.id;
  inTurn(async () => {
    const { name } = await (await post(`${byId("form").dataset.home}/upload/${input.dataset.use}`, file)).json();
    await send(byId("form"), { [field]: name });
  });
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("stay" in form.dataset)) return;
  event.preventDefault();
  const pressed = submitter?.name ? { [submitter.name]: submitter.value } : {};
  inTurn(() => send(form, pressed));
});

document.addEventListener("click", ({ target }) => {
  const { add, remove } = target.closest("button")?.dataset ?? {};
  if (add || remove) reshape(add ? { add } : { remove });
});

// Arrow keys change a closed menu at every press, so by keyboard it adds only on Enter or leaving.
let arrowing = false;
document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-adds]")) return;
  arrowing = event.key !== "Enter" && event.key !== "Tab";
  if (!arrowing && event.target.value) {
    if (event.key === "Enter") event.preventDefault();
    reshape({});
  }
});
document.addEventListener("keyup", () => (arrowing = false));

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") takeFile(target);
  else if ("refresh" in target.dataset && !arrowing) reshape({ changed: target.name });
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "filter") filter();
  else if (target.form?.id === "form" && target.id !== "both") unsaved = true;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

watchIconButtons((name, icon) => reshape({ [name]: icon }));
pointOut();
