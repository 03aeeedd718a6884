// The pointer graph, in layers from the records that nothing points to downwards.
// Every pointer is an edge of its own, whose label has a place of its own between two layers.

import { aside, byId, el, fill, shortened, svg } from "./elements.js";
import { cellOf, hueOf, isSameCell, nameOf, targetOf } from "./schema.js";

/** @typedef {{ layer: number, width: number, x: number, above: Box[], below: Box[] }} Box */
/** @typedef {{ from: Rec, to: Rec, value: Value, route: Box[], rises?: boolean }} Edge */

const MOST_NODES = 14;
const NODE = { width: 124, height: 38 };
const LABEL = { height: 16, letter: 5.8, longest: 16 };
const GAP = { x: 8, y: 24 };

/** @type {(doc: Doc) => Edge[]} */
const edgesOf = (doc) =>
  doc.records.flatMap((from) =>
    from.values.flatMap((value) => {
      const to = targetOf(doc, from, value);
      return to ? [{ from, to, value, route: [] }] : [];
    }),
  );

const endsOf = (/** @type {Edge[]} */ edges) => new Set(edges.flatMap((e) => [e.from, e.to]));
const labelOf = (/** @type {Edge} */ edge) => shortened(edge.value.slot, LABEL.longest);
// Records stand in the even layers.
const heightOf = (/** @type {Box} */ box) => (box.layer % 2 ? LABEL : NODE).height;
const topOf = (/** @type {number} */ layer) =>
  layer * GAP.y + Math.ceil(layer / 2) * NODE.height + Math.floor(layer / 2) * LABEL.height;

/**
 * Of a graph too large to read, the part nearest to one record.
 * @type {(edges: Edge[], centre: Rec) => Edge[]}
 */
function nearest(edges, centre) {
  const kept = new Set([centre]);
  for (const record of kept) {
    for (const { from, to } of edges) {
      if (kept.size < MOST_NODES && (from === record || to === record)) kept.add(from).add(to);
    }
  }
  return edges.filter(({ from, to }) => kept.has(from) && kept.has(to));
}

/**
 * Each record goes below all that point to it; an edge that would close a cycle is not counted.
 * @type {(edges: Edge[]) => (record: Rec) => number}
 */
function depthsIn(edges) {
  /** @type {Map<Rec, number>} */
  const depths = new Map();
  /** @type {(record: Rec) => number} */
  const depthOf = (record) => {
    if (!depths.has(record)) {
      depths.set(record, -1);
      const above = edges.filter((edge) => edge.to === record).map((edge) => depthOf(edge.from));
      depths.set(record, Math.max(-1, ...above) + 1);
    }
    return depths.get(record) ?? 0;
  };
  return depthOf;
}

/**
 * Gives each record its box, and each edge its route, with a lane in every layer that it passes.
 * @type {(records: Rec[], edges: Edge[]) => { boxes: Box[], width: number, height: number }}
 */
function layOut(records, edges) {
  /** @type {Box[][]} */
  const layers = [];
  /** @type {(layer: number, width: number) => Box} */
  const add = (layer, width) => {
    const box = { layer, width, x: 0, above: [], below: [] };
    layers[layer] = [...(layers[layer] ?? []), box];
    return box;
  };
  const depthOf = depthsIn(edges);
  const boxes = records.map((record) => add(2 * depthOf(record), NODE.width));
  for (const edge of edges) {
    const [from, to] = [edge.from, edge.to].map((record) => boxes[records.indexOf(record)]);
    edge.rises = to.layer < from.layer;
    const [top, bottom] = edge.rises ? [to, from] : [from, to];
    edge.route = [top, add(top.layer + 1, LABEL.letter * labelOf(edge).length + 8)];
    for (let layer = top.layer + 2; layer < bottom.layer; layer++) edge.route.push(add(layer, 4));
    edge.route.push(bottom);
    edge.route.slice(1).forEach((box, step) => {
      box.above.push(edge.route[step]);
      edge.route[step].below.push(box);
    });
  }
  for (const side of /** @type {const} */ ([
    "above",
    "above",
    "below",
    "above",
    "below",
    "above",
  ])) {
    for (const layer of side === "above" ? layers : layers.toReversed()) settle(layer ?? [], side);
  }
  const all = layers.flat();
  const left = Math.min(...all.map((box) => box.x - box.width / 2));
  for (const box of all) box.x -= left;
  const width = Math.max(...all.map((box) => box.x + box.width / 2));
  return { boxes, width, height: topOf(layers.length) - GAP.y };
}

/**
 * Puts each box of a layer as near as it can get to its neighbours on one side.
 * @type {(layer: Box[], side: "above" | "below") => void}
 */
function settle(layer, side) {
  const pull = (/** @type {Box} */ box) =>
    box[side].length ? box[side].reduce((sum, b) => sum + b.x, 0) / box[side].length : box.x;
  // Boxes that would overlap form a run, which stands where its members want it on average.
  /** @type {{ boxes: Box[], left: number, width: number }[]} */
  const runs = [];
  for (const box of layer.sort((a, b) => pull(a) - pull(b))) {
    let run = { boxes: [box], left: pull(box) - box.width / 2, width: box.width + GAP.x };
    for (let last = runs.at(-1); last && last.left + last.width > run.left; last = runs.at(-1)) {
      const boxes = [...last.boxes, ...run.boxes];
      const left =
        last.left + ((run.left - last.width - last.left) * run.boxes.length) / boxes.length;
      run = { boxes, left, width: last.width + run.width };
      runs.pop();
    }
    runs.push(run);
  }
  for (let { boxes, left } of runs) {
    for (const box of boxes) {
      box.x = left + box.width / 2;
      left += box.width + GAP.x;
    }
  }
}

/**
 * Edges that share a record meet it at different points.
 * @type {(edge: Edge, edges: Edge[]) => string}
 */
function pathOf(edge, edges) {
  const port = (/** @type {0 | -1} */ end) => {
    const [box, towards] = [edge.route.at(end), end ? -2 : 1];
    const sharing = edges.filter((other) => other.route.at(end) === box);
    sharing.sort((a, b) => (a.route.at(towards)?.x ?? 0) - (b.route.at(towards)?.x ?? 0));
    return (box?.x ?? 0) + NODE.width * ((sharing.indexOf(edge) + 1) / (sharing.length + 1) - 0.5);
  };
  const [top, ...rest] = edge.route;
  let [x, y] = [port(0), topOf(top.layer) + NODE.height];
  if (edge.from === edge.to)
    return `M${x - 8} ${y}C${x - 24} ${y + 36} ${x + 24} ${y + 36} ${x + 8} ${y}`;
  let path = `M${x} ${y}`;
  for (const box of rest) {
    const isLast = box === rest.at(-1);
    const [next, below] = [isLast ? port(-1) : box.x, topOf(box.layer)];
    path += `C${x} ${(y + below) / 2} ${next} ${(y + below) / 2} ${next} ${below}`;
    [x, y] = [next, below + heightOf(box)];
    if (!isLast) path += `V${y}`;
  }
  return path;
}

/** @type {(edge: Edge, edges: Edge[], chosen: Cell | undefined, choose: (cell: Cell) => void) => SVGElement} */
function drawEdge(edge, edges, chosen, choose) {
  const [cell, { x, width, layer }] = [cellOf(edge.from, edge.value), edge.route[1]];
  const classes = `edge ${edge.value.status ?? ""} ${isSameCell(cell, chosen) ? "chosen" : ""}`;
  const arrow = { [edge.rises ? "marker-start" : "marker-end"]: "url(#arrow)" };
  return svg(
    "g",
    { class: classes, onclick: () => choose(cell) },
    svg("title", {}, `${edge.from.id}, ${edge.value.slot}: ${edge.to.id}`),
    svg("path", { d: pathOf(edge, edges), ...arrow }),
    svg("rect", { x: x - width / 2, y: topOf(layer), width, height: LABEL.height, rx: 8 }),
    svg("text", { x, y: topOf(layer) + 11.5 }, labelOf(edge)),
  );
}

/** @type {(doc: Doc, record: Rec, box: Box, isChosen: boolean, choose: (cell: Cell) => void) => SVGElement} */
function drawNode(doc, record, box, isChosen, choose) {
  const onclick = () => record.values.length && choose(cellOf(record, record.values[0]));
  const classes = `node ${record.status ?? ""} ${isChosen ? "chosen" : ""}`;
  const transform = `translate(${box.x} ${topOf(box.layer)})`;
  const kind = record.id.startsWith(record.type) ? record.id : `${record.type} ${record.id}`;
  return svg(
    "g",
    { class: classes, hue: hueOf(record), transform, onclick },
    svg("rect", { x: -NODE.width / 2, ...NODE, rx: 7 }),
    svg("text", { y: 14, class: "type" }, shortened(kind, 22)),
    svg("text", { y: 30 }, shortened(nameOf(doc, record), 16)),
    svg("title", {}, `${record.id}: ${nameOf(doc, record)}`),
  );
}

/** @type {(doc: Doc, chosen: Cell | undefined, choose: (cell: Cell) => void) => void} */
export function showGraph(doc, chosen, choose) {
  let edges = edgesOf(doc);
  const isPart = endsOf(edges).size > MOST_NODES;
  const centre = doc.records.find((record) => record.id === chosen?.record);
  if (isPart) edges = nearest(edges, centre ?? edges[0].from);
  byId("graph").hidden = !edges.length;
  if (!edges.length) return;

  const ends = endsOf(edges);
  const records = doc.records.filter((record) => ends.has(record));
  const { boxes, width, height } = layOut(records, edges);
  const head = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto-start-reverse" };
  const size = { markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7 };
  const picture = svg(
    "svg",
    { viewBox: `-3 -3 ${width + 6} ${height + 6}`, width: width + 6, role: "img" },
    svg("title", {}, "The links that the records above hold"),
    svg("marker", { ...head, ...size }, svg("path", { d: "M0 0 8 4 0 8z" })),
    edges.map((edge) => drawEdge(edge, edges, chosen, choose)),
    records.map((record, n) => drawNode(doc, record, boxes[n], record === centre, choose)),
  );
  picture.style.setProperty("--width", `${width}`);
  const note = isPart && aside("only those near the chosen record");
  fill(byId("graph"), el("h2", {}, "Links", note), picture);
}
