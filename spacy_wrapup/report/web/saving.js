// Changes show at once, and go to the server in turn. "Saved" means that all are on its disk.

import { byId, fill, link, tell } from "./elements.js";
import { mouseReleased } from "./mouse.js";
import { ask, pause, refusalOf } from "./server.js";
import { takeRows } from "./status.js";
import { choose, draw, openDocument, view } from "./viewer.js";

/** @typedef {{ records: Rec[], state?: State, unread?: boolean }} Version */

const SECONDS_TO_RETRY = 1;
const CONFLICT = 409;
const UNFIT = 422;

/** @type {(Version & { id: string, cell?: Cell })[]} */
let undoable = [];
/** @type {Map<string, string | undefined>} The revision that this tab last saw of each document. */
const revisions = new Map();
/** @type {WeakMap<Doc, { records: Rec[], pipeline?: number }>} What a correction is scored against. */
const shownDrafts = new WeakMap();
/** @type {WeakSet<Doc>} Later changes to one of these were made to something that is not on disk. */
const refused = new WeakSet();
const outbox = { waiting: 0, last: Promise.resolve(true) };

export const allSent = () => outbox.last;
export const isSending = () => outbox.waiting > 0;

/** Note a document that has just come from the server. */
export function received(/** @type {Doc} */ doc) {
  // Undoing this tab's changes would undo another's too.
  if (revisions.get(doc.id) !== doc.revision) undoable = undoable.filter(({ id }) => id !== doc.id);
  revisions.set(doc.id, doc.revision);
  if (!doc.unread) shownDrafts.set(doc, { records: doc.records, pipeline: doc.pipeline });
}

/** @type {(words: string, trouble?: string) => void} */
function showSaving(words, trouble) {
  byId("saved").textContent = words;
  byId("saved").classList.toggle("errors", words === "Not saved");
  fill(byId("unsaved"), trouble && `Not saved. ${trouble}. This page keeps trying: leave it open.`);
}

/** @type {(doc: Doc, version: Version) => Promise<Doc>} */
async function put(doc, { records, state }) {
  const change = { records, state, revision: doc.revision, draft: shownDrafts.get(doc) };
  for (;;) {
    try {
      const { saved, row } = await ask("PUT", "document", { id: doc.id }, change);
      revisions.set(doc.id, saved.revision);
      doc.revision = saved.revision;
      await takeRows([row]);
      return saved;
    } catch (error) {
      const { status, message } = refusalOf(error);
      if (status === CONFLICT || status === UNFIT) throw error;
      showSaving("Not saved", message.replace(/\.$/, ""));
      await pause(SECONDS_TO_RETRY);
    }
  }
}

/** @type {(doc: Doc, version: Version) => Promise<boolean>} */
async function send(doc, version) {
  try {
    if (refused.has(doc)) return false;
    const saved = await put(doc, version);
    if (outbox.waiting === 1) {
      showSaving("Saved");
      // The server has coded the new values, and found the words of typed ones.
      if (version.state === "changed") {
        doc.records = saved.records;
        mouseReleased().then(() => view.doc === doc && draw());
      }
    }
    return true;
  } catch (error) {
    refused.add(doc);
    showSaving("Not saved");
    outbox.last.then(() => recover(doc, refusalOf(error)));
    return false;
  } finally {
    outbox.waiting--;
  }
}

/** @type {(mine: Doc, refusal: { status: number, message: string }) => Promise<void>} */
async function recover(mine, { status, message }) {
  if (status === UNFIT) undoable.pop();
  await openDocument(mine.id);
  if (status === UNFIT) return tell(message);
  const insist = link("Put mine in its place", () => {
    tell();
    change({ records: mine.records });
  });
  tell(`${message} You now see that version, and yours was not saved. `, insist);
}

/** They were given for the records as they stood, and are fetched again. */
const withoutReasons = (/** @type {Rec[]} */ records) =>
  records.map((record) => ({
    ...record,
    values: record.values.map(({ why, note, foreign, ...value }) => value),
  }));

/** @type {(doc: Doc, version: Version, cell?: Cell, isDrawn?: boolean) => Promise<boolean>} */
function commit(doc, { records, ...rest }, cell, isDrawn = true) {
  const version = { ...rest, records: withoutReasons(records) };
  Object.assign(doc, version, { drafting: false });
  view.cell = cell;
  if (isDrawn) draw();
  if (!byId("unsaved").hasChildNodes()) showSaving("Saving…");
  outbox.waiting++;
  outbox.last = outbox.last.then(() => send(doc, version));
  return outbox.last;
}

/**
 * Change the open document. Resolves to whether that was saved. One that is settled is not
 * drawn again, as the next will take its place.
 * @type {(to: { records?: Rec[], state?: State, cell?: Cell }) => Promise<boolean>}
 */
export async function change({ records, state = "changed", cell = view.cell }) {
  const { doc } = view;
  if (!doc || doc.id !== view.id) return false;
  const { id, unread } = doc;
  undoable.push({ id, records: doc.records, state: doc.state, unread, cell: view.cell });
  return commit(
    doc,
    { records: records ?? doc.records, state, unread: false },
    cell,
    state === "changed",
  );
}

export async function undo() {
  const last = undoable.at(-1);
  if (!last) return tell("There is nothing to undo.");
  if (last.id !== view.doc?.id) await openDocument(last.id);
  if (!view.doc || view.doc.id !== last.id) return;
  if (undoable.at(-1) !== last)
    return tell("This was changed in another tab, so it was not undone.");
  const { id, cell, ...version } = /** @type {typeof last} */ (undoable.pop());
  tell();
  commit(view.doc, version, cell);
  choose(cell);
}

addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
