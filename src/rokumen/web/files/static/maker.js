// The creation forms, outside any room.

import { commandOf } from "../table/forms.js";
import { post } from "./files.js";

const headers = { "content-type": "application/json" };
let previews = 0;

document.addEventListener("submit", (event) => {
  event.preventDefault();
  post(location.pathname, JSON.stringify(commandOf(event.target)), headers);
});

document.addEventListener("input", async ({ target }) => {
  if (!target.form || target.closest('[data-kind="line"]')) return;
  const asked = ++previews;
  const body = JSON.stringify(commandOf(target.form));
  const note = await fetch(`${location.pathname}/note`, { method: "POST", body, headers }).then(
    async (reply) => (reply.ok ? reply.text() : (await reply.json()).reason),
    () => "",
  );
  if (asked === previews) target.form.querySelector(".note").textContent = note;
});
