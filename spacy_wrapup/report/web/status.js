// What the server knows of all documents and of training, kept up to date.

import { byId, count, counted, el, fill, link, percent } from "./elements.js";
import { ask } from "./server.js";
import { browse, refreshList, view } from "./viewer.js";

export const known = {
  run: "",
  tick: 0,
  order: "",
  rows: /** @type {Map<string, Row>} */ (new Map()),
  tally: /** @type {Map<State, number>} */ (new Map()),
  sequence: /** @type {string[]} */ ([]),
  training: /** @type {Training | undefined} */ (undefined),
};

export const rowsInOrder = () =>
  known.sequence.map((id) => /** @type {Row} */ (known.rows.get(id)));

export const numberOf = (/** @type {State} */ state) => known.tally.get(state) ?? 0;

export async function takeRows(/** @type {Row[]} */ rows) {
  /** @type {(row: Row | undefined, step: number) => void} */
  const tally = (row, step) => row?.state && known.tally.set(row.state, numberOf(row.state) + step);
  for (const row of rows) {
    tally(known.rows.get(row.id), -1);
    tally(row, 1);
    known.rows.set(row.id, row);
  }
  const confirmed = numberOf("confirmed");
  const others = /** @type {const} */ (["changed", "skipped"]).map((state) => {
    const words = `${count(numberOf(state))} ${state === "changed" ? "not yet confirmed" : state}`;
    return numberOf(state) > 0 && [" · ", link(words, () => browse({ state }))];
  });
  const totals = el(
    "span",
    {},
    el("progress", { value: confirmed, max: known.rows.size, "aria-hidden": true }),
    `${count(confirmed)} of ${count(known.rows.size)} confirmed`,
    others,
  );
  if (totals.textContent !== byId("totals").textContent) fill(byId("totals"), totals);
  if (view.source) await refreshList();
}

/** @type {(training: Training) => string} */
function inBrief({ busy, error, keys, pipeline, until }) {
  if (busy) return "Training…";
  if (error) return "Training failed";
  const next = until === null ? "" : `${keys === null ? "first" : "next"} training in ${until}`;
  const given = pipeline === null ? "No pipeline yet" : "Drafts by your pipeline";
  const own = keys ? `Trained on ${count(keys)}` : "Drafts from your questions";
  return [pipeline ? own : given, next].filter(Boolean).join(" · ");
}

/** @type {(training: Training) => string[]} */
export function trainingInFull({ keys, folder, outdone, until }) {
  return [
    keys !== null &&
      `The newest pipeline learned from ${counted(keys, "document")}, and is saved in ${folder}.`,
    outdone &&
      `It does not draft yet: on the documents that you confirmed, the given pipeline scores F1 ${percent(outdone[0])}, and the new one ${percent(outdone[1])} out of fold. With --train, it would learn from your earlier keys too.`,
    until !== null &&
      `Training starts after ${until} more confirmed ${until === 1 ? "document" : "documents"}, or when you ask.`,
    until === null && "Training starts only when you ask.",
  ].filter((line) => typeof line === "string");
}

/** Resolves to whether anything has changed. */
export async function catchUp() {
  /** @type {Status} */
  const status = await ask("GET", "status", { since: `${known.tick}`, of: known.run });
  const isNews =
    status.tick !== known.tick ||
    JSON.stringify(status.training) !== JSON.stringify(known.training);
  if (status.run !== known.run) Object.assign(known, { rows: new Map(), tally: new Map() });
  const { run, tick, training, order } = status;
  if (order !== known.order) /** @type {HTMLSelectElement} */ (byId("order")).value = order;
  Object.assign(known, { run, tick, training, order, sequence: status.sequence ?? known.sequence });
  if (status.rows.length || status.sequence) await takeRows(status.rows);
  if (isNews) {
    byId("training").textContent = inBrief(training);
    byId("training").className = training.busy ? "busy" : training.error ? "errors" : "";
    const { error } = training;
    fill(
      byId("failure"),
      error && `Training failed. ${error} Your work is saved, and you can go on.`,
    );
  }
  return isNews;
}
