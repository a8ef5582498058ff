// Filters, links to a finding, and the keyboard. The report reads well without any of it.

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".filtered")]);
const statuses = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".chip input")]);

function applyFilters() {
  const wanted = filter.value.toLowerCase();
  const off = statuses.filter((box) => !box.checked).map((box) => box.value);
  for (const row of rows) {
    row.hidden = off.includes(row.dataset.status ?? "") || !row.textContent.toLowerCase().includes(wanted);
  }
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  target.hidden = false;
  if (target instanceof HTMLDetailsElement) target.open = true;
  target.scrollIntoView();
}

/** @param {number} by */
function move(by) {
  const titles = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".finding:not([hidden]) > summary")]);
  titles[Math.max(0, titles.findIndex((title) => title.parentElement?.matches(":focus-within")) + by)]?.focus();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @type {Record<string, () => void>} */
const KEYS = { "/": () => filter.focus(), j: () => move(1), k: () => move(-1) };

addEventListener("keydown", (event) => {
  if (event.target === filter || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("input", applyFilters);
addEventListener("hashchange", openTarget);
document.getElementById("theme")?.addEventListener("click", switchTheme);
openTarget();
