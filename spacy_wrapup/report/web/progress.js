// How far along the review is: the drafts' scores, what can go unread, and the downloads.

import {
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
import { ask } from "./server.js";
import { known, numberOf, trainingInFull } from "./status.js";
import { browse } from "./viewer.js";

const SPARK = { width: 110, height: 20 };
/** @type {{ [order: string]: string }} */
const EFFECTS = {
  teaching:
    "were picked as those that teach most. Such documents are not typical, so the rest may score otherwise.",
  doubt:
    "were the least certain ones, so the rest are likely to score higher. Scores also rise as the hard ones run out, whether or not the pipeline learns.",
  random: "came in random order, so their scores are a fair estimate for the rest.",
  file: "came in the order of your files. If that follows date or source, the rest may score otherwise.",
};

/** @type {(points: { documents: number }[], shares: number[], most: number, size: typeof PLOT, name?: string) => Child} */
function trend(points, shares, most, { width, height }, name = "") {
  const pixels = points.map((p, n) => [(width * p.documents) / most, height * (1 - shares[n])]);
  const [cx, cy] = pixels.at(-1) ?? [];
  const dot = pixels.length && svg("circle", { cx, cy, r: height > 100 ? 4 : 2.5 });
  return svg("g", { class: name }, svg("polyline", { points: pixels.join(" ") }), dot);
}

function overallView(/** @type {Progress} */ { points, trainings, window, orders }) {
  const last = points.at(-1);
  if (!last) return quiet("Once you confirm a document that had a draft, its score is shown here.");
  const most = 5 * Math.ceil(last.documents / 5);
  const marks = trainings.map((n) =>
    svg("path", { class: "trained", d: `M${(PLOT.width * (n + 0.5)) / most} 0V${PLOT.height}` }),
  );
  const key = (/** @type {string} */ name, /** @type {string} */ words) =>
    el("span", { class: `key ${name}` }, words);
  return [
    el(
      "div",
      { class: "tiles" },
      tile(percent(last.f1), `F1 of the last ${count(Math.min(window, last.documents))}`),
      tile(`${Math.round(100 * last.unchanged)}%`, "needed no change"),
      tile(count(last.documents), "drafts scored"),
    ),
    axes(
      "Drafts scored",
      "Per cent",
      most,
      marks,
      trend(
        points,
        points.map((p) => p.unchanged),
        most,
        PLOT,
        "unchanged",
      ),
      trend(
        points,
        points.map((p) => p.f1),
        most,
        PLOT,
      ),
    ),
    el(
      "p",
      { class: "legend" },
      key("", "F1"),
      key("unchanged", "needed no change"),
      key("trained", "a new pipeline"),
    ),
    quiet(
      `Each draft is scored against your correction before any pipeline learns from it. A point covers up to ${window} documents. What you let pass counts as right.`,
    ),
    Object.entries(orders).map(([order, n]) =>
      el("p", { class: "effect" }, `${count(n)} of these ${EFFECTS[order]}`),
    ),
    !orders.random && quiet("For a fair estimate, review some in random order."),
  ];
}

function slotsView(/** @type {Progress} */ { slots, points }) {
  const most = points.at(-1)?.documents ?? 1;
  const rows = slots.flatMap(({ label, points: all }) => {
    const used = all.filter((p) => p.gold + p.predicted > 0);
    const last = all.at(-1);
    if (!last || !used.length) return [];
    const frame = {
      class: "plot spark",
      viewBox: `-3 -3 ${SPARK.width + 6} ${SPARK.height + 6}`,
      "aria-hidden": true,
    };
    const line = svg(
      "svg",
      frame,
      trend(
        used,
        used.map((p) => p.f1),
        most,
        SPARK,
      ),
    );
    const f1 = used.includes(last) ? percent(last.f1) : "–";
    const counts = [last.correct, last.predicted - last.correct, last.gold - last.found];
    return [[link(label, () => browse({ type: label })), line, f1, ...counts.map(count)]];
  });
  return rows.length
    ? table(["Slot", "", "F1", "Right", "Wrong", "Missed"], rows)
    : quiet("Nothing is scored yet.");
}

function trustView(/** @type {Trust} */ trust) {
  const { threshold, checked } = trust;
  const basis = `your last ${counted(trust.documents, "scored draft")}`;
  if (threshold === undefined) {
    return quiet(
      `Nothing yet. Among the ${counted(checked, "value")} of ${basis}, there is no confidence from which 95% of at least 20 were right.`,
    );
  }
  const least = threshold.toFixed(2);
  const below = link("List the documents with a value below it.", () =>
    browse({ state: "new", most: (threshold - 0.01).toFixed(2) }),
  );
  return [
    el(
      "div",
      { class: "tiles" },
      tile(least, "and up: 95% were right"),
      tile(count(trust.values_above), `of ${count(trust.values)} unread values reach it`),
      tile(count(trust.drafts_above), `of ${count(trust.drafts)} unread drafts have none below`),
    ),
    el(
      "p",
      {},
      `In ${basis}, ${count(trust.above)} of ${counted(checked, "value")} had a confidence of ${least} or more, and ${count(trust.right)} of those were right. On so many, the true share may be as low as ${Math.floor(100 * trust.lowest)}%. `,
      below,
    ),
    quiet(
      `A confidence says nothing of what was left out: those drafts also lacked ${counted(trust.missed, "value")}.`,
    ),
  ];
}

function downloadsView() {
  const links = (/** @type {boolean} */ drafts) =>
    Object.entries({ xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines" }).map(([kind, name]) =>
      el(
        "a",
        { class: "button", href: `download?kind=${kind}&drafts=${drafts}`, download: "" },
        name,
      ),
    );
  return [
    el(
      "p",
      { class: "download" },
      el("span", {}, counted(numberOf("confirmed"), "confirmed document")),
      links(false),
    ),
    el(
      "p",
      { class: "download" },
      el("span", {}, "All documents, with their drafts so far"),
      links(true),
    ),
  ];
}

let shownProgress = "";

export async function showProgress() {
  /** @type {Progress} */
  const progress = await ask("GET", "progress");
  const pane = byId("figures-view");
  const content = JSON.stringify([progress, known.training, numberOf("confirmed")]);
  if (content === shownProgress) return;
  shownProgress = content;
  const focusable = () => [...pane.querySelectorAll("a, button")];
  const focused = focusable().indexOf(document.activeElement ?? pane);
  const lines = known.training ? trainingInFull(known.training) : [];
  fill(
    pane,
    el(
      "div",
      {},
      section("How good the drafts were", overallView(progress)),
      section(
        "The pipeline",
        lines.map((line) => el("p", {}, line)),
      ),
    ),
    el(
      "div",
      {},
      section("Your table", downloadsView()),
      section("What can go unread", trustView(progress.trust)),
      section("By slot", slotsView(progress)),
    ),
  );
  /** @type {HTMLElement | undefined} */ (focusable()[focused])?.focus();
}
