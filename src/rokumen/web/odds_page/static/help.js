// Roll an example where it stands.

for (const button of document.querySelectorAll("button.example")) {
  button.addEventListener("click", async () => {
    const { system } = button.closest("[data-system]").dataset;
    const query = new URLSearchParams({ command: button.textContent });
    const reply = await (await fetch(`/v2/game_system/${system}/roll?${query}`)).json();
    button.closest("li").querySelector("output").value = reply.text ?? reply.message;
  });
}
