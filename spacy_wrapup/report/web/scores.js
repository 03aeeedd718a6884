// Scores against the key: in all, for each slot, by cause of error, and at each confidence.

import {
  build,
  byId,
  count,
  counted,
  el,
  fill,
  link,
  percent,
  quiet,
  section,
  svg,
  table,
  tile,
} from "./elements.js";
import { axes, PLOT } from "./plot.js";

/** @type {(name: Child, counts: Counts) => Child[]} */
function countsRow(name, counts) {
  /** @type {(value: number, of: number) => string} */
  const share = (value, of) => (of ? percent(value) : "–");
  return [
    name,
    share(counts.precision, counts.predicted),
    share(counts.recall, counts.gold),
    share(counts.f1, counts.predicted + counts.gold),
    ...[counts.correct, counts.predicted - counts.correct, counts.gold - counts.found].map(count),
  ];
}

/** The curve starts with the output as it stands, and rises in confidence. */
function curvePlot(/** @type {CurvePoint[]} */ curve) {
  const pixels = curve.map((p) => [p.recall * PLOT.width, (1 - p.precision) * PLOT.height]);
  const [dot, readout] = [svg("circle", { r: 4.5 }), el("output")];
  const show = (/** @type {number} */ place) => {
    const { threshold, precision, recall, f1 } = curve[place];
    build(dot, { cx: pixels[place][0], cy: pixels[place][1] }, []);
    readout.textContent =
      `From confidence ${threshold.toFixed(2)} up: precision ${percent(precision)}, ` +
      `recall ${percent(recall)}, F1 ${percent(f1)}`;
  };
  show(0);
  const oninput = (/** @type {{ target: HTMLInputElement }} */ e) => show(e.target.valueAsNumber);
  const line = svg("polyline", { points: pixels.join(" ") });
  const slider = { type: "range", max: curve.length - 1, value: 0, oninput };
  return [
    axes("Recall", "Precision", 100, line, dot),
    el("input", { ...slider, "aria-label": "Least confidence" }),
    readout,
  ];
}

/**
 * @param {Scores} scores
 * @param {(filters: { [name: string]: string }) => void} browse Lists the documents that pass.
 */
export function showScores(scores, browse) {
  const slots = scores.per_slot.map(([type, counts]) =>
    countsRow(
      link(type, () => browse({ type })),
      counts,
    ),
  );
  const groups = [
    countsRow("All values", scores.values),
    countsRow("All pointers", scores.pointers),
  ];
  const hasPointers = scores.pointers.gold + scores.pointers.predicted > 0;
  const errors = scores.causes.map((cause) => [
    link(cause.description, () => browse({ error: cause.name })),
    ...cause.counts.map(count),
  ]);
  const { precision, recall, f1 } = scores.overall;
  const tiles = Object.entries({ precision, recall, F1: f1 }).map(([n, v]) => tile(percent(v), n));
  const curve = scores.curve.length ? curvePlot(scores.curve) : quiet("No value has a confidence.");
  const headings = ["Slot", "Precision", "Recall", "F1", "Right", "Spurious", "Missed"];
  const title = `Over ${counted(scores.documents, "document")} with a key`;
  fill(
    byId("figures-view"),
    el(
      "div",
      {},
      section(title, el("div", { class: "tiles" }, tiles)),
      section("Precision and recall", curve),
      errors.length && section("Errors by cause", table(["Cause", "Spurious", "Missed"], errors)),
    ),
    section("Scores for each slot", table(headings, [...(hasPointers ? groups : []), ...slots])),
  );
}
