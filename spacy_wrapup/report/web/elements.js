// The ways of making elements. Strings only ever become text nodes, never markup.

/** @typedef {{ [name: string]: string | number | boolean | undefined | ((event: any) => unknown) }} Attributes */

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} node
 * @param {Attributes} attributes Those named `on...` are listeners, and `hue` sets the colour.
 * @param {Child[]} children
 */
export function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (name === "hue") node.style.setProperty("--hue", `${value}`);
    else if (value !== undefined) node.setAttribute(name, `${value}`);
  }
  return fill(node, children);
}

/**
 * @template {Element} Filled
 * @param {Filled} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) node.append(child);
  };
  node.replaceChildren();
  add(children);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Scroll a pane, and no other, until something in it is in sight.
 * @param {Element} pane
 * @param {Element | Range | null | undefined} target
 */
export function reveal(pane, target, margin = 0) {
  if (!target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  const above = inner.top - outer.top - Math.min(margin, outer.height / 3);
  const below = inner.bottom - outer.bottom + Math.min(margin, outer.height / 3);
  if (inner.top < outer.top) pane.scrollTop += above;
  else if (inner.bottom > outer.bottom) pane.scrollTop += Math.min(above, below);
}

export const count = (/** @type {number} */ number) => number.toLocaleString("en");
export const percent = (/** @type {number} */ share) => (100 * share).toFixed(1);
export const quiet = (/** @type {Child[]} */ ...words) => el("p", { class: "quiet" }, words);
export const aside = (/** @type {Child[]} */ ...words) => el("span", { class: "quiet" }, words);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(title: string, ...body: Child[]) => HTMLElement} */
export const section = (title, ...body) => el("section", {}, el("h2", {}, title), body);

/** @type {(figure: string, name: string) => HTMLElement} */
export const tile = (figure, name) => el("p", { class: "tile" }, el("strong", {}, figure), name);

/** @type {(words: Child, onclick: () => unknown) => HTMLElement} */
export const link = (words, onclick) => el("button", { class: "link", onclick }, words);

export const SIGNS = { right: "✓", spurious: "✕", missed: "○" };

export const sign = (/** @type {Verdict | undefined} */ status) =>
  status &&
  el("span", { class: `sign ${status}`, role: "img", "aria-label": status }, SIGNS[status]);

/** @type {(words: string, most: number) => string} */
export function shortened(words, most) {
  const signs = Array.from(words.slice(0, 2 * most + 2));
  return signs.length > most ? `${signs.slice(0, most - 1).join("")}…` : words;
}

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export function table(headings, rows) {
  const cells = (/** @type {Child[]} */ row) =>
    row.map((cell, place) => (place ? el("td", {}, cell) : el("th", { scope: "row" }, cell)));
  const head = headings.map((heading) => el("th", { scope: "col" }, heading));
  const body = rows.map((row) => el("tr", {}, cells(row)));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
}

/** Tell the user something, until the next document is opened or they press Escape. */
export function tell(/** @type {Child[]} */ ...words) {
  fill(byId("notice"), words);
}
