// The page reads well without this. It adds the filter, the theme's switch, and the timeline's keys.
"use strict";

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const failures = /** @type {HTMLInputElement} */ (document.getElementById("failures"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".transcript > li")]);

function applyFilter() {
  const words = filter.value.toLowerCase();
  for (const row of rows) {
    const hasWords = !words || (row.textContent ?? "").toLowerCase().includes(words);
    row.hidden = !hasWords || (failures.checked && !row.classList.contains("failure"));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  count.value = words || failures.checked ? `${shown} of ${rows.length}` : "";
}

/** @param {string} id The row to show, even if it is folded or filtered out. */
function reveal(id) {
  const row = document.getElementById(id);
  if (!row?.matches("li")) return;
  row.hidden = false;
  row.querySelector("details")?.setAttribute("open", "");
  row.scrollIntoView();
}

/** @param {Element} timeline It becomes one stop for the Tab key, and the arrow keys move inside it. */
function addArrowKeys(timeline) {
  const bars = /** @type {HTMLElement[]} */ ([...timeline.querySelectorAll("a")]);
  bars.forEach((bar, index) => {
    bar.tabIndex = index === 0 ? 0 : -1;
    bar.addEventListener("keydown", (event) => {
      const next = bars[index + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN)];
      next?.focus();
    });
  });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

filter.addEventListener("input", applyFilter);
failures.addEventListener("change", applyFilter);
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.querySelectorAll(".timeline").forEach(addArrowKeys);
document.querySelector(".controls")?.removeAttribute("hidden");
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.focus();
  }
});
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (target?.startsWith("#")) reveal(target.slice(1));
});
reveal(location.hash.slice(1));
