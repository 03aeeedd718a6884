// The chosen value: its words, what the key says of it, and the reasons for it.

import { aside, byId, el, fill, quiet, sign } from "./elements.js";
import { tag } from "./records.js";
import {
  about,
  causes,
  contentOf,
  doubtsOf,
  hueOf,
  nameOf,
  placesOf,
  slotOf,
  spansOf,
  targetOf,
} from "./schema.js";
import { quotation, shownText } from "./text.js";

const OUTCOMES = { right: "Right: the key has it too.", spurious: "Spurious", missed: "Missed" };
// One who opens the numbers for a value is likely to want them for the next.
let showsNumbers = false;

/** A contribution's weight stands in a column of its own. */
function contribution(/** @type {string} */ reason) {
  const [, side, fact = reason, weight] =
    /^(for|against): (.*) \(([+-][\d.]+)\)$/s.exec(reason) ?? [];
  const figure = el("span", { class: `weight ${side ?? ""}`, title: side }, weight);
  return el("li", {}, figure, el("span", {}, fact));
}

/** @type {(step: Step) => Child} */
const stepView = (step) => [
  el(
    "p",
    { class: "step" },
    el("span", { class: "quiet" }, step.stage),
    el("span", {}, step.question),
    el("b", { class: step.accepted ? "" : "quiet" }, `${step.verdict} ${step.score.toFixed(2)}`),
  ),
  el("ul", {}, step.reasons.map(contribution)),
];

/** @type {(doc: Doc, candidate: Candidate, isOwn: boolean) => HTMLElement} */
function candidateView(doc, candidate, isOwn) {
  const outcome = candidate.reported ? "reported, but not as this value" : "passed over";
  const sentences = candidate.sentences.map(({ text, passages = [] }) =>
    el(
      "li",
      {},
      text,
      passages.map((place) => el("blockquote", { dir: "auto" }, shownText.prose.slice(...place))),
    ),
  );
  const patterns = candidate.patterns.map((name) => [" ", el("code", {}, name)]);
  /** @param {{ target: HTMLDetailsElement }} event */
  const ontoggle = (event) => {
    showsNumbers = event.target.open;
  };
  return el(
    "div",
    { class: "candidate" },
    !isOwn && el("h3", {}, el("bdi", {}, candidate.value), aside(outcome)),
    el("ul", { class: "sentences" }, sentences),
    el(
      "details",
      { open: showsNumbers ? "" : undefined, ontoggle },
      el("summary", {}, "The numbers"),
      patterns.length > 0 && el("p", { class: "patterns" }, "Patterns", patterns),
      candidate.steps.map((number) => doc.steps && stepView(doc.steps[number])),
    ),
  );
}

/** @type {(doc: Doc, value: Value) => Child} */
function reasonsFor(doc, value) {
  if (!value.why) {
    if (value.note) return quiet(value.note);
    if (about.editable) return;
    if (about.single) return quiet("For the reasons, pass the pipeline too: render(doc, nlp).");
    if (!about.model) return quiet("For the reasons, make the report with --model.");
    return quiet("This page holds no reasons for this document: ask `wrapup explain`.");
  }
  const isOwn = value.status !== "missed" && !value.foreign;
  return [
    value.note && quiet(value.note),
    value.why.map((candidate) => candidateView(doc, candidate, isOwn)),
  ];
}

/** @type {(doc: Doc, record: Rec, value: Value) => Child} */
function subjectOf(doc, record, value) {
  const target = targetOf(doc, record, value);
  /** @type {(end: Rec) => Child} */
  const named = (end) => [
    el("bdi", {}, nameOf(doc, end)),
    " ",
    el("span", { class: "id" }, end.id),
  ];
  const words = target ? [named(record), " → ", named(target)] : el("bdi", {}, value.value);
  return el("p", { class: "subject" }, words, doubtsOf(value).map(tag));
}

/** @type {(doc?: Doc, cell?: Cell, tools?: Child) => void} */
export function showDetails(doc, cell, tools) {
  const pane = byId("why");
  const { record, value } = contentOf(doc, cell);
  if (!(doc && cell && record)) {
    const hint = doc?.records.length && "Choose a value to see its words and reasons.";
    fill(pane, hint && quiet(hint));
    return;
  }
  const confidence = value?.confidence !== undefined && `confidence ${value.confidence.toFixed(2)}`;
  const heading = el("h2", {}, `${record.type}.${cell.slot}`, aside(confidence));
  if (!value) {
    const { ask } = slotOf(record, cell.slot);
    fill(pane, heading, el("p", { class: "subject quiet" }, ask || "Empty"), tools);
    return;
  }
  const [cause, target] = [causes.get(value.cause ?? ""), targetOf(doc, record, value)];
  const spans = target ? placesOf(target).slice(0, 1) : spansOf(value).slice(0, 2);
  const hue = hueOf(target ?? record);
  const blame = cause && [`: ${cause.description}. `, aside(`Likely stage: ${cause.stage}.`)];
  fill(
    pane,
    heading,
    subjectOf(doc, record, value),
    tools,
    value.status && el("p", {}, sign(value.status), ` ${OUTCOMES[value.status]}`, blame),
    value.inferred && quiet("Inferred: the text does not state it."),
    !about.editable && spans.map((span) => quotation(span, hue)),
    reasonsFor(doc, value),
  );
}
