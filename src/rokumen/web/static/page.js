// What every page does: preferences, copying, confirming, and opening a secret link.

const remember = (name, value) => {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
};

function copy(button) {
  const input = button.parentElement.querySelector("input");
  input.select();
  // Plain HTTP on a LAN has no navigator.clipboard; this works everywhere.
  if (!document.execCommand("copy")) return;
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 1500);
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const data = button.dataset;
  if (data.confirm && !confirm(data.confirm)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if ("copy" in data) copy(button);
  else if ("switchTheme" in data) switchTheme();
  else if ("back" in data) history.back();
  else if ("close" in data) button.closest("dialog").close();
  else if (data.language) {
    remember("language", data.language);
    location.reload();
  }
}, true);

const secretForm = document.querySelector("[data-secret-in-fragment]");
if (secretForm && location.hash) {
  secretForm.secret.value = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  secretForm.submit();
}

if (document.querySelector("[data-wait-here]")) {
  setInterval(async () => {
    const reply = await fetch(location.href).catch(() => null);
    const error = document.querySelector("[data-declined]");
    if (reply?.status === 401) error.textContent = error.dataset.declined;
    else if (reply?.ok && !(await reply.text()).includes("data-wait-here")) location.reload();
  }, 1500);
}
