// The keys and buttons that the report and the review share.

import { byId, el, fill, tell } from "./elements.js";
import { form, setFilters, setUpFilters } from "./filters.js";
import { list } from "./list.js";
import { about, isSameCell } from "./schema.js";
import {
  applyFilters,
  choose,
  focusCell,
  followAddress,
  passingCells,
  showView,
  stepDocument,
  view,
} from "./viewer.js";

/** @typedef {{ [key: string]: () => unknown }} Keys */

const help = /** @type {HTMLDialogElement} */ (byId("help"));

function stepCell(/** @type {number} */ step) {
  const cells = passingCells();
  const place = cells.findIndex((cell) => isSameCell(cell, view.cell));
  choose(cells.at(place < 0 ? Math.min(step, 0) : (place + step) % cells.length));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** In a narrow window, the list lies over the document when it is asked for. */
function showListing(/** @type {boolean} */ isShown) {
  byId("show-list").ariaExpanded = `${document.body.classList.toggle("listing", isShown)}`;
}

function leaveList() {
  showListing(false);
  focusCell();
}

/** @type {Keys} */
const PAGE_KEYS = {
  "?": () => help.showModal(),
  v: () =>
    byId("show-figures").hidden || showView(view.name === "figures" ? "documents" : "figures"),
};
/** @type {Keys} */
const READING_KEYS = {
  j: () => stepDocument(1),
  k: () => stepDocument(-1),
  n: () => stepCell(1),
  p: () => stepCell(-1),
  "/": () => {
    showListing(true);
    form.search.focus();
  },
  Escape: () => (byId("notice").hasChildNodes() ? tell() : choose(undefined)),
};
/** @type {Keys} */
const LIST_KEYS = {
  ArrowDown: READING_KEYS.j,
  ArrowUp: READING_KEYS.k,
  Home: () => stepDocument(-Infinity),
  End: () => stepDocument(Infinity),
  Enter: leaveList,
  Escape: leaveList,
};

/** @type {(target: Element) => Keys} */
function keysAt(target) {
  if (target.closest("dialog, #picker")) return {};
  if (target.closest("#filters input"))
    return { Escape: () => list.focus(), Enter: () => list.focus() };
  if (target.matches("select")) return { Escape: () => list.focus() };
  if (view.name !== "documents") return PAGE_KEYS;
  const arrows = { ArrowDown: READING_KEYS.n, ArrowUp: READING_KEYS.p };
  const local = target === list ? LIST_KEYS : target.closest("#results") && arrows;
  return { ...PAGE_KEYS, ...READING_KEYS, ...view.source.keys, ...local };
}

function onKey(/** @type {KeyboardEvent} */ event) {
  const keys = keysAt(/** @type {Element} */ (event.target));
  // With Caps Lock on, a letter must not turn into the one that Shift makes of it.
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const key = /^[a-z]$/i.test(event.key) ? letter : event.key;
  const name = event.ctrlKey || event.metaKey ? `Control+${key}` : key;
  if (event.altKey || event.defaultPrevented || !Object.hasOwn(keys, name)) return;
  event.preventDefault();
  // A key that is held down moves on, but changes nothing twice.
  if (!(event.repeat && Object.hasOwn(view.source.keys ?? {}, name))) keys[name]();
}

export function start(/** @type {Source} */ source) {
  view.source = source;
  setUpFilters();
  document.body.classList.toggle("single", Boolean(about.single));
  fill(
    byId("notes"),
    about.notes?.map((note) => el("li", {}, note)),
  );
  for (const name of ["documents", "figures"]) {
    byId(`show-${name}`).hidden = !(about.scores || about.editable);
    byId(`show-${name}`).addEventListener("click", () => showView(name));
  }
  byId("theme").addEventListener("click", switchTheme);
  byId("show-help").addEventListener("click", PAGE_KEYS["?"]);
  byId("show-list").addEventListener("click", () => {
    showListing(!document.body.classList.contains("listing"));
    showView("documents");
    list.focus();
  });
  form.addEventListener("input", ({ target }) => applyFilters(target === form.order));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    setFilters({});
    applyFilters();
  });
  document.addEventListener("keydown", onKey);
  addEventListener("popstate", followAddress);
  return followAddress();
}
