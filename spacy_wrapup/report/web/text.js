// A document's text, page by page, with the words of its values marked.

import { aside, byId, counted, el, fill, quiet, reveal } from "./elements.js";
import { Prose } from "./finding.js";
import { about, cellOf, doubtsOf, hueOf, spansOf } from "./schema.js";

/** @typedef {{ record: Rec, value: Value, start: number, end: number }} Cover */
/** @typedef {{ start: number, end: number, covering: Cover[], node: Text, mark?: HTMLElement }} Piece */

const CONTEXT = 60;
const MARGIN = 120;
// Longer evidence is a passage, which is marked only while its value is chosen.
const LONGEST_PHRASE = 40;

export const shownText = { id: "", prose: new Prose(), pieces: /** @type {Piece[]} */ ([]) };

const isPassage = (/** @type {Cover} */ { value, start, end }) =>
  value.inferred || (value.evidence && end - start > LONGEST_PHRASE);

/**
 * The text cut wherever a value or a page starts or ends.
 * @type {(doc: Doc, prose: Prose) => Piece[]}
 */
function piecesOf(doc, prose) {
  /** @type {Map<number, Cover[]>} */
  const edges = new Map([0, ...(doc.pages ?? []), prose.length].map((offset) => [offset, []]));
  for (const record of doc.records) {
    for (const value of record.values) {
      for (const [start, end] of spansOf(value)) {
        for (const offset of [start, end]) if (!edges.has(offset)) edges.set(offset, []);
        edges.get(start)?.push({ record, value, start, end });
      }
    }
  }
  const offsets = [...edges.keys()].sort((a, b) => a - b);
  /** @type {Cover[]} */
  let covering = [];
  return offsets.slice(0, -1).map((start, place) => {
    covering = [...covering.filter((each) => each.end > start), ...(edges.get(start) ?? [])];
    const end = offsets[place + 1];
    return { start, end, covering, node: new Text(prose.slice(start, end)) };
  });
}

/** @type {(piece: Piece, choose: (cell: Cell) => void) => HTMLElement} */
function markOf(piece, choose) {
  const rank = (/** @type {Cover} */ each) =>
    (each.value.status === "missed" ? shownText.prose.length : 0) + each.end - each.start;
  const covering = piece.covering.filter((c) => !isPassage(c)).sort((a, b) => rank(a) - rank(b));
  const { record, value } = covering[0] ?? piece.covering[0];
  if (!covering.length) return el("mark", { hue: hueOf(record), class: "passage" }, piece.node);
  const labels = covering.map((c) =>
    [...doubtsOf(c.value), `${c.record.type}.${c.value.slot}`].join(" "),
  );
  // Further clicks step through the values that share these words.
  let turn = 0;
  const onclick = () => {
    const next = covering[turn++ % covering.length];
    if (getSelection()?.isCollapsed !== false) choose(cellOf(next.record, next.value));
  };
  const classes = [value.status ?? "", ...doubtsOf(value)].join(" ");
  const title = [...new Set(labels)].join(", ");
  return el("mark", { hue: hueOf(record), class: classes, title, onclick }, piece.node);
}

/** @type {(doc: Doc, choose: (cell: Cell) => void) => void} */
export function showText(doc, choose) {
  const [pane, pages] = [byId("text"), doc.pages ?? []];
  const scrolled = doc.id === shownText.id ? pane.scrollTop : 0;
  if (doc.id !== shownText.id || !shownText.prose.length) shownText.prose = new Prose(doc.text);
  Object.assign(shownText, { id: doc.id, pieces: piecesOf(doc, shownText.prose) });
  /** @type {HTMLElement[]} */
  const blocks = [];
  for (const piece of shownText.pieces) {
    const page = pages.length > 1 ? pages.lastIndexOf(piece.start) + 1 : 0;
    if (page || !blocks.length)
      blocks.push(el("p", { dir: "auto", "data-page": page || undefined }));
    if (piece.covering.length) piece.mark = markOf(piece, choose);
    blocks.at(-1)?.append(piece.mark ?? piece.node);
  }
  const facts = [doc.date, pages.length > 1 && counted(pages.length, "page")].filter(Boolean);
  fill(
    pane,
    el("h2", {}, el("bdi", {}, doc.id || "Text"), facts.length > 0 && aside(facts.join(" · "))),
    doc.text
      ? el("div", { class: "prose", lang: about.language || undefined }, blocks)
      : quiet("The file has no text."),
  ).scrollTop = scrolled;
}

/**
 * Light up some spans, and dim what the filters leave out.
 * @type {(spans: Place[], passes: Passes, scroll: boolean) => void}
 */
export function lightText(spans, passes, scroll) {
  for (const { mark, start, end, covering } of shownText.pieces) {
    const isLit = spans.some(([from, to]) => from <= start && end <= to);
    mark?.classList.toggle("chosen", isLit);
    mark?.classList.toggle("dim", !covering.some((each) => passes(each.record, each.value)));
  }
  if (scroll && spans.length) goTo(spans[0]);
}

/** @type {(place: Place) => Range} */
export function rangeOf([start, end]) {
  const range = new Range();
  for (const piece of shownText.pieces) {
    const units = (/** @type {number} */ to) => shownText.prose.slice(piece.start, to).length;
    if (piece.start <= start && start < piece.end) range.setStart(piece.node, units(start));
    if (piece.start < end && end <= piece.end) range.setEnd(piece.node, units(end));
  }
  return range;
}

export const goTo = (/** @type {Place} */ place) => reveal(byId("text"), rangeOf(place), MARGIN);

/**
 * Colour words that are no value, in the style of that name.
 * @type {(name: "found" | "offered", places: Place[]) => void}
 */
export function highlight(name, places) {
  CSS.highlights?.set(name, new Highlight(...places.map(rangeOf)));
}

/**
 * The part of the text that the user has selected.
 * @returns {Place | undefined}
 */
export function selectedPlace() {
  const [selection, prose] = [getSelection(), document.querySelector(".prose")];
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!prose || !range || range.collapsed || !range.intersectsNode(prose)) return;
  /** @type {(node: Node, offset: number) => number} */
  const offsetOf = (node, offset) => {
    const before = new Range();
    before.selectNodeContents(prose);
    if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
    return Array.from(before.toString()).length;
  };
  const start = offsetOf(range.startContainer, range.startOffset);
  return [start, offsetOf(range.endContainer, range.endOffset)];
}

/** @type {(place: Place, reach?: number) => [string, string, string]} */
export function inContext([start, end], reach = CONTEXT) {
  const { prose } = shownText;
  let [before, after] = [prose.slice(start - reach, start), prose.slice(end, end + reach)];
  if (start > reach) before = `…${before.replace(/^\S*\s/, "")}`;
  if (end + reach < prose.length) after = `${after.replace(/\s\S*$/, "")}…`;
  return [before, prose.slice(start, end), after];
}

/** @type {(place: Place, hue: number) => HTMLElement} */
export function quotation(place, hue) {
  const [before, words, after] = inContext(place);
  return el("blockquote", { dir: "auto" }, before, el("mark", { hue }, words), after);
}
