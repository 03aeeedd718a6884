// The chosen value: its words, what the key says of it, and the decisions behind it.

const STATUSES = {
  right: "Right: the key has it too.",
  spurious: "Spurious",
  missed: "Missed",
};

// A contribution's weight stands in a column of its own.
function reasonView(reason) {
  const [, side, fact = reason, weight] = /^(for|against): (.*) \(([+-][\d.]+)\)$/s.exec(reason) ?? [];
  return el("li", {}, el("span", { class: `weight ${side ?? ""}`, title: side }, weight), el("span", {}, fact));
}

function stepView(step, open) {
  return el(
    "details",
    { open: open ? "" : undefined },
    el(
      "summary",
      {},
      el("span", { class: "stage" }, step.stage),
      el("span", {}, step.question),
      el("span", { class: `verdict ${step.accepted ? "" : "refused"}` }, `${step.verdict} ${step.score.toFixed(2)}`),
    ),
    el("ul", {}, step.reasons.map(reasonView)),
  );
}

function candidateView(doc, candidate, isOwn, isFirst) {
  const steps = candidate.steps.map((number) => doc.steps[number]);
  const outcome = candidate.reported ? "reported, but not as this value" : "passed over";
  return el(
    "div",
    { class: "candidate" },
    !isOwn && el("h3", {}, el("bdi", {}, candidate.value), el("span", { class: "quiet" }, outcome)),
    candidate.patterns.length > 0 &&
      el("p", { class: "patterns" }, "Patterns ", candidate.patterns.map((name) => [el("code", {}, name), " "])),
    steps.map((step) => stepView(step, isFirst && step === steps.at(-1))),
  );
}

function decisions(doc, value) {
  if (!doc.steps) {
    if (about.single) return quiet("For the reasons, pass the pipeline too: render(doc, nlp).");
    if (!about.model) return quiet("For the reasons, make the report with --model.");
    return quiet("This page holds no reasons for this document: ask `wrapup explain`.");
  }
  const isOwn = value.status !== "missed" && !value.foreign;
  return [
    value.foreign && quiet("The model does not give this value here. It was corrected, or made with another model or threshold."),
    value.why?.length === 0 && quiet("No link to that record was passed over. One of the two records was not built, or they stand too far apart."),
    (value.why ?? []).map((candidate, place) => candidateView(doc, candidate, isOwn, place === 0)),
  ];
}

function showReasons(doc, record, value) {
  const panel = byId("why");
  panel.scrollTop = 0;
  if (!value) {
    const hint = doc?.records.length > 0 && "Choose a value to see its words and reasons.";
    return fill(panel, hint && quiet(hint));
  }
  const cause = causes.get(value.cause);
  const source = isLink(value) ? doc.records[value.to] : record;
  const spans = isLink(value) ? source.values.flatMap((v) => v.spans ?? []).slice(0, 1) : value.spans;
  const confidence = value.confidence !== undefined && `confidence ${value.confidence.toFixed(2)}`;
  fill(
    panel,
    el("h2", {}, `${record.type}.${value.slot}`, el("span", { class: "quiet" }, confidence)),
    el("p", { class: "subject" }, isLink(value) && `→ ${source.type} `, el("bdi", {}, wordsOf(doc, value)), doubtTags(value)),
    value.status &&
      el(
        "p",
        { class: "outcome" },
        sign(value.status),
        ` ${STATUSES[value.status]}`,
        cause && [`: ${cause.description}. `, el("span", { class: "quiet" }, `Likely stage: ${cause.stage}.`)],
      ),
    value.inferred && quiet("Inferred: the text does not state it."),
    (spans ?? []).slice(0, 2).map((span) => quotation(doc, span, hueOf(source))),
    decisions(doc, value),
  );
}
