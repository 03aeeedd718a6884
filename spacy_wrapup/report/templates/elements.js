// The data, and the ways of making elements. Strings only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);
const about = JSON.parse(byId("about-data").textContent);
const documents = JSON.parse(byId("documents-data").textContent);
const types = new Map(about.types.map((type, place) => [type.name, { ...type, place }]));
const causes = new Map((about.scores?.causes ?? []).map((cause) => [cause.name, cause]));

const SIGNS = { right: "✓", spurious: "✕", missed: "○" };
// One for each record type, with neighbours far apart.
const HUES = [255, 185, 345, 135, 220, 280, 100, 315, 160, 60];

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "hue") node.style.setProperty("--hue", value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const reveal = (node) => node?.scrollIntoView({ block: "nearest", container: "nearest" });
const hueOf = (record) => HUES[types.get(record.type).place % HUES.length];
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (100 * share).toFixed(1);
const isLink = (value) => value.to !== undefined;
// Which of "negated" and "hypothetical" a value is.
const doubtsOf = (value) => ["negated", "hypothetical"].filter((flag) => value[flag]);
const doubtTags = (value) => doubtsOf(value).map((flag) => [" ", el("span", { class: `tag ${flag}` }, flag)]);
const quiet = (...words) => el("p", { class: "quiet" }, words);
const sign = (status) =>
  status && el("span", { class: `sign ${status}`, role: "img", "aria-label": status }, SIGNS[status]);

function shortened(words, most) {
  const signs = Array.from(words.slice(0, 2 * most + 2));
  return signs.length > most ? `${signs.slice(0, most - 1).join("")}…` : words;
}

// A few words that tell a record from the others: its key, or that of the record it is known by.
function nameOf(doc, record, depth = 2) {
  const key = types.get(record.type).key;
  const value = record.values.find((each) => each.slot === key) ?? record.values[0];
  if (!value || (isLink(value) && !depth)) return record.id;
  return isLink(value) ? nameOf(doc, doc.records[value.to], depth - 1) : value.value;
}

const wordsOf = (doc, value) => (isLink(value) ? nameOf(doc, doc.records[value.to]) : value.value);

// A link's evidence is the words of the records at its two ends.
function spansOf(doc, record, value) {
  if (!isLink(value)) return value.spans ?? [];
  return [record, doc.records[value.to]].flatMap((end) => end.values.flatMap((v) => v.spans ?? []));
}
