// Which values, and so which documents, the filters let through.

import { byId, count, counted, el } from "./elements.js";
import { folded } from "./finding.js";
import { about, causes, wordsOf } from "./schema.js";

export const form = /** @type {HTMLFormElement} */ (byId("filters"));
const FIELDS = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

const isError = (/** @type {Value} */ { status }) => status === "spurious" || status === "missed";
const valuesOf = (/** @type {Row} */ row) => row.records.flatMap((record) => record.values);
export const errorsIn = (/** @type {Row} */ row) => valuesOf(row).filter(isError).length;

/** @type {{ [order: string]: (row: Row) => number }} */
const RANKS = {
  doubt: (row) =>
    row.certainty ?? valuesOf(row).reduce((c, v) => Math.min(c, v.confidence ?? 1), 1),
  errors: (row) => -errorsIn(row),
};

export function setUpFilters() {
  /** @type {(value: string, words?: string) => HTMLElement} */
  const option = (value, words = value) => el("option", { value }, words);
  for (const { name, slots } of about.types) {
    const each = slots.map((slot) => option(`${name}.${slot.name}`));
    const group = el("optgroup", { label: name }, option(name, `${name}, any slot`), each);
    form.querySelector("[name=type]")?.append(group);
  }
  const byCause = [...causes.values()].map((cause) => option(cause.name, cause.description));
  if (byCause.length) form.error.append(el("optgroup", { label: "By cause" }, byCause));
  if (!about.scores) for (const own of form.querySelectorAll(".needs-key")) own.remove();
}

/** @returns {{ [name: string]: string }} The filters that are set. */
export const filterSettings = () =>
  Object.fromEntries([...new FormData(form)].map(([n, v]) => [n, `${v}`]).filter(([, v]) => v));

export function setFilters(/** @type {{ [name: string]: string }} */ settings) {
  for (const field of FIELDS) {
    if (field.type === "checkbox") field.checked = field.name in settings;
    else field.value = settings[field.name] ?? "";
  }
}

/** @returns {Passes[]} */
function valueTests() {
  const { type, error, least, most } = filterSettings();
  /** @type {Passes[]} */
  const tests = [];
  if (type) tests.push((r, value) => type === r.type || type === `${r.type}.${value.slot}`);
  if (least) tests.push((_, value) => (value.confidence ?? Number.NaN) >= Number(least));
  if (most) tests.push((_, value) => (value.confidence ?? Number.NaN) <= Number(most));
  if (error === "any") tests.push((_, value) => isError(value));
  else if (error && error !== "none") tests.push((_, v) => v.status === error || v.cause === error);
  return tests;
}

/**
 * Beside a filter of values, the search is one too: the same value must pass them all.
 * @param {Source} source
 */
export async function filtered(source) {
  const { search = "", anywhere, error, state, order } = filterSettings();
  const [tests, words] = [valueTests(), folded(search).trim()];
  const isInValues = Boolean(words && tests.length && !anywhere);
  byId("anywhere").hidden = !(words && tests.length);
  const found = words && !isInValues ? await source.search(search) : undefined;

  /** @type {(row: Row, record: Rec, value: Value) => boolean} */
  const hasWords = (row, record, value) =>
    folded(`${wordsOf(row, record, value)} ${value.coded ?? ""}`).includes(words);
  /** @type {(row: Row) => Passes} */
  const passesIn = (row) => (record, value) =>
    tests.every((test) => test(record, value)) && (!isInValues || hasWords(row, record, value));

  const [rows, tally] = [source.rows(), { values: 0 }];
  const shown = rows.filter((row) => {
    if (state && row.state !== state) return false;
    if (error === "none" && (!row.scored || errorsIn(row))) return false;
    const isNamed = () => row.records.some((r) => r.values.some((v) => hasWords(row, r, v)));
    if (found && !found.has(row.id) && !isNamed()) return false;
    if (!tests.length) return true;
    const passing = row.records.flatMap((r) => r.values.filter((v) => passesIn(row)(r, v)));
    tally.values += passing.length;
    return passing.length > 0;
  });
  if (Object.hasOwn(RANKS, order)) {
    const ranks = new Map(shown.map((row) => [row, RANKS[order](row)]));
    shown.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  }
  const documents = `${count(shown.length)} of ${counted(rows.length, "document")}`;
  const summary = tests.length ? `${counted(tally.values, "value")} in ${documents}` : documents;
  return { shown, passesIn, summary };
}
