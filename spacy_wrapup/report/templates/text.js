// A document's text, with the words of its values marked.

const CONTEXT = 60;

// Offsets count code points, as Python does; JavaScript's strings count an emoji twice.
function slicer(text = "") {
  const signs = /[\ud800-\udbff]/.test(text) ? Array.from(text) : null;
  const slice = (start, end) => (signs ? signs.slice(start, end).join("") : text.slice(start, end));
  return { slice, length: (signs ?? text).length };
}

// The text cut wherever a value starts or ends, each piece with the values that cover it.
function pieces(doc, length) {
  const edges = new Map([0, length].map((offset) => [offset, []]));
  for (const record of doc.records) {
    for (const value of record.values) {
      for (const [start, end] of value.spans ?? []) {
        for (const offset of [start, end]) if (!edges.has(offset)) edges.set(offset, []);
        edges.get(start).push({ record, value, start, end });
      }
    }
  }
  const offsets = [...edges.keys()].sort((a, b) => a - b);
  let open = [];
  return offsets.slice(0, -1).map((start, place) => {
    open = [...open.filter((each) => each.end > start), ...edges.get(start)];
    return { start, end: offsets[place + 1], covering: open };
  });
}

// Returns a function that lights up some spans, and dims what the filters leave out.
function showText(doc, choose) {
  const { slice, length } = slicer(doc.text);
  const marks = [];
  const parts = pieces(doc, length).map((piece) => {
    const words = slice(piece.start, piece.end);
    if (!piece.covering.length) return words;
    const rank = (each) => (each.value.status === "missed") * length + each.end - each.start;
    const covering = piece.covering.toSorted((a, b) => rank(a) - rank(b));
    const label = (c) => [...doubtsOf(c.value), `${c.record.type}.${c.value.slot}`].join(" ");
    const title = [...new Set(covering.map(label))].join(", ");
    // Further clicks step through the values that share these words.
    let turn = 0;
    const onclick = () => choose(covering[turn++ % covering.length].value);
    const [{ record, value }] = covering;
    const classes = [value.status ?? "", ...doubtsOf(value)].join(" ");
    const mark = el("mark", { hue: hueOf(record), class: classes, title, onclick }, words);
    marks.push({ mark, ...piece });
    return mark;
  });
  fill(
    byId("text"),
    el("h2", {}, doc.id || "Text", doc.date && el("span", { class: "quiet" }, doc.date)),
    doc.text ? el("p", { class: "prose", dir: "auto" }, parts) : quiet("The file has no text."),
  ).scrollTop = 0;

  return (spans, passes) => {
    let first;
    for (const { mark, start, end, covering } of marks) {
      const lit = spans.some(([from, to]) => from <= start && end <= to);
      mark.classList.toggle("chosen", lit);
      mark.classList.toggle("dim", !covering.some((each) => passes(each.record, each.value)));
      if (lit) first ??= mark;
    }
    reveal(first);
  };
}

function quotation(doc, [start, end], hue) {
  const { slice, length } = slicer(doc.text);
  let [before, after] = [slice(Math.max(start - CONTEXT, 0), start), slice(end, end + CONTEXT)];
  if (start > CONTEXT) before = `…${before.replace(/^\S*\s/, "")}`;
  if (end + CONTEXT < length) after = `${after.replace(/\s\S*$/, "")}…`;
  return el("blockquote", { dir: "auto" }, before, el("mark", { hue }, slice(start, end)), after);
}
