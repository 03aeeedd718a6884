// Which values, and so which documents, the filters let through.

const form = byId("filters");
const isError = (value) => value.status === "spurious" || value.status === "missed";

function setUpFilters() {
  const option = (value, words) => el("option", { value }, words);
  for (const { name, slots } of about.types) {
    const each = slots.map((slot) => option(`${name}.${slot}`, `${name}.${slot}`));
    form.elements.type.append(el("optgroup", { label: name }, option(name, `${name}, any slot`), each));
  }
  const byCause = [...causes.values()].map((cause) => option(cause.name, cause.description));
  if (byCause.length) form.elements.error.append(el("optgroup", { label: "By cause" }, byCause));
  if (!about.scores) {
    form.elements.error.hidden = true;
    form.elements.order.querySelector("[value=errors]").remove();
  }
  for (const doc of documents) {
    const values = doc.records.flatMap((record) => record.values);
    doc.errors = values.filter(isError).length;
    doc.doubt = 1 - values.reduce((least, value) => Math.min(least, value.confidence ?? 1), 1);
    doc.reported = doc.records.filter((record) => record.status !== "missed").length;
  }
}

function currentFilters() {
  const { search, type, error, least, most, order } = Object.fromEntries(new FormData(form));
  const tests = [];
  if (type) tests.push((record, value) => type === record.type || type === `${record.type}.${value.slot}`);
  if (least) tests.push((_, value) => value.confidence >= Number(least));
  if (most) tests.push((_, value) => value.confidence <= Number(most));
  if (error === "any") tests.push((_, value) => isError(value));
  else if (error && error !== "none") tests.push((_, value) => [value.status, value.cause].includes(error));
  const passes = (record, value) => tests.every((test) => test(record, value));

  const searchable = (words) => words.toLowerCase().replace(/\s+/g, " ");
  const words = searchable(search.trim());
  const shown = documents.filter(
    (doc) =>
      (!words || (doc.searchable ??= searchable(`${doc.id} ${doc.text ?? ""}`)).includes(words)) &&
      (error !== "none" || (doc.scored && !doc.errors)) &&
      (!tests.length || doc.records.some((r) => r.values.some((value) => passes(r, value)))),
  );
  return { passes, shown: order ? shown.sort((a, b) => b[order] - a[order]) : shown };
}
