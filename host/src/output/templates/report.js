// The filter, links within the page, pictures and the keyboard. The report reads well without any of it.

/** @param {string} selector @param {ParentNode} within */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const statuses = /** @type {HTMLInputElement[]} */ (all(".chip input"));

/** A finding is matched by what it says, and not by its steps or its logs. @param {HTMLElement} row */
function textOf(row) {
  const parts = row.matches(".finding") ? all(".matched", row) : [row];
  return parts.map((it) => it.textContent.toLowerCase()).join(" ");
}

function applyFilters() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const off = statuses.filter((box) => !box.checked).map((box) => box.value);
  for (const row of all(".filtered")) {
    const text = words.length > 0 ? textOf(row) : "";
    row.hidden = off.includes(row.dataset.status ?? "") || !words.every((word) => text.includes(word));
  }
  const shown = (selector = "") => all(selector).filter((it) => !it.hidden).length;
  for (const it of all("[data-counts]")) it.textContent = String(shown(it.dataset.counts));
  for (const it of all("[data-if-any]")) it.hidden = shown(it.dataset.ifAny) === 0;
  for (const it of all("[data-if-none]")) it.hidden = shown(it.dataset.ifNone) > 0;
}

/** @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    filter.value = "";
    for (const box of statuses) box.checked = true;
    applyFilters();
  }
  for (let it = target.closest("details"); it; it = it.parentElement?.closest("details") ?? null) it.open = true;
  target.scrollIntoView();
}

/** It grows where it is and covers nothing, so the next click goes where it is aimed. @param {Element} picture */
function toggle(picture) {
  picture.ariaPressed = String(picture.ariaPressed !== "true");
  picture.scrollIntoView({ block: "nearest", inline: "start" });
}

/** @param {number} by */
function move(by) {
  const titles = all(".finding:not([hidden]) > summary");
  titles[Math.max(0, titles.findIndex((title) => title.parentElement?.matches(":focus-within")) + by)]?.focus();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @type {Record<string, () => void>} */
const KEYS = {
  "/": () => filter.focus(),
  j: () => move(1),
  k: () => move(-1),
  Escape: () => all(".picture[aria-pressed=true]").forEach(toggle),
};

addEventListener("keydown", (event) => {
  if (event.target === filter || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("click", ({ target }) => {
  const pressed = target instanceof Element ? target.closest("a, button") : null;
  // A link to the address that the page has already gives no `hashchange`.
  if (pressed instanceof HTMLAnchorElement) reveal(pressed.hash);
  else if (pressed?.matches(".picture")) toggle(pressed);
  else if (pressed?.matches("#theme")) switchTheme();
});
addEventListener("input", applyFilters);
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
