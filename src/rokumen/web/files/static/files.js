// Posting a file or pasted text, and showing what came of it.

const outcome = document.getElementById("outcome");
let last, sending = false;

function say(text, kind) {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: `${kind} keep-lines` });
  outcome.replaceChildren(line);
}

/** Show the reply in the outcome box, or follow it to a new room. */
export async function post(address, body, headers = {}) {
  if (sending) return;
  sending = true;
  say(outcome.dataset.working, "muted");
  try {
    const reply = await fetch(address, { method: "POST", body, headers });
    if (!reply.ok) say((await reply.json()).reason, "error");
    else if (reply.headers.has("location")) location.assign(reply.headers.get("location"));
    else outcome.innerHTML = await reply.text();
  } catch {
    say(outcome.dataset.failed, "error");
  }
  sending = false;
  outcome.focus({ preventScroll: true });
  outcome.scrollIntoView();
}

function send(address, body) {
  last = { address: `${address}?${new URLSearchParams({ name: body.name ?? "" })}`, body };
  post(last.address, body);
}

document.addEventListener("change", ({ target }) => {
  const [file] = target.dataset.postFile ? target.files : [];
  if (!file) return;
  target.value = ""; // Or choosing the same file again would do nothing.
  send(target.dataset.postFile, file);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.postText) send(form.dataset.postText, form.text.value);
  else if ("pick" in form.dataset) post(`${last.address}&${new URLSearchParams(new FormData(form))}`, last.body);
  else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (!("untick" in target.dataset)) return;
  for (const box of target.form.querySelectorAll(":checked")) box.checked = false;
});
