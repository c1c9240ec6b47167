// Answer as the question is typed. Without this script the form still works.

import { Idiomorph } from "../lib/idiomorph.js";

const form = document.querySelector("#question");
const answer = document.querySelector("#answer");
let pause, asking;

async function ask() {
  clearTimeout(pause);
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const address = `?${new URLSearchParams(new FormData(form))}`;
  answer.ariaBusy = "true";
  try {
    const html = await (await fetch(address, { signal })).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#answer");
    Idiomorph.morph(answer, fresh.innerHTML, { morphStyle: "innerHTML" });
    history.replaceState(null, "", address);
    answer.ariaBusy = "false";
  } catch {
    if (!signal.aborted) form.submit(); // Let the browser say what went wrong.
  }
}

form.addEventListener("input", ({ target }) => {
  if ("either" in target.dataset) {
    for (const other of form.querySelectorAll("[data-either]")) if (other !== target) other.value = "";
  }
  clearTimeout(pause);
  pause = setTimeout(ask, 300);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await ask();
  answer.firstElementChild.scrollIntoView({ block: "nearest" });
});
