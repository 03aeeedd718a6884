// The review: the page with a server behind it, and the means to correct what it shows.

import { newRecord } from "./changes.js";
import { start } from "./controls.js";
import { ACTIONS, EDITING_KEYS, editCell, offerSelection, toolsView } from "./editing.js";
import { byId, fill, tell } from "./elements.js";
import { mouseReleased } from "./mouse.js";
import { closeStalePicker, isPicking, refreshPicker } from "./picker.js";
import { showProgress } from "./progress.js";
import { allSent, isSending, received } from "./saving.js";
import { about } from "./schema.js";
import { ask, pause, refusalOf } from "./server.js";
import { catchUp, known, rowsInOrder } from "./status.js";
import { draw, focusCell, openDocument, view } from "./viewer.js";

const SECONDS_TO_POLL = 1;
const SECONDS_TO_POLL_FOR_DRAFT = 0.2;
// One who only pages through the documents should not keep the pipeline busy with their reasons.
const SECONDS_TO_WEIGH = 0.15;

/** @type {WeakSet<Rec[]>} Records that have their reasons, or need none. */
const weighed = new WeakSet();
let isWeighing = false;
let lastSearch = { words: "", ids: new Set() };

const complain = (/** @type {unknown} */ error) => tell(refusalOf(error).message);

/** @type {Source["open"]} */
async function fetchDocument(id, then) {
  const sent = allSent();
  await sent;
  try {
    /** @type {Doc} */
    const doc = await ask("GET", "document", [["id", id], ...then.map((next) => ["then", next])]);
    // What came may lack a change that was made meanwhile.
    if (sent !== allSent()) return fetchDocument(id, then);
    received(doc);
    // As a table has an empty row. If it stays empty, it is not confirmed with the rest.
    const isBlank = doc.unread && !doc.drafting && !doc.records.length && about.types.length === 1;
    if (isBlank) doc.records = [newRecord([], about.types[0].name)];
    return doc;
  } catch (error) {
    complain(error);
  }
}

/** Fetch the reasons and the runners-up for the open document, as it now stands. */
async function weigh() {
  if (isWeighing || !view.doc || weighed.has(view.doc.records)) return;
  isWeighing = true;
  await pause(SECONDS_TO_WEIGH);
  await allSent();
  const { doc } = view;
  const records = doc?.records ?? [];
  weighed.add(records);
  if (doc && !doc.drafting) {
    const found = await ask("POST", "weigh", { id: doc.id }, { records }).catch((error) => {
      if (refusalOf(error).status && view.doc === doc)
        tell(`There are no reasons or runners-up. ${error.message}`);
    });
    await mouseReleased();
    if (found) doc.offers = found.offers;
    if (found && doc.records === records) {
      Object.assign(doc, { records: found.records, steps: found.steps });
      weighed.add(found.records);
    }
    if (found && view.doc === doc) {
      draw();
      refreshPicker();
    }
  }
  isWeighing = false;
  weigh();
}

/** A draft is shown once it comes. It never takes the place of another before the user's eyes. */
async function showFirstDraft() {
  await mouseReleased();
  const { doc } = view;
  const isWaiting = doc?.unread && doc.state === "new" && doc.id === view.id;
  const hasCome = isWaiting && known.rows.get(doc.id)?.unread === false;
  if (hasCome && !isPicking() && !isSending()) await openDocument(doc.id);
}

async function keepUp() {
  for (;;) {
    await pause(view.doc?.drafting ? SECONDS_TO_POLL_FOR_DRAFT : SECONDS_TO_POLL);
    if (document.hidden) continue;
    try {
      if ((await catchUp()) && view.name === "figures") await showProgress();
      fill(byId("offline"));
      await showFirstDraft();
    } catch (error) {
      fill(
        byId("offline"),
        !isSending() && `${refusalOf(error).message}. All your changes are saved.`,
      );
    }
  }
}

async function reorder() {
  const order = /** @type {HTMLSelectElement} */ (byId("order")).value;
  await ask("POST", "order", { order });
  await catchUp();
  await openDocument(view.shown.find((row) => row.state === "new")?.id ?? view.id);
}

const trainNow = () => ask("POST", "train").then(catchUp).catch(complain);

for (const [id, action] of Object.entries({ ...ACTIONS, train: trainNow })) {
  byId(id).addEventListener("click", () => {
    focusCell();
    action();
  });
}
byId("add").hidden = about.types.every((type) => type.once);
byId("order").addEventListener("change", () => reorder().catch(complain));
addEventListener("mouseup", offerSelection);

await catchUp();
await start({
  rows: rowsInOrder,
  open: fetchDocument,
  search: async (words) => {
    if (words !== lastSearch.words) {
      const ids = await ask("GET", "search", { words }).catch(complain);
      lastSearch = { words: ids ? words : "", ids: new Set(ids) };
    }
    return lastSearch.ids;
  },
  showFigures: () => showProgress().catch(complain),
  tools: toolsView,
  edit: editCell,
  drawn: () => {
    closeStalePicker();
    weigh();
  },
  keys: { ...EDITING_KEYS, t: trainNow },
});
keepUp();
