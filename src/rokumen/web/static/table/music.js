// The scene's music, at each listener's own volume.

const music = document.getElementById("music");
music.volume = Number(localStorage.volume ?? 0.4);

function play() {
  const wanted = document.querySelector("[data-music]").dataset.music;
  if (!wanted || !Number(localStorage.volume ?? 1)) return music.pause();
  if (music.getAttribute("src") !== wanted) music.src = wanted;
  music.play().catch(() => {}); // Browsers refuse until the first tap, which tries again.
}

document.addEventListener("click", play);
document.addEventListener("redrawn", () => {
  play();
  const slider = document.getElementById("volume");
  if (slider) slider.value = localStorage.volume ?? music.volume;
});
document.addEventListener("input", ({ target }) => {
  if (target.id !== "volume") return;
  music.volume = localStorage.volume = target.value;
  play();
});
