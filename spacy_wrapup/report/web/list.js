// The list of documents. Only the rows in sight are drawn.

import { aside, byId, counted, el, fill, shortened, sign } from "./elements.js";
import { errorsIn } from "./filters.js";
import { about } from "./schema.js";

const ROW_HEIGHT = 48;
const SPARE_ROWS = 15;

export const list = byId("list");
const listed = {
  rows: /** @type {Row[]} */ ([]),
  chosen: /** @type {string | undefined} */ (undefined),
  open: (/** @type {string} */ _id) => {},
};
// An element that stays while its row is unchanged cannot be swapped in the middle of a click.
/** @type {WeakMap<Row, HTMLElement>} */
const ROW_ELEMENTS = new WeakMap();

/** @type {(row: Row) => Child} */
function badgeOf(row) {
  if (row.state && row.state !== "new")
    return el("span", { class: `state ${row.state}` }, row.state);
  const isCounted = !row.unread && about.types.some((type) => !type.once);
  if (!row.scored) return isCounted && aside(counted(row.records.length, "record"));
  const errors = errorsIn(row);
  return errors ? el("span", { class: "errors" }, counted(errors, "error")) : sign("right");
}

/** @type {(row: Row, place: number) => HTMLElement} */
function rowElement(row, place) {
  const own =
    ROW_ELEMENTS.get(row) ??
    el(
      "div",
      { role: "option", onclick: () => listed.open(row.id) },
      el("b", {}, row.id),
      badgeOf(row),
      el("span", { class: "opening" }, shortened(row.opening ?? row.text ?? "", 80)),
    );
  ROW_ELEMENTS.set(row, own);
  Object.assign(own, {
    id: `row-${place}`,
    ariaSelected: `${row.id === listed.chosen}`,
    ariaPosInSet: `${place + 1}`,
    ariaSetSize: `${listed.rows.length}`,
  });
  own.style.top = `${place * ROW_HEIGHT}px`;
  return own;
}

function drawRows() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
  const last = first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const rows = listed.rows.slice(first, last).map((row, n) => rowElement(row, first + n));
  const drawn = byId("rows").children;
  if (rows.length !== drawn.length || rows.some((row, n) => row !== drawn[n]))
    fill(byId("rows"), rows);
}

/** @type {(rows: Row[], chosen: string | undefined, open: (id: string) => void, scroll: boolean) => void} */
export function showList(rows, chosen, open, scroll) {
  Object.assign(listed, { rows, chosen, open });
  byId("rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  const place = rows.findIndex((row) => row.id === chosen);
  if (place < 0) list.removeAttribute("aria-activedescendant");
  else list.setAttribute("aria-activedescendant", `row-${place}`);
  if (scroll && place >= 0) {
    const lowest = (place + 3) * ROW_HEIGHT - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), place * ROW_HEIGHT);
  }
  drawRows();
}

list.addEventListener("scroll", drawRows);
