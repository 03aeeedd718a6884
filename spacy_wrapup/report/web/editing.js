// What the user can do to the open document, by key or by button.

import { filled, merged, moved, newRecord, nextCellIn, nothingIn, without } from "./changes.js";
import { cellChoices, choicesFor, narrowed, recordChoice } from "./choices.js";
import { aside, byId, el, link, shortened, tell } from "./elements.js";
import { mouseReleased } from "./mouse.js";
import { pick } from "./picker.js";
import { buttonOf } from "./records.js";
import { change, undo } from "./saving.js";
import {
  about,
  cellsOf,
  contentOf,
  doubtsOf,
  isOpen,
  slotOf,
  spansOf,
  typeOf,
  valuesIn,
  wordsOf,
} from "./schema.js";
import { known, numberOf } from "./status.js";
import { rangeOf, selectedPlace, shownText } from "./text.js";
import { browse, draw, openDocument, placeInList, showView, view } from "./viewer.js";

/** @typedef {{ doc: Doc, cell: Cell, record: Rec, slot: SlotType, value?: Value }} Chosen */
/** @typedef {{ key: string, name: string, fits(chosen: Chosen): unknown, act(chosen: Chosen): unknown }} Tool */

const RUNNERS_UP = 5;

/** @returns {Chosen | undefined} */
function chosenCell() {
  const { doc, cell } = view;
  const { record, value } = contentOf(doc, cell);
  return doc && cell && record && { doc, cell, record, value, slot: slotOf(record, cell.slot) };
}

const besideCell = () => buttonOf(view.cell) ?? byId("add");

/** @type {(chosen: Chosen, cell?: Cell) => void} */
function fillCell({ doc, record, slot, cell: chosen }, cell = chosen) {
  const hint = isOpen(slot) ? "Type words of the text, or any value" : undefined;
  const title = slot.ask || `${record.type}.${slot.name}`;
  pick(title, besideCell(), (typed) => choicesFor(doc, record, cell, typed), { hint });
}

function codeValue(/** @type {Chosen} */ { doc, cell, value }) {
  if (!value) return;
  const take = (/** @type {string} */ typed) => {
    const { slot, start, end, page, alternatives, negated, hypothetical } = value;
    const coded = typed && typed !== value.value ? typed : undefined;
    const own = { slot, value: value.value, start, end, page, alternatives, negated, hypothetical };
    change({ records: filled(doc.records, cell, { ...own, coded }) });
  };
  pick(
    `What goes in the table for “${shortened(value.value, 40)}”?`,
    besideCell(),
    (typed) => [{ label: typed || value.value, span: spansOf(value)[0], take: () => take(typed) }],
    { typed: value.coded ?? value.normal ?? value.value, hint: "The words as they stand" },
  );
}

function clearCell(/** @type {Chosen} */ { doc, cell }) {
  const index = Math.max(cell.index - 1, 0);
  change({ records: filled(doc.records, cell), cell: { ...cell, index } });
}

function deleteRecord(/** @type {Chosen} */ { doc, record }) {
  const records = without(doc.records, record);
  const near = records[Math.min(doc.records.indexOf(record), records.length - 1)];
  change({ records, cell: near && cellsOf(near)[0] });
}

function affirm(/** @type {Chosen} */ { doc, cell, value }) {
  const fact = { negated: false, hypothetical: false };
  const records = filled(doc.records, cell, value && { ...value, ...fact });
  change({ records: records.map((own) => (own.id === cell.record ? { ...own, ...fact } : own)) });
}

const siblingsOf = (/** @type {Chosen} */ { doc, record }) =>
  doc.records.filter((each) => each.type === record.type && each !== record);

function mergeRecord(/** @type {Chosen} */ chosen) {
  const { doc, record } = chosen;
  const choices = siblingsOf(chosen).map((other) => ({
    ...recordChoice(doc, other),
    take: () => {
      const { records, lost } = merged(doc.records, record, other);
      const named = lost.map((value) => `${value.slot} “${wordsOf(doc, other, value)}”`);
      tell(
        lost.length && `The merged record had no room for ${named.join(", ")}. Press u to undo.`,
      );
      change({ records });
    },
  }));
  pick(`Merge into ${record.id}`, besideCell(), (typed) => narrowed(choices, typed));
}

function splitRecord(/** @type {Chosen} */ chosen) {
  const { doc, record, cell, value } = chosen;
  if (!value) return;
  const moveTo = (/** @type {Rec} */ to) => () =>
    change({ records: moved(doc.records, cell, value, to), cell: nextCellIn(to, cell.slot) });
  const empty = newRecord(doc.records, record.type);
  const copy = { ...empty, values: record.values.filter((each) => each.slot !== cell.slot) };
  const choices = [
    { label: `A new ${record.type}`, take: moveTo(empty) },
    { label: `A new ${record.type} that shares the other slots`, take: moveTo(copy) },
    ...siblingsOf(chosen).map((other) => ({ ...recordChoice(doc, other), take: moveTo(other) })),
  ];
  const title = `Move “${shortened(wordsOf(doc, record, value), 40)}” to`;
  pick(title, besideCell(), (typed) => narrowed(choices, typed));
}

/** @type {Tool[]} */
const TOOLS = [
  { key: "Enter", name: "Change", fits: () => true, act: fillCell },
  {
    key: "+",
    name: "Add another",
    fits: ({ slot, value }) => slot.many && value,
    act: (chosen) => fillCell(chosen, nextCellIn(chosen.record, chosen.slot.name)),
  },
  { key: "c", name: "Code", fits: ({ slot, value }) => value && isOpen(slot), act: codeValue },
  {
    key: "f",
    name: "It is a fact",
    fits: ({ record, value }) => [record, value].some((own) => own && doubtsOf(own).length),
    act: affirm,
  },
  { key: "x", name: "Remove", fits: ({ value }) => value, act: clearCell },
  { key: "d", name: "Split off", fits: (c) => c.value && !typeOf(c.record).once, act: splitRecord },
  { key: "m", name: "Merge", fits: (chosen) => siblingsOf(chosen).length, act: mergeRecord },
  {
    key: "X",
    name: "Delete record",
    fits: ({ record }) => !typeOf(record).once,
    act: deleteRecord,
  },
];

function use(/** @type {Tool} */ tool) {
  const chosen = chosenCell();
  if (chosen && tool.fits(chosen)) tool.act(chosen);
}

export const editCell = () => use(TOOLS[0]);

function runnersUp() {
  const chosen = chosenCell();
  if (!chosen) return [];
  const { doc, record, cell, slot } = chosen;
  const held = slot.to.length ? valuesIn(record, slot.name).map((value) => value.value) : [];
  const choices = choicesFor(doc, record, cell, "");
  return choices.filter((choice) => !held.includes(choice.note ?? "")).slice(0, RUNNERS_UP);
}

/** @returns {Child} */
export function toolsView() {
  const chosen = chosenCell();
  if (!chosen) return;
  /** @type {(key: string, onclick: () => void, ...words: Child[]) => HTMLElement} */
  const button = (key, onclick, ...words) =>
    el("button", { onclick }, el("kbd", {}, key === "X" ? "⇧X" : key), words);
  const offers = runnersUp().map(({ label, note, take }, place) =>
    button(`${place + 1}`, take, el("bdi", {}, shortened(label, 40)), note && aside(note)),
  );
  const tools = TOOLS.filter((tool) => tool.fits(chosen)).map((tool) =>
    button(tool.key, () => use(tool), tool.name === "Change" && !chosen.value ? "Fill" : tool.name),
  );
  return [
    offers.length && el("p", { class: "offers" }, offers),
    el("p", { class: "tools" }, tools),
  ];
}

function addRecord() {
  const { doc } = view;
  if (!doc) return;
  const choices = about.types
    .filter((type) => !type.once)
    .map(({ name }) => ({
      label: name,
      take: () => {
        const record = newRecord(doc.records, name);
        change({ records: [...doc.records, record], cell: cellsOf(record)[0] });
        editCell();
      },
    }));
  if (choices.length > 1) pick("Add a record", byId("add"), (typed) => narrowed(choices, typed));
  else choices[0]?.take();
}

/** Offer the words that were selected with the mouse to the slots. With Alt, parts of words too. */
export async function offerSelection(/** @type {{ altKey: boolean }} */ { altKey }) {
  const [{ doc }, selected] = [view, selectedPlace()];
  const span = selected && shownText.prose.tidied(selected, !altKey);
  if (!doc || !span || span[0] === span[1]) return;
  // The click that follows would close the picker.
  await mouseReleased();
  const choices = cellChoices(doc, span);
  if (!choices.length || doc !== view.doc) return;
  getSelection()?.removeAllRanges();
  const title = `“${shortened(shownText.prose.slice(...span), 40)}” is the`;
  pick(title, rangeOf(span), (typed) => narrowed(choices, typed), { span });
}

let isLeaving = false;

/** Settle the document, and once that is on disk, go on to the next that is open. */
async function settleDocument(/** @type {State} */ state, isEmpty = false) {
  const { doc } = view;
  if (!doc || isLeaving) return;
  if (doc.drafting && state === "confirmed" && !isEmpty) return tell("The draft is on its way.");
  isLeaving = true;
  const [place, listed] = [placeInList() + 1, view.shown];
  // Skipping must not take back a key.
  const stays = state === "skipped" && doc.state === "confirmed";
  const records = isEmpty ? nothingIn(doc.records) : doc.records;
  if ((stays || (await change({ records, state }))) && view.id === doc.id)
    await moveOn([...listed.slice(place), ...listed.slice(0, place)]);
  isLeaving = false;
}

async function moveOn(/** @type {Row[]} */ rows) {
  const isLeft = (/** @type {Row} */ { id }) => /new|changed/.test(known.rows.get(id)?.state ?? "");
  const next = rows.find(isLeft)?.id;
  if (next !== undefined) return openDocument(next);
  draw();
  const skipped =
    numberOf("skipped") > 0 && link("See the skipped ones.", () => browse({ state: "skipped" }));
  if (numberOf("new") + numberOf("changed"))
    tell(
      "No more documents pass these filters. ",
      link("Clear them.", () => browse({})),
    );
  else
    tell(
      "That was the last document. ",
      skipped || link("Download your table.", () => showView("figures")),
    );
}

/** By the id of its button. */
export const ACTIONS = {
  accept: () => settleDocument("confirmed"),
  nothing: () => settleDocument("confirmed", true),
  skip: () => settleDocument("skipped"),
  add: addRecord,
  undo,
};

/** @type {{ [key: string]: () => unknown }} */
export const EDITING_KEYS = {
  ...Object.fromEntries(TOOLS.slice(1).map((tool) => [tool.key, () => use(tool)])),
  ...Object.fromEntries(
    Array.from({ length: RUNNERS_UP }, (_, n) => [n + 1, () => runnersUp()[n]?.take()]),
  ),
  e: editCell,
  Delete: () => EDITING_KEYS.x(),
  Backspace: () => EDITING_KEYS.x(),
  a: ACTIONS.accept,
  0: ACTIONS.nothing,
  s: ACTIONS.skip,
  r: ACTIONS.add,
  u: undo,
  "Control+z": undo,
};
