// The changes that can be made to a document's records. Each gives new records, and alters none.

import { slotOf, typeOf, valuesIn } from "./schema.js";

/** @type {(records: Rec[], id: string, change: (record: Rec) => Value[]) => Rec[]} */
const withValues = (records, id, change) =>
  records.map((record) => (record.id === id ? { ...record, values: change(record) } : record));

/** @type {(one: Value, other: Value) => boolean} */
const isRepeat = (one, other) => one.slot === other.slot && one.value === other.value;

/** @type {(values: Value[]) => Value[]} */
const distinct = (values) => values.filter((v, n) => values.findIndex((w) => isRepeat(v, w)) === n);

/** @type {(records: Rec[], type: string) => Rec} */
export function newRecord(records, type) {
  const taken = new Set(records.map((record) => record.id));
  let number = 1;
  while (taken.has(`${type}-${number}`)) number++;
  return { id: `${type}-${number}`, type, values: [] };
}

/**
 * Put a value in a cell, in the place of any that it holds. With no value, empty the cell.
 * @type {(records: Rec[], cell: Cell, value?: Value) => Rec[]}
 */
export const filled = (records, cell, value) =>
  withValues(records, cell.record, (record) => {
    const own = valuesIn(record, cell.slot).toSpliced(cell.index, 1, ...(value ? [value] : []));
    return [...record.values.filter((each) => each.slot !== cell.slot), ...distinct(own)];
  });

/**
 * The cell that a further value of the slot would go to.
 * @type {(record: Rec, slot: string) => Cell}
 */
export const nextCellIn = (record, slot) => ({
  record: record.id,
  slot,
  index: slotOf(record, slot).many ? valuesIn(record, slot).length : 0,
});

/**
 * With the pointers to one record led to another, or with none, dropped.
 * @type {(records: Rec[], from: string, to?: string) => Rec[]}
 */
const redirected = (records, from, to) =>
  records.map((record) => {
    const values = record.values.flatMap((value) => {
      if (!slotOf(record, value.slot).to.length) return [value];
      const ids = [value.value, ...(value.alternatives ?? [])];
      if (!ids.includes(from)) return [value];
      const moved = to === undefined || to === record.id ? [] : [to];
      const [first, ...alternatives] = new Set(ids.flatMap((id) => (id === from ? moved : [id])));
      return first === undefined ? [] : [{ slot: value.slot, value: first, alternatives }];
    });
    return { ...record, values: distinct(values) };
  });

/**
 * A record that every document has is emptied instead.
 * @type {(records: Rec[], record: Rec) => Rec[]}
 */
export const without = (records, record) =>
  typeOf(record).once
    ? withValues(records, record.id, () => [])
    : redirected(records, record.id).filter((each) => each.id !== record.id);

/** @type {(records: Rec[]) => Rec[]} */
export const nothingIn = (records) =>
  records.filter((record) => typeOf(record).once).map((record) => ({ ...record, values: [] }));

/**
 * Where a slot has room for one value, `kept` keeps its own. The other's name or words become
 * an alternative; anything else that differs is `lost`.
 * @type {(records: Rec[], kept: Rec, other: Rec) => { records: Rec[], lost: Value[] }}
 */
export function merged(records, kept, other) {
  /** @type {Value[]} */
  const lost = [];
  let values = kept.values;
  for (const value of other.values) {
    const { many, kind, to } = slotOf(kept, value.slot);
    const rival = many ? undefined : values.find((each) => each.slot === value.slot);
    if (to.length && value.value === kept.id) continue;
    if (!rival) values = [...values, value];
    else if (isRepeat(rival, value)) continue;
    else if (kind === "text" || kind === "name") {
      const alternatives = [...new Set([...(rival.alternatives ?? []), value.value])];
      values = values.with(values.indexOf(rival), { ...rival, alternatives });
    } else lost.push(value);
  }
  const joined = withValues(records, kept.id, () => values).filter((each) => each.id !== other.id);
  return { records: redirected(joined, other.id, kept.id), lost };
}

/**
 * Move a cell's value to another record of its type, which may be a new one.
 * @type {(records: Rec[], cell: Cell, value: Value, to: Rec) => Rec[]}
 */
export function moved(records, cell, value, to) {
  const all = records.some((record) => record.id === to.id) ? records : [...records, to];
  return filled(filled(all, cell), nextCellIn(to, cell.slot), value);
}
