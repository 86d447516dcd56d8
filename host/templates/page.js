// The page reads well without this. It adds the filter, the way to the next failure, the timeline's
// caption and keys, and the theme's switch.
"use strict";

/** Marking takes time, and a reader needs only the first few hits in a row. */
const MAX_MARKS_IN_ROW = 20;
/** A row that ends above this line is behind the controls. The style scrolls targets to it too. */
const TOP = 64;

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const onlyFailures = /** @type {HTMLInputElement} */ (document.getElementById("failures"));
const nextButton = /** @type {HTMLButtonElement} */ (document.getElementById("next"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const runs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".run")]);
const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(":is(.transcript, .group) > li")]);
const failures = rows.filter((row) => row.classList.contains("failure"));

/** @param {Element} row What the row itself shows, without the group under it. */
const partOf = (row) => row.firstElementChild ?? row;

/** @param {Element} row Shows it with the groups and the run around it, even if it is filtered out. */
function unhide(row) {
  for (let hidden = row.closest("[hidden]"); hidden; hidden = row.closest("[hidden]")) {
    hidden.removeAttribute("hidden");
  }
}

// The filter

/** @type {Set<HTMLDetailsElement>} What the filter has opened, and closes again. */
const opened = new Set();
/** @type {{row: Element, top: number} | undefined} The row that the reader is at, and its place in the window. */
let place;
/** @type {{query: string, scrollY: number, firstHit?: Element} | undefined} How the filter last left the page. */
let filtered;

/** @param {Element | undefined} row */
const placeOf = (row) => row && { row, top: row.getBoundingClientRect().top };

/** The first row in the window, or the one with the focus if that is there too. */
function placeInSight() {
  const isInSight = (/** @type {Element} */ row) => {
    const { top, bottom } = partOf(row).getBoundingClientRect();
    return bottom > TOP && top < innerHeight;
  };
  return placeOf(place && isInSight(place.row) ? place.row : rows.find(isInSight));
}

/** @param {Element} part @param {RegExp} pattern */
function markHits(part, pattern) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  /** @type {[Text, RegExpExecArray][]} */
  const hits = [];
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    for (const hit of text.data.matchAll(pattern)) {
      if (hits.length < MAX_MARKS_IN_ROW) hits.push([text, hit]);
    }
  }
  // From the end, so that each hit's offset still holds.
  for (const [text, hit] of hits.reverse()) {
    const [word, mark] = [text.splitText(hit.index), document.createElement("mark")];
    word.splitText(hit[0].length);
    word.replaceWith(mark);
    mark.append(word);
  }
}

function removeMarks() {
  const marks = [...document.querySelectorAll("mark")];
  const parents = new Set(marks.map((mark) => mark.parentNode));
  for (const mark of marks) mark.replaceWith(...mark.childNodes);
  for (const parent of parents) parent?.normalize();
}

/** Scrolls each box of long text to its first mark. All is measured first, so that the page is laid out once. */
function scrollBoxesToMarks() {
  const boxes = [...document.querySelectorAll(".call > :not(summary):has(mark), .prompt:has(mark)")];
  const topOf = (/** @type {Element | null} */ element) => element?.getBoundingClientRect().top ?? 0;
  const offsets = boxes.map((box) => topOf(box.querySelector("mark")) - topOf(box) - box.clientHeight / 3);
  boxes.forEach((box, index) => box.scrollBy(0, offsets[index]));
}

/** @param {string[]} words Shows the rows that have them all, and gives those rows. */
function showHits(words) {
  const patterns = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const tests = patterns.map((pattern) => new RegExp(pattern, "i"));
  const hits = (onlyFailures.checked ? failures : rows).filter((row) => {
    const text = partOf(row).textContent ?? "";
    return tests.every((test) => test.test(text));
  });
  for (const element of [...rows, ...runs]) element.hidden = true;
  hits.forEach(unhide);
  for (const part of words.length > 0 ? hits.map(partOf) : []) {
    markHits(part, new RegExp(patterns.join("|"), "gi"));
    if (part instanceof HTMLDetailsElement && !part.open) {
      part.open = true;
      opened.add(part);
    }
  }
  return hits;
}

function applyFilter() {
  const query = filter.value.trim();
  const isOn = query !== "" || onlyFailures.checked;
  // The reader's place is where they were before filtering, until they scroll among the hits.
  if (!filtered) place = scrollY > 0 ? placeInSight() : undefined;
  else if (scrollY !== filtered.scrollY) place = placeInSight();
  else if (query.length < filtered.query.length || !isOn) place ??= placeOf(filtered.firstHit);

  removeMarks();
  for (const part of opened) {
    if (part.parentElement === place?.row) continue;
    part.open = false;
    opened.delete(part);
  }
  if (!isOn) opened.clear();
  for (const element of [...rows, ...runs]) element.hidden = false;
  const hits = isOn ? showHits(query.split(/\s+/).filter(Boolean)) : rows;
  document.body.classList.toggle("filtered", isOn);
  count.value = isOn ? `${hits.length.toLocaleString("en")} found` : "";
  scrollBoxesToMarks();

  const isKept = place && !place.row.closest("[hidden]");
  scrollTo(0, place && isKept ? scrollY + place.row.getBoundingClientRect().top - place.top : 0);
  filtered = isOn ? { query, scrollY, firstHit: hits[0] } : undefined;
}

// Going to a row

/** @param {string} hash Opens the row. The browser does the scrolling, so that Back knows the place. */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  unhide(target);
  if (target.matches("li")) target.querySelector(":scope > details")?.setAttribute("open", "");
}

/** Goes to the first failure below the reader's place, and after the last to the first again. */
function goToNextFailure() {
  const shown = failures.filter((row) => !row.closest("[hidden]"));
  const topOf = (/** @type {Element} */ row) => row.getBoundingClientRect().top;
  // Near the end of the page, the failure that was gone to last cannot stand at the top.
  const current = shown.findIndex((row) => row.matches(":target") && topOf(row) >= 0 && topOf(row) < innerHeight);
  const next = (current < 0 ? shown.find((row) => topOf(row) > TOP) : shown[current + 1]) ?? shown[0];
  if (!next) return;
  reveal(`#${next.id}`);
  location.assign(`#${next.id}`);
}

// The timeline

/** @param {Element} timeline It becomes one stop for the Tab key, and its caption names the chosen bar. */
function setUpTimeline(timeline) {
  const bars = /** @type {SVGElement[]} */ ([...timeline.querySelectorAll("svg a")]);
  const caption = timeline.querySelector(".caption a");
  /** @type {SVGElement | undefined} */
  let chosen;

  /** @param {SVGElement | undefined} bar */
  function choose(bar) {
    if (!bar || !caption) return;
    for (const other of bars) {
      other.classList.toggle("chosen", other === bar);
      other.tabIndex = other === bar ? 0 : -1;
    }
    caption.textContent = bar.textContent;
    caption.setAttribute("href", bar.getAttribute("href") ?? "");
    chosen = bar;
  }

  /** @param {Element | undefined} lane @param {number} x @param {number} y */
  function nearest(lane, x, y) {
    const distance = (/** @type {Element} */ bar) => {
      const { left, right, top, bottom } = bar.getBoundingClientRect();
      return Math.max(left - x, 0, x - right) + Math.max(top - y, 0, y - bottom);
    };
    return bars.filter((bar) => bar.parentNode === lane).sort((a, b) => distance(a) - distance(b))[0];
  }

  const lanes = /** @type {SVGElement[]} */ ([...timeline.querySelectorAll("svg:has(a)")]);
  bars.forEach((bar, index) => {
    bar.tabIndex = index === 0 ? 0 : -1;
    bar.addEventListener("focus", () => choose(bar));
    bar.addEventListener("pointerenter", (event) => event.pointerType === "touch" || choose(bar));
    bar.addEventListener("keydown", (event) => {
      const { left, top } = bar.getBoundingClientRect();
      const lane = lanes.findIndex((it) => it === bar.parentNode);
      const next = {
        ArrowLeft: bars[index - 1],
        ArrowRight: bars[index + 1],
        ArrowUp: nearest(lanes[lane - 1], left, top),
        ArrowDown: nearest(lanes[lane + 1], left, top),
      }[event.key];
      if (!next || event.altKey || event.metaKey) return;
      event.preventDefault();
      next.focus();
    });
  });

  // A finger cannot hover and is wider than a bar. Its first tap names the nearest bar, and its second goes there.
  for (const lane of lanes) {
    /** @type {SVGElement | undefined} */
    let tapped;
    lane.addEventListener("pointerup", (event) => {
      const bar = event.pointerType === "touch" ? nearest(lane, event.clientX, event.clientY) : undefined;
      tapped = bar === chosen ? undefined : bar;
      choose(tapped);
    });
    lane.addEventListener("click", (event) => {
      if (!tapped) return;
      event.preventDefault();
      choose(tapped);
      tapped = undefined;
    });
  }
  timeline.querySelectorAll(".caption button").forEach((button, index) => {
    const step = index === 0 ? -1 : 1;
    button.addEventListener("click", () => choose(chosen ? bars[bars.indexOf(chosen) + step] : bars[0]));
  });
  timeline.querySelector(".caption")?.removeAttribute("hidden");
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

filter.addEventListener("input", applyFilter);
onlyFailures.addEventListener("change", applyFilter);
nextButton.addEventListener("click", goToNextFailure);
for (const control of [nextButton, onlyFailures.parentElement]) control?.toggleAttribute("hidden", failures.length === 0);
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.querySelectorAll(".timeline").forEach(setUpTimeline);
document.querySelector(".controls")?.removeAttribute("hidden");
document.addEventListener("keydown", (event) => {
  if (event.target === filter || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n") goToNextFailure();
  if (event.key === "/") {
    event.preventDefault();
    filter.focus({ preventScroll: true });
  }
});
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const hash = target.closest("a")?.getAttribute("href");
  if (hash?.startsWith("#") && !event.defaultPrevented) reveal(hash);
  place = placeOf(target.closest(":is(.transcript, .group) > li") ?? undefined) ?? place;
});
reveal(location.hash);
