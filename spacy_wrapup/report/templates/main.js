// The list of documents, what is chosen, and the keys.

const ROWS_AT_ONCE = 100;
const list = byId("list");
const state = { shown: [], passes: () => true, place: 0, value: undefined };
let lightText, lightRecords;

function row(doc, place) {
  const errors = doc.errors ? el("span", { class: "errors" }, counted(doc.errors, "error")) : sign("right");
  return el(
    "div",
    { role: "option", id: `row-${place}`, "aria-selected": false, onclick: () => openDocument(place) },
    el("b", {}, doc.id),
    doc.scored ? errors : el("span", { class: "quiet" }, counted(doc.reported, "record")),
    el("span", { class: "opening" }, shortened(doc.text ?? "", 60)),
  );
}

function addRows() {
  const first = list.children.length;
  list.append(...state.shown.slice(first, first + ROWS_AT_ONCE).map((doc, n) => row(doc, first + n)));
}

function applyFilters() {
  const before = state.shown[state.place];
  Object.assign(state, currentFilters());
  byId("count").textContent = `${count(state.shown.length)} of ${counted(documents.length, "document")}`;
  fill(list).scrollTop = 0;
  addRows();
  openDocument(form.elements.order.value ? 0 : Math.max(state.shown.indexOf(before), 0));
}

function openDocument(place) {
  state.place = Math.max(Math.min(place, state.shown.length - 1), 0);
  const doc = state.shown[state.place];
  byId("results").hidden = !doc;
  if (!doc) {
    list.removeAttribute("aria-activedescendant");
    fill(byId("text"), quiet("No document passes these filters."));
    return showReasons();
  }
  while (list.children.length <= state.place) addRows();
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  const chosen = list.children[state.place];
  chosen.setAttribute("aria-selected", true);
  reveal(chosen);
  list.setAttribute("aria-activedescendant", chosen.id);
  lightText = showText(doc, choose);
  lightRecords = showRecords(doc, choose);
  choose(undefined);
}

// Returns the value's button.
function choose(value) {
  const doc = state.shown[state.place];
  if (!doc) return;
  const record = doc.records.find((each) => each.values.includes(value));
  state.value = value;
  showReasons(doc, record, value);
  showGraph(doc, record, value, choose);
  lightText(value ? spansOf(doc, record, value) : [], state.passes);
  return lightRecords(value, state.passes);
}

function stepValue(step) {
  const records = state.shown[state.place]?.records ?? [];
  const values = records.flatMap((r) => inSlotOrder(r).filter((value) => state.passes(r, value)));
  const place = values.indexOf(state.value);
  choose(values.at(place < 0 ? Math.min(step, 0) : (place + step) % values.length))?.focus();
}

function showView(name) {
  for (const view of ["documents", "scores"]) {
    byId(`${view}-view`).hidden = view !== name;
    byId(`show-${view}`).setAttribute("aria-pressed", view === name);
  }
}

function browse(filters) {
  clearFilters(filters);
  showView("documents");
  list.focus();
}

function clearFilters(but = {}) {
  for (const field of form.elements) if (field.name) field.value = but[field.name] ?? "";
  applyFilters();
}

function switchTheme() {
  const root = document.documentElement;
  const scheme = root.style.colorScheme;
  const isDark = scheme ? scheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
}

const KEYS = {
  j: () => openDocument(state.place + 1),
  k: () => openDocument(state.place - 1),
  n: () => stepValue(1),
  p: () => stepValue(-1),
  "/": () => form.elements.search.focus(),
  Escape: () => choose(undefined),
};
const LIST_KEYS = {
  ArrowDown: KEYS.j,
  ArrowUp: KEYS.k,
  Home: () => openDocument(0),
  End: () => openDocument(Infinity),
};
const FORM_KEYS = { Escape: () => list.focus() };

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("documents-view").hidden) return;
  const keys = form.contains(event.target) ? FORM_KEYS : { ...KEYS, ...(event.target === list && LIST_KEYS) };
  if (Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
}

setUpFilters();
document.body.classList.toggle("single", Boolean(about.single));
const reported = documents.reduce((sum, doc) => sum + doc.reported, 0);
const totals = [counted(documents.length, "document"), counted(reported, "record")];
if (about.scores) {
  totals.push(`F1 ${percent(about.scores.overall.f1)}`);
  showScores(about.scores, browse);
}
byId("totals").textContent = totals.join(" · ");
fill(byId("notes"), (about.notes ?? []).map((note) => el("li", {}, note)));
for (const view of ["documents", "scores"]) {
  byId(`show-${view}`).hidden = !about.scores;
  byId(`show-${view}`).addEventListener("click", () => showView(view));
}
byId("theme").addEventListener("click", switchTheme);
form.addEventListener("input", applyFilters);
form.addEventListener("reset", () => clearFilters());
form.addEventListener("submit", (event) => event.preventDefault());
list.addEventListener("scroll", () => {
  if (list.scrollTop + 3 * list.clientHeight > list.scrollHeight) addRows();
});
document.addEventListener("keydown", onKey);
applyFilters();
