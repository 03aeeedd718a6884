// What is open and what is chosen, and the page's address, which follows them.

import { showDetails } from "./details.js";
import { byId, fill, quiet, tell } from "./elements.js";
import { filtered, filterSettings, setFilters } from "./filters.js";
import { showGraph } from "./graph.js";
import { showList } from "./list.js";
import { mouseReleased } from "./mouse.js";
import { buttonOf, lightRecords, showRecords } from "./records.js";
import { about, cellsOf, contentOf, placesOf, spansOf, targetOf } from "./schema.js";
import { goTo, highlight, lightText, shownText, showText } from "./text.js";

const MOST_FOUND = 200;
const OPENED_AHEAD = 3;

export const view = {
  source: /** @type {Source} */ (/** @type {unknown} */ (undefined)),
  name: "documents",
  shown: /** @type {Row[]} */ ([]),
  /** @type {(row: Row) => Passes} */
  passesIn: () => () => true,
  /** The document that was last asked for. It is `doc` once it has come. */
  id: /** @type {string | undefined} */ (undefined),
  doc: /** @type {Doc | undefined} */ (undefined),
  cell: /** @type {Cell | undefined} */ (undefined),
};
// An answer that comes after a later question was asked is dropped.
const asked = { documents: 0, filters: 0 };

export const placeInList = () => view.shown.findIndex((row) => row.id === view.id);

/** The list again, as after its rows have changed. The open document stays. */
export async function refreshList(scroll = false) {
  const turn = ++asked.filters;
  const { shown, passesIn, summary } = await filtered(view.source);
  if (turn !== asked.filters) return false;
  Object.assign(view, { shown, passesIn });
  if (byId("count").textContent !== summary) byId("count").textContent = summary;
  showList(shown, view.id, openFromList, scroll);
  return true;
}

export async function applyFilters(fromTop = false) {
  if (!(await refreshList(true))) return;
  if (fromTop || placeInList() < 0) return openDocument(view.shown[0]?.id, { history: "replace" });
  writeAddress("replace");
  await mouseReleased();
  drawAtSearch();
}

/** Show the documents that pass these filters and no others. */
export async function browse(/** @type {{ [name: string]: string }} */ settings) {
  showView("documents");
  setFilters(settings);
  await applyFilters(true);
  byId("list").focus();
}

function openFromList(/** @type {string} */ id) {
  document.body.classList.remove("listing");
  openDocument(id);
}

/** @type {(id?: string, how?: { history?: "push" | "replace" }) => Promise<void>} */
export async function openDocument(id, { history = "push" } = {}) {
  const [turn, isOther] = [++asked.documents, id !== view.doc?.id];
  const isNew = id !== view.id;
  view.id = id;
  writeAddress(isNew ? history : "replace");
  showList(view.shown, id, openFromList, true);
  const then = view.shown
    .slice(placeInList() + 1)
    .slice(0, OPENED_AHEAD)
    .map((row) => row.id);
  const doc = id === undefined ? undefined : await view.source.open(id, then);
  if (turn !== asked.documents) return;
  if (id !== undefined && !doc) {
    // The source has said why. What is shown and what is named must not part.
    view.id = view.doc?.id;
    writeAddress("replace");
    return showList(view.shown, view.id, openFromList, true);
  }
  if (isOther) {
    tell();
    byId("results").scrollTop = 0;
  }
  view.doc = doc;
  const isKept = !isOther && contentOf(doc, view.cell).record;
  if (!isKept) view.cell = about.editable ? passingCells()[0] : undefined;
  drawAtSearch();
}

function drawAtSearch() {
  draw();
  const [found] = shownText.prose.find(filterSettings().search ?? "", 1);
  if (view.doc && found) goTo(found);
}

export function stepDocument(/** @type {number} */ step) {
  const place = Math.max(Math.min(placeInList() + step, view.shown.length - 1), 0);
  return view.shown.length ? openDocument(view.shown[place].id) : undefined;
}

/** Do something that replaces elements, and put the keyboard's focus back where it belongs. */
function keepingFocus(/** @type {() => void} */ change) {
  const pane = document.activeElement?.closest("#results, #why");
  change();
  if (pane || document.activeElement === document.body) focusCell();
}

export function focusCell() {
  (buttonOf(view.cell) ?? byId("results")).focus({ preventScroll: true });
}

/** The open document again, as after a change to it. */
export function draw() {
  const { doc, source } = view;
  keepingFocus(() => {
    byId("results").hidden = !doc;
    if (doc) {
      showText(doc, choose);
      showRecords(doc, choose, source.edit);
      highlight("found", shownText.prose.find(filterSettings().search ?? "", MOST_FOUND));
    } else fill(byId("text"), quiet("No document passes these filters."));
    light(false);
  });
  source.drawn?.();
}

function light(/** @type {boolean} */ scroll) {
  const { doc, cell } = view;
  showDetails(doc, cell, view.source.tools?.());
  if (!doc) return;
  const { record, value } = contentOf(doc, cell);
  const target = record && value && targetOf(doc, record, value);
  // A link's evidence is the words of the records at its two ends.
  const spans = target ? [target, record].flatMap(placesOf) : value ? spansOf(value) : [];
  showGraph(doc, cell, choose);
  lightText(spans, view.passesIn(doc), scroll);
  lightRecords(cell, view.passesIn(doc));
}

export function choose(/** @type {Cell | undefined} */ cell) {
  view.cell = cell;
  light(true);
  byId("why").scrollTop = 0;
  focusCell();
}

/** Empty cells pass too, unless some value does not. */
export function passingCells() {
  const { doc } = view;
  if (!doc) return [];
  const [cells, passes] = [doc.records.flatMap(cellsOf), view.passesIn(doc)];
  const verdicts = cells.map((cell) => {
    const { record, value } = contentOf(doc, cell);
    return record && value && passes(record, value);
  });
  const isNarrowed = verdicts.includes(false) && verdicts.includes(true);
  return cells.filter((_, place) => !isNarrowed || verdicts[place]);
}

/** @type {(name: string, history?: "push" | "replace") => void} */
export function showView(name, history = "push") {
  const isNew = name !== view.name;
  view.name = name;
  for (const own of ["documents", "figures"]) {
    byId(`${own}-view`).hidden = own !== name;
    byId(`show-${own}`).setAttribute("aria-pressed", `${own === name}`);
  }
  writeAddress(isNew ? history : "replace");
  if (name === "figures") view.source.showFigures?.();
  if (isNew && name === "figures") byId("figures-view").focus();
  else if (isNew) focusCell();
}

function writeAddress(/** @type {"push" | "replace"} */ history) {
  // A notebook's frame has no address of its own.
  if (about.single) return;
  const fields = new URLSearchParams(view.id === undefined ? {} : { doc: view.id });
  for (const [name, value] of Object.entries(filterSettings())) fields.set(name, value);
  if (view.name !== "documents") fields.set("view", view.name);
  window.history[`${history}State`](null, "", `#${fields}`);
}

export async function followAddress() {
  const {
    doc,
    view: name,
    ...settings
  } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  setFilters(settings);
  await refreshList();
  const isKnown = view.source.rows().some((row) => row.id === doc);
  const first = view.shown.find((row) => row.state === "new" || row.state === "changed");
  view.id = isKnown ? doc : (first ?? view.shown[0])?.id;
  showView(name === "figures" && !byId("show-figures").hidden ? name : "documents", "replace");
  await openDocument(view.id, { history: "replace" });
  if (doc !== undefined && !isKnown) tell(`There is no document “${doc}” here.`);
}
