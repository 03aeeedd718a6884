// Scores against the key: in all, for each slot, by cause of error, and at each confidence.

const PLOT = { width: 380, height: 260 };

function table(headings, rows) {
  const cells = (row) => row.map((cell, place) => (place ? el("td", {}, cell) : el("th", { scope: "row" }, cell)));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, cells(row)))),
  );
}

function countsRow(name, counts) {
  const share = (value, of) => (of ? percent(value) : "–");
  return [
    name,
    share(counts.precision, counts.predicted),
    share(counts.recall, counts.gold),
    share(counts.f1, counts.predicted + counts.gold),
    count(counts.correct),
    count(counts.predicted - counts.correct),
    count(counts.gold - counts.found),
  ];
}

// `curve` starts with the output as it stands, and rises in confidence.
function plot(curve) {
  const x = (recall) => recall * PLOT.width;
  const y = (precision) => (1 - precision) * PLOT.height;
  const grid = [0, 0.2, 0.4, 0.6, 0.8, 1].map((tick) => [
    svg("path", { class: "grid", d: `M${x(tick)} 0V${PLOT.height} M0 ${y(tick)}H${PLOT.width}` }),
    svg("text", { x: x(tick), y: PLOT.height + 17 }, `${100 * tick}`),
    svg("text", { x: -16, y: y(tick) + 4 }, `${100 * tick}`),
  ]);
  const dot = svg("circle", { r: 4.5 });
  const readout = el("output");
  const show = (place) => {
    const { threshold, precision, recall, f1 } = curve[place];
    build(dot, { cx: x(recall), cy: y(precision) }, []);
    readout.textContent =
      `From confidence ${threshold.toFixed(2)} up: precision ${percent(precision)}, ` +
      `recall ${percent(recall)}, F1 ${percent(f1)}`;
  };
  show(0);
  const oninput = (event) => show(event.target.valueAsNumber);
  return [
    svg(
      "svg",
      { class: "plot", viewBox: `-52 -10 ${PLOT.width + 68} ${PLOT.height + 50}`, role: "img" },
      svg("title", {}, "Precision against recall"),
      grid,
      svg("text", { x: PLOT.width / 2, y: PLOT.height + 35 }, "Recall"),
      svg("text", { transform: `translate(-38 ${PLOT.height / 2}) rotate(-90)` }, "Precision"),
      svg("polyline", { points: curve.map((p) => `${x(p.recall)},${y(p.precision)}`).join(" ") }),
      dot,
    ),
    el("input", { type: "range", max: curve.length - 1, value: 0, "aria-label": "Least confidence", oninput }),
    readout,
  ];
}

// `browse` shows the documents that pass some filters.
function showScores(scores, browse) {
  const link = (words, filters) => el("button", { class: "link", onclick: () => browse(filters) }, words);
  const section = (title, ...body) => el("section", {}, el("h2", {}, title), body);
  const tile = (name, share) => el("p", { class: "tile" }, el("strong", {}, percent(share)), name);
  const slots = scores.per_slot.map(([label, counts]) => countsRow(link(label, { type: label }), counts));
  const groups = scores.pointers.gold + scores.pointers.predicted
    ? [countsRow("All values", scores.values), countsRow("All pointers", scores.pointers)]
    : [];
  const errors = scores.causes.map((cause) => [
    link(cause.description, { error: cause.name }),
    ...cause.counts.map(count),
  ]);
  const { precision, recall, f1 } = scores.overall;
  fill(
    byId("scores-view"),
    el(
      "div",
      {},
      section(
        `Over ${counted(scores.documents, "document")} with a key`,
        el("div", { class: "tiles" }, tile("precision", precision), tile("recall", recall), tile("F1", f1)),
      ),
      section("Precision and recall", scores.curve.length ? plot(scores.curve) : quiet("No value has a confidence.")),
      errors.length > 0 && section("Errors by cause", table(["Cause", "Spurious", "Missed"], errors)),
    ),
    section(
      "Scores for each slot",
      table(["Slot", "Precision", "Recall", "F1", "Right", "Spurious", "Missed"], [...groups, ...slots]),
    ),
  );
}
