// The log: lines in order, following the newest unless the reader has scrolled up.

export const log = document.getElementById("log");
export const list = log.firstElementChild;

const clock = new Intl.DateTimeFormat(document.documentElement.lang, { timeStyle: "short" });
const seq = (line) => Number(line?.dataset.seq ?? 0);
const KEPT_LINES = 600;
let following = true;

log.addEventListener("scroll", () => {
  if (log.clientHeight) following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
});
new ResizeObserver(() => follow()).observe(log);

export function follow(anyway = false) {
  following ||= anyway;
  if (following) log.scrollTop = log.scrollHeight;
}

export function stamp(root) {
  for (const time of root.querySelectorAll("time[data-at]")) time.textContent = clock.format(time.dataset.at * 1000);
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  stamp(template.content);
  return [...template.content.children];
}

/** Add lines, or replace those that were struck out. Returns the new ones. */
export function addLines(html, prepare = () => {}) {
  const added = [];
  for (const line of parse(html)) {
    prepare(line);
    const last = seq(list.lastElementChild);
    if (seq(line) <= last) {
      const old = list.querySelector(`[data-seq="${seq(line)}"]`);
      if (old && old.className !== line.className) old.replaceWith(line);
      continue;
    }
    // After a long absence there is a gap. Scrolling up fetches it, as it does any history.
    if (seq(line) > last + 1) list.replaceChildren();
    list.append(line);
    added.push(line);
  }
  while (following && list.children.length > KEPT_LINES) list.firstElementChild.remove();
  follow();
  return added;
}

export function addOlderLines(html, prepare) {
  const first = seq(list.firstElementChild);
  const lines = parse(html).filter((line) => seq(line) < first);
  const below = log.scrollHeight - log.scrollTop;
  lines.forEach(prepare);
  list.prepend(...lines);
  log.scrollTop = log.scrollHeight - below;
  return lines.length;
}

stamp(list);
follow();
