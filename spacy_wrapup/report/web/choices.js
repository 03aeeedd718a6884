// What a cell could be filled with, and which cell some words could fill.

import { filled, newRecord, nextCellIn } from "./changes.js";
import { counted } from "./elements.js";
import { folded } from "./finding.js";
import { change } from "./saving.js";
import {
  about,
  cellsOf,
  contentOf,
  isOpen,
  isSameCell,
  nameOf,
  placesOf,
  slotOf,
  typeOf,
  valuesIn,
} from "./schema.js";
import { inContext, shownText } from "./text.js";
import { view } from "./viewer.js";

const MOST_MATCHES = 40;
// The words with capitals that follow on the same line.
const REST_OF_NAME = /^(?:(?: & |[ -])\p{Lu}[\p{L}\p{N}\p{M}]*)+/u;

/** @type {(choices: Choice[], typed: string) => Choice[]} Those that begin with it come first. */
export function narrowed(choices, typed) {
  const wanted = folded(typed);
  const rank = (/** @type {Choice} */ { label }) =>
    Number(folded(label) !== wanted) + Number(!folded(label).startsWith(wanted));
  const words = wanted.split(" ");
  return choices
    .filter((choice) => words.every((word) => folded(choice.label).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}

/** @type {(doc: Doc, record: Rec) => Omit<Choice, "take">} */
export const recordChoice = (doc, record) => ({
  label: nameOf(doc, record),
  note: record.id,
  span: placesOf(record)[0],
});

/**
 * Fill a cell, in a record that may be new. After an empty one, go on to the record's next.
 * @type {(record: Rec, cell: Cell, value: Omit<Value, "slot">, added?: Rec) => void}
 */
function enter(record, cell, value, added) {
  const before = [...(view.doc?.records ?? []), ...(added ? [added] : [])];
  const records = filled(before, cell, { ...value, slot: cell.slot });
  const cells = cellsOf(records.find((each) => each.id === record.id) ?? record);
  const place = cells.findIndex((each) => isSameCell(each, cell));
  const wasEmpty = !valuesIn(record, cell.slot)[cell.index];
  const next = cells[place + Number(wasEmpty)] ?? cells[place] ?? { ...cell, index: 0 };
  change({ records, cell: added && added.id !== record.id ? cellsOf(added)[0] : next });
}

/** @type {(place: Place) => Omit<Value, "slot">} */
const wordsAt = ([start, end]) => ({
  value: shownText.prose.slice(start, end),
  start,
  end,
  just_taken: true,
});

/** @type {(doc: Doc, record: Rec, cell: Cell) => Choice[]} */
function targetChoices(doc, record, cell) {
  const { to } = slotOf(record, cell.slot);
  const existing = doc.records
    .filter((each) => to.includes(each.type))
    .sort((a, b) => Number(a === record) - Number(b === record))
    .map((each) => ({
      ...recordChoice(doc, each),
      take: () => enter(record, cell, { value: each.id }),
    }));
  const added = to
    .filter((type) => !typeOf({ type }).once)
    .map((type) => newRecord(doc.records, type))
    .map((own) => ({
      label: `New ${own.type}`,
      take: () => enter(record, cell, { value: own.id }, own),
    }));
  return [...existing, ...added];
}

/** @type {(record: Rec, cell: Cell, offers: Offer[]) => Choice[]} */
function memberChoices(record, cell, offers) {
  const members = new Set([...offers.map((o) => o.value), ...slotOf(record, cell.slot).members]);
  return [...members].map((value) => {
    const { span, score } = offers.find((offer) => offer.value === value) ?? {};
    return {
      label: value,
      note: score?.toFixed(2),
      span,
      take: () => enter(record, cell, { value }),
    };
  });
}

/** @type {(record: Rec, cell: Cell, span: Place, note?: string) => Choice} */
const wordsChoice = (record, cell, span, note) => ({
  label: shownText.prose.slice(...span),
  note,
  span,
  over: (other) => wordsChoice(record, cell, other),
  take: () => enter(record, cell, wordsAt(span)),
});

/**
 * Where the text has words that begin as typed: each wording once, and then its single places.
 * @type {(record: Rec, cell: Cell, typed: string) => Choice[]}
 */
function matchChoices(record, cell, typed) {
  const { prose } = shownText;
  const places = prose.find(typed, MOST_MATCHES, true).flatMap((found) => {
    const [start, end] = prose.tidied(found);
    const isName = /^\p{Lu}.*\p{Ll}/u.test(prose.slice(start, end));
    const rest = isName && REST_OF_NAME.exec(prose.slice(end, end + 80))?.[0];
    /** @type {Place[]} */
    const longer = rest ? [[start, end + Array.from(rest).length]] : [];
    return [...longer, /** @type {Place} */ ([start, end])];
  });
  const wordings = [...Map.groupBy(places, (place) => prose.slice(...place))];
  const singles = wordings.flatMap(([, own]) => (own.length > 1 ? own : []));
  return [
    ...wordings.map(([value, own]) =>
      own.length === 1
        ? wordsChoice(record, cell, own[0], "in the text")
        : {
            ...wordsChoice(record, cell, own[0], counted(own.length, "place")),
            // Training finds the place that is meant, which need not be the first.
            take: () => enter(record, cell, { value, just_taken: true }),
          },
    ),
    ...singles.map((place) => wordsChoice(record, cell, place, inContext(place, 20).join(""))),
  ];
}

/** @type {(doc: Doc, record: Rec, cell: Cell, typed: string) => Choice[]} */
export function choicesFor(doc, record, cell, typed) {
  const slot = slotOf(record, cell.slot);
  if (slot.to.length) return narrowed(targetChoices(doc, record, cell), typed);
  const offers = (doc.offers ?? []).filter((o) => o.type === record.type && o.slot === slot.name);
  const held = new Set(typed ? [] : valuesIn(record, slot.name).map((value) => value.value));
  const fitting = (/** @type {Choice[]} */ all) =>
    narrowed(all, typed).filter((c) => !held.has(c.label));
  if (!isOpen(slot)) return fitting(memberChoices(record, cell, offers));

  const weighed = fitting(
    offers.flatMap(({ span, score }) =>
      span ? wordsChoice(record, cell, span, score?.toFixed(2)) : [],
    ),
  );
  if (!typed) return weighed;
  const isNew = (/** @type {Choice} */ own) => !weighed.some((c) => `${c.span}` === `${own.span}`);
  const found = [...weighed, ...matchChoices(record, cell, typed).filter(isNew)];
  const take = () => enter(record, cell, { value: typed });
  const asTyped = { label: typed, note: "as typed", asTyped: true, take };
  // "20" is meant as it stands, and not as the beginning of "2012".
  const isFigure = !/\p{L}/u.test(typed) && found[0]?.label !== typed;
  return isFigure ? [asTyped, ...found] : [...found, asTyped];
}

/**
 * The cells that some words could fill: the chosen one, the empty ones, new records, the rest.
 * @type {(doc: Doc, place: Place) => Choice[]}
 */
export function cellChoices(doc, place) {
  const added = about.types
    .filter((type) => !type.once)
    .map((type) => newRecord(doc.records, type.name));
  const choices = [...doc.records, ...added].flatMap((record) =>
    typeOf(record)
      .slots.filter(isOpen)
      .map(({ name }) => {
        const isNew = added.includes(record);
        const chosen =
          view.cell?.record === record.id && view.cell.slot === name ? view.cell : undefined;
        const cell = nextCellIn(record, name);
        const { value } = isNew ? {} : contentOf(doc, cell);
        const owner = record.values.length ? `${nameOf(doc, record)} (${record.id})` : record.id;
        const where = isNew ? `new ${record.type}` : doc.records.length > 1 && owner;
        return {
          label: where ? `${name} of ${where}` : name,
          note: value && `in place of ${value.value}`,
          take: () => enter(record, cell, wordsAt(place), isNew ? record : undefined),
          rank: chosen ? 0 : value ? 4 : isNew ? 3 : record.id === view.cell?.record ? 1 : 2,
        };
      }),
  );
  return choices.sort((a, b) => a.rank - b.rank);
}
