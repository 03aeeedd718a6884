// The pointer graph, in layers from the records that nothing points to downwards.

const MOST_NODES = 14;
const NODE = { width: 130, height: 40 };
const LANE = 70;
const LINE = 12;
const GAP = { x: 14, y: 46 };

// One edge for each pair of records and status, with all the pointers between them.
function edgesOf(doc) {
  const edges = new Map();
  doc.records.forEach((record, from) => {
    for (const value of record.values.filter(isLink)) {
      const key = `${from} ${value.to} ${value.status}`;
      if (!edges.has(key)) edges.set(key, { from, to: value.to, values: [] });
      edges.get(key).values.push(value);
    }
  });
  return [...edges.values()];
}

// Of a graph too large to read, the part nearest to one record.
function nearest(edges, centre) {
  const kept = new Set([centre]);
  for (const number of kept) {
    for (const { from, to } of edges) {
      if (kept.size < MOST_NODES && (from === number || to === number)) kept.add(from).add(to);
    }
  }
  return edges.filter(({ from, to }) => kept.has(from) && kept.has(to));
}

// Each record goes below all that point to it; an edge that would close a cycle is not counted.
function depthsOf(numbers, edges) {
  const depths = new Map();
  const depthOf = (number) => {
    if (!depths.has(number)) {
      depths.set(number, -1);
      const above = edges.filter((edge) => edge.to === number).map((edge) => depthOf(edge.from));
      depths.set(number, Math.max(-1, ...above) + 1);
    }
    return depths.get(number);
  };
  numbers.forEach(depthOf);
  return depths;
}

// Gives each node its place and each edge its route, with a lane in every layer that it passes.
function layOut(numbers, edges) {
  const [depths, layers] = [depthsOf(numbers, edges), []];
  const add = (depth, width) => {
    const box = { depth, width, above: [], below: [] };
    (layers[depth] ??= []).push(box);
    return box;
  };
  const boxes = new Map(numbers.map((number) => [number, add(depths.get(number), NODE.width)]));
  for (const edge of edges) {
    const [top, bottom] = [edge.from, edge.to].map((n) => boxes.get(n)).sort((a, b) => a.depth - b.depth);
    edge.route = [top];
    for (let depth = top.depth + 1; depth < bottom.depth; depth++) edge.route.push(add(depth, LANE));
    if (top !== bottom) edge.route.push(bottom);
    edge.route.slice(1).forEach((box, step) => {
      box.above.push(edge.route[step]);
      edge.route[step].below.push(box);
    });
    edge.rises = top !== boxes.get(edge.from);
  }
  const spread = (layer) => {
    const width = layer.reduce((sum, box) => sum + box.width + GAP.x, 0);
    let left = -width / 2;
    for (const box of layer) {
      box.x = left + (box.width + GAP.x) / 2;
      box.y = box.depth * (NODE.height + GAP.y);
      left += box.width + GAP.x;
    }
    return width;
  };
  const width = Math.max(...layers.map(spread));
  for (const side of ["above", "below", "above"]) {
    const pull = (box) => box[side].reduce((sum, b) => sum + b.x / box[side].length, 0) || box.x;
    for (const layer of side === "above" ? layers : layers.toReversed()) {
      spread(layer.sort((a, b) => pull(a) - pull(b)));
    }
  }
  return { boxes, width, height: layers.length * (NODE.height + GAP.y) - GAP.y };
}

// An edge's line and label. Edges that share a box meet it at different points.
function drawEdge(edge, edges, choose) {
  const port = (box, end) => {
    const sharing = edges.filter((other) => other.route.length > 1 && other.route.at(end) === box);
    const towards = (other) => other.route.at(end ? -2 : 1).x;
    const place = sharing.sort((a, b) => towards(a) - towards(b)).indexOf(edge);
    return box.x + NODE.width * ((place + 1) / (sharing.length + 1) - 0.5);
  };
  const [top, ...rest] = edge.route;
  let [x, y] = [rest.length ? port(top, 0) : top.x + 30, top.y + NODE.height];
  let path = rest.length ? `M${x} ${y}` : `M${x} ${y} c0 22 22 22 22 0`;
  let label = rest.length ? null : { x: x + 11, y: y + 26 };
  for (const box of rest) {
    const isLane = box !== rest.at(-1);
    const next = isLane ? box.x : port(box, -1);
    const middle = (y + box.y) / 2;
    path += ` C${x} ${middle} ${next} ${middle} ${next} ${box.y}`;
    label ??= isLane ? { x: next, y: box.y + 20 } : { x: (x + next) / 2, y: middle };
    [x, y] = [next, box.y + NODE.height];
    if (isLane) path += ` V${y}`;
  }
  const names = edge.values.map((value) => value.slot);
  const onclick = () => choose(edge.values[0]);
  const arrow = { [edge.rises ? "marker-start" : "marker-end"]: "url(#arrow)" };
  const group = { class: `edge ${edge.values[0].status ?? ""}`, onclick };
  return { label, names, group, line: svg("g", group, svg("path", { d: path, ...arrow })) };
}

// Labels, a line a slot, are drawn over all the edges and step aside for each other.
function drawLabels(drawn) {
  const placed = [];
  return drawn.map(({ label: { x, y }, names, group }) => {
    const lines = (names.length > 3 ? [...names.slice(0, 2), "…"] : names).map((n) => shortened(n, 14));
    const [half, height] = [3 * Math.max(...lines.map((line) => line.length)), LINE * lines.length];
    const isFree = (middle) =>
      placed.every((p) => Math.abs(p.x - x) > p.half + half || 2 * Math.abs(p.middle - middle) >= p.height + height);
    const middle = [y, y - LINE, y + LINE].find(isFree) ?? y;
    placed.push({ x, middle, half, height });
    const texts = lines.map((line, n) => svg("text", { x, y: middle - height / 2 + LINE * (n + 0.8) }, line));
    return svg("g", group, texts, svg("title", {}, names.join(", ")));
  });
}

function drawNode(doc, record, { x, y }, choose) {
  const onclick = () => choose(record.values[0]);
  return svg(
    "g",
    { class: `node ${record.status ?? ""}`, hue: hueOf(record), transform: `translate(${x} ${y})`, onclick },
    svg("rect", { x: -NODE.width / 2, ...NODE, rx: 7 }),
    svg("text", { y: 15, class: "type" }, shortened(record.type, 20)),
    svg("text", { y: 31 }, shortened(nameOf(doc, record), 18)),
    svg("title", {}, `${record.id}: ${nameOf(doc, record)}`),
  );
}

function showGraph(doc, chosenRecord, chosenValue, choose) {
  const ends = (some) => [...new Set(some.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  let edges = edgesOf(doc);
  const isPart = ends(edges).length > MOST_NODES;
  if (isPart) edges = nearest(edges, chosenRecord ? doc.records.indexOf(chosenRecord) : edges[0].from);
  byId("graph").hidden = !edges.length;
  if (!edges.length) return;

  const { boxes, width, height } = layOut(ends(edges), edges);
  const drawn = edges.map((edge) => drawEdge(edge, edges, choose));
  const labels = drawLabels(drawn);
  edges.forEach((edge, place) => {
    const parts = edge.values.includes(chosenValue) ? [drawn[place].line, labels[place]] : [];
    for (const part of parts) part.classList.add("chosen");
  });
  const nodes = [...boxes].map(([number, box]) => {
    const node = drawNode(doc, doc.records[number], box, choose);
    node.classList.toggle("chosen", doc.records[number] === chosenRecord);
    return node;
  });
  const hasLoop = edges.some((edge) => edge.from === edge.to);
  const head = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto-start-reverse" };
  const size = { markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7 };
  const picture = svg(
    "svg",
    { viewBox: `${-width / 2 - 20} -3 ${width + 40} ${height + (hasLoop ? 40 : 12)}`, width: width + 40, role: "img" },
    svg("title", {}, "The links that the records above hold"),
    svg("marker", { ...head, ...size }, svg("path", { d: "M0 0 8 4 0 8z" })),
    drawn.map((each) => each.line),
    labels,
    nodes,
  );
  picture.style.setProperty("--width", width);
  picture.style.setProperty("--height", height);
  const note = isPart && el("span", { class: "quiet" }, "only those near the chosen record");
  fill(byId("graph"), el("h2", {}, "Links", note), picture);
  reveal(picture.querySelector(".node.chosen") ?? nodes[0]);
}
