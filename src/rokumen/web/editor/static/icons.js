// The icon picker.

const byId = (id) => document.getElementById(id);
let latest = 0;

async function search() {
  const asked = ++latest;
  const query = new URLSearchParams({ text: byId("icon-search").value });
  const reply = await fetch(`${byId("form").dataset.home}/icons?${query}`).catch(() => null);
  const html = reply?.ok && (await reply.text());
  if (html && asked === latest) byId("icon-results").innerHTML = html;
}

export function watchIconButtons(choose) {
  let field;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches("[data-pick-icon]")) {
      field = button.id;
      byId("icons").showModal();
      search();
    } else if (button?.matches("[data-theme-search]")) {
      byId("icon-search").value = button.textContent;
      byId("icon-search").focus();
      search();
    } else if (button?.matches("[data-icon]")) {
      byId("icons").close();
      choose(field, button.dataset.icon);
    }
  });
  document.addEventListener("input", ({ target }) => target.id === "icon-search" && search());
  document.addEventListener("submit", (event) => {
    if (!event.target.closest("#icons")) return;
    event.preventDefault();
    document.querySelector(".icon-grid button")?.focus();
  });
}
