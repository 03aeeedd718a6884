// The schema, and what follows from it for a document's records and values.

import { byId } from "./elements.js";

/** @type {About} */
export const about = JSON.parse(byId("about-data").textContent ?? "");
export const causes = new Map((about.scores?.causes ?? []).map((cause) => [cause.name, cause]));

const TYPES = new Map(about.types.map((type) => [type.name, type]));
// One for each record type, with neighbours far apart.
const HUES = [255, 185, 345, 135, 220, 280, 100, 315, 160, 60];

export const typeOf = (/** @type {{ type: string }} */ { type }) =>
  /** @type {RecordType} */ (TYPES.get(type));

export const hueOf = (/** @type {{ type: string }} */ record) =>
  HUES[about.types.indexOf(typeOf(record)) % HUES.length];

/** @type {(record: { type: string }, name: string) => SlotType} */
export const slotOf = (record, name) =>
  /** @type {SlotType} */ (typeOf(record).slots.find((slot) => slot.name === name));

/** Whether it holds words of the text. */
export const isOpen = (/** @type {SlotType} */ slot) => !slot.to.length && !slot.members.length;

/** @type {(record: Rec, slot: string) => Value[]} */
export const valuesIn = (record, slot) => record.values.filter((value) => value.slot === slot);

/** @type {WeakMap<Rec[], Map<string, Rec>>} */
const INDEXES = new WeakMap();

/** @type {(doc: Row, id: string) => Rec | undefined} */
export function recordOf({ records }, id) {
  if (!INDEXES.has(records)) INDEXES.set(records, new Map(records.map((own) => [own.id, own])));
  return INDEXES.get(records)?.get(id);
}

/**
 * The record that a value points to, if it is a pointer.
 * @type {(doc: Row, record: Rec, value: Value) => Rec | undefined}
 */
export const targetOf = (doc, record, value) =>
  slotOf(record, value.slot).to.length ? recordOf(doc, value.value) : undefined;

/** @type {(record: Rec, value: Value) => Cell} */
export const cellOf = (record, value) => ({
  record: record.id,
  slot: value.slot,
  index: valuesIn(record, value.slot).indexOf(value),
});

/**
 * A record's cells in the order of its slots. Where they can be filled, the empty ones too.
 * @type {(record: Rec) => Cell[]}
 */
export const cellsOf = (record) =>
  typeOf(record).slots.flatMap(({ name }) => {
    const length = valuesIn(record, name).length || Number(about.editable);
    return Array.from({ length }, (_, index) => ({ record: record.id, slot: name, index }));
  });

/** @type {(one?: Cell, other?: Cell) => boolean} */
export const isSameCell = (one, other) =>
  one?.record === other?.record && one?.slot === other?.slot && one?.index === other?.index;

/** @type {(doc?: Row, cell?: Cell) => { record?: Rec, value?: Value }} */
export function contentOf(doc, cell) {
  const record = doc && cell && recordOf(doc, cell.record);
  return { record, value: record && valuesIn(record, cell.slot)[cell.index] };
}

/**
 * A few words for a record: its key, or that of the record it is known by.
 * @type {(doc: Row, record: Rec, depth?: number) => string}
 */
export function nameOf(doc, record, depth = 2) {
  const value = valuesIn(record, typeOf(record).key)[0] ?? record.values[0];
  const target = value && targetOf(doc, record, value);
  if (!value || (target && !depth)) return record.id;
  return target ? nameOf(doc, target, depth - 1) : value.value;
}

/** @type {(doc: Row, record: Rec, value: Value) => string} */
export function wordsOf(doc, record, value) {
  const target = targetOf(doc, record, value);
  return target ? nameOf(doc, target) : value.value;
}

/** @type {(value: Value) => Place[]} */
export function spansOf({ start, end, evidence, spans }) {
  if (start !== undefined && end !== undefined) return [[start, end]];
  return evidence?.map((place) => [place.start, place.end]) ?? spans ?? [];
}

/** Where a record's own words stand. */
export const placesOf = (/** @type {Rec} */ record) =>
  record.values.filter((value) => !value.inferred).flatMap(spansOf);

/** Which of "negated" and "hypothetical" a value or a record is. */
export const doubtsOf = (/** @type {Value | Rec} */ own) =>
  /** @type {const} */ (["negated", "hypothetical"]).filter((flag) => own[flag]);
