// A card for each record, with a button for each of its cells.

import {
  aside,
  byId,
  counted,
  el,
  fill,
  link,
  quiet,
  reveal,
  SIGNS,
  shortened,
  sign,
} from "./elements.js";
import {
  about,
  cellsOf,
  contentOf,
  doubtsOf,
  hueOf,
  isSameCell,
  nameOf,
  slotOf,
  targetOf,
  wordsOf,
} from "./schema.js";

const CARDS_AT_ONCE = 100;
const LONGEST_SHOWN = 200;
// A lower confidence draws the eye.
const SURE = 0.75;

/** @type {{ cell: Cell, record: Rec, value?: Value, button: HTMLElement }[]} */
let cellButtons = [];
let addCards = () => false;

/** @type {(words: string) => Child} */
export const tag = (words) => [" ", el("span", { class: `tag ${words}` }, words)];

/** @type {(doc: Doc, target: Rec, slot: SlotType) => boolean} */
function hasNamesake(doc, target, { to }) {
  const name = nameOf(doc, target);
  return doc.records.some((r) => r !== target && to.includes(r.type) && nameOf(doc, r) === name);
}

/** @type {(doc: Doc, record: Rec, value: Value) => Child} */
function valueWords(doc, record, value) {
  const target = targetOf(doc, record, value);
  const words = shortened(wordsOf(doc, record, value), LONGEST_SHOWN);
  return [
    target && el("span", { class: "arrow", hue: hueOf(target) }, "→ "),
    el(value.inferred ? "i" : "bdi", {}, words),
    target &&
      hasNamesake(doc, target, slotOf(record, value.slot)) && [
        " ",
        el("span", { class: "id" }, target.id),
      ],
    value.coded && el("bdi", { class: "coded" }, ` = ${shortened(value.coded, LONGEST_SHOWN)}`),
    !value.coded && value.normal && value.normal !== value.value && aside(` ${value.normal}`),
    !target && value.alternatives && aside(` or ${shortened(value.alternatives.join(", "), 60)}`),
    value.page && (doc.pages?.length ?? 2) > 1 && aside(` p. ${value.page}`),
    value.unlisted && tag("unlisted"),
    doubtsOf(value).map(tag),
  ];
}

/** @type {(doc: Doc, record: Rec, choose: (cell: Cell) => void, edit?: () => void) => HTMLElement} */
function card(doc, record, choose, edit) {
  const buttons = cellsOf(record).map((cell) => {
    const { value } = contentOf(doc, cell);
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      choose(cell);
      if (!value || event.detail !== 1) edit?.();
    };
    const onfocus = () => button.matches("[aria-pressed=false]:focus-visible") && choose(cell);
    const hint = slotOf(record, cell.slot).required ? "required" : "–";
    const button = el(
      "button",
      { class: value ? `value ${value.status ?? ""}` : "value empty", onclick, onfocus },
      el("span", { class: "slot" }, cell.slot),
      el("span", { class: "words" }, value ? valueWords(doc, record, value) : hint),
      el(
        "span",
        { class: (value?.confidence ?? 1) < SURE ? "number unsure" : "number" },
        value?.confidence?.toFixed(2),
      ),
      sign(value?.status),
    );
    cellButtons.push({ cell, record, value, button });
    return button;
  });
  const flags = [record.inferred && "inferred", ...doubtsOf(record), record.status];
  const tags = flags.map((flag) => flag && flag !== "right" && tag(flag));
  return el(
    "article",
    { class: `card ${record.status ?? ""}`, hue: hueOf(record) },
    el("h3", {}, record.type, tags, aside(record.id)),
    buttons,
  );
}

/** @type {(doc: Doc) => string | false} */
function whyEmpty(doc) {
  if (doc.drafting) return "The pipeline is drafting this document…";
  if (doc.unread && about.editable) return "No draft yet. Select words in the text to begin.";
  if (doc.unread) return "The file has no answer for this document.";
  return !doc.records.length && "Nothing to report.";
}

/** @type {(doc: Doc, choose: (cell: Cell) => void, edit?: () => void) => void} */
export function showRecords(doc, choose, edit) {
  const cards = el("div", { class: "cards" });
  const more = link("Show more records", () => addCards());
  cellButtons = [];
  addCards = () => {
    const added = doc.records.slice(cards.children.length).slice(0, CARDS_AT_ONCE);
    cards.append(...added.map((record) => card(doc, record, choose, edit)));
    more.hidden = cards.children.length === doc.records.length;
    return added.length > 0;
  };
  addCards();
  const verdicts = /** @type {Verdict[]} */ (Object.keys(SIGNS));
  const legend = verdicts.map((status) => [sign(status), ` ${status}  `]);
  const remark = doc.scored ? legend : about.scores && "no key for this document";
  const state =
    doc.state && doc.state !== "new" && el("span", { class: `state ${doc.state}` }, doc.state);
  fill(
    byId("records"),
    el(
      "h2",
      {},
      doc.records.length > 1 && !doc.scored ? counted(doc.records.length, "record") : "Records",
      state,
      aside(remark),
    ),
    [doc.note, whyEmpty(doc)].map((words) => words && quiet(words)),
    cards,
    more,
  );
}

export const buttonOf = (/** @type {Cell | undefined} */ cell) =>
  cellButtons.find((each) => isSameCell(each.cell, cell))?.button;

/**
 * Mark the chosen cell, and dim what the filters leave out.
 * @type {(chosen: Cell | undefined, passes: Passes) => void}
 */
export function lightRecords(chosen, passes) {
  while (chosen && !buttonOf(chosen) && addCards());
  for (const { cell, record, value, button } of cellButtons) {
    button.setAttribute("aria-pressed", `${isSameCell(cell, chosen)}`);
    button.classList.toggle("dim", Boolean(value && !passes(record, value)));
  }
  reveal(byId("results"), buttonOf(chosen), 60);
}
