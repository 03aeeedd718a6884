// A list to choose from, which narrows as the user types. The line in hand is lit in the text.

import { aside, byId, el, fill, reveal, shortened } from "./elements.js";
import { goTo, highlight, shownText } from "./text.js";
import { focusCell, view } from "./viewer.js";

const MOST_LINES = 50;
const EDGE = 8;

const picker = byId("picker");
const typing = /** @type {HTMLInputElement} */ (byId("typed"));
const picking = {
  /** @type {(typed: string) => Choice[]} */
  choicesFor: () => [],
  choices: /** @type {Choice[]} */ ([]),
  doc: /** @type {Doc | undefined} */ (undefined),
  place: 0,
  isMoved: false,
  /** Words that stay lit whichever line is in hand. */
  span: /** @type {Place | undefined} */ (undefined),
};

export const isPicking = () => !picker.hidden;

/**
 * @param {string} title
 * @param {Element | Range} beside
 * @param {(typed: string) => Choice[]} choicesFor
 * @param {{ typed?: string, hint?: string, span?: Place }} more
 */
export function pick(
  title,
  beside,
  choicesFor,
  { typed = "", hint = "Type to narrow the list", span } = {},
) {
  Object.assign(picking, { choicesFor, span, doc: view.doc });
  Object.assign(typing, { value: typed, placeholder: hint });
  byId("picker-title").textContent = title;
  picker.hidden = false;
  const { left, top, bottom } = beside.getBoundingClientRect();
  const isAbove = innerHeight - bottom < 260 && top > innerHeight / 2;
  Object.assign(picker.style, {
    left: `${Math.max(Math.min(left, innerWidth - picker.offsetWidth - EDGE), EDGE)}px`,
    top: isAbove ? "auto" : `${bottom + 4}px`,
    bottom: isAbove ? `${innerHeight - top + 4}px` : "auto",
    maxHeight: `${Math.min((isAbove ? top : innerHeight - bottom) - 2 * EDGE, 360)}px`,
  });
  listChoices();
  typing.focus();
  typing.select();
}

function listChoices() {
  const choices = picking.choicesFor(typing.value.toWellFormed().trim());
  // What was typed stays on offer, however many lines there are.
  picking.choices = choices.filter((choice, place) => place < MOST_LINES || choice.asTyped);
  Object.assign(picking, { place: 0, isMoved: false });
  drawChoices();
}

/** More choices have come. They are listed unless the user has begun to choose. */
export function refreshPicker() {
  if (isPicking() && !picking.isMoved && !typing.value) listChoices();
}

function drawChoices() {
  const lines = picking.choices.map((choice, place) =>
    el(
      "li",
      {
        role: "option",
        id: `choice-${place}`,
        "aria-selected": place === picking.place,
        onclick: () => take(choice),
      },
      el("bdi", {}, shortened(choice.label, 120)),
      choice.note && aside(choice.note),
    ),
  );
  fill(byId("choices"), lines);
  typing.setAttribute("aria-activedescendant", `choice-${picking.place}`);
  reveal(byId("choices"), lines[picking.place]);
  const choice = picking.choices[picking.place];
  const span = picking.span ?? choice?.span;
  byId("stretching").hidden = !choice?.over;
  highlight("offered", span ? [span] : []);
  if (span) goTo(span);
}

function closePicker() {
  picker.hidden = true;
  highlight("offered", []);
}

/** Its choices are about one document, and must not be taken in another. */
export function closeStalePicker() {
  if (!isPicking() || picking.doc === view.doc) return;
  closePicker();
  focusCell();
}

function take(/** @type {Choice | undefined} */ choice) {
  if (!choice) return;
  closePicker();
  focusCell();
  choice.take();
}

function onPickerKey(/** @type {KeyboardEvent} */ event) {
  const { choices, place } = picking;
  const [step, stretch] = [
    ["ArrowUp", "", "ArrowDown"],
    ["ArrowLeft", "", "ArrowRight"],
  ].map((keys) => (keys.includes(event.key) ? keys.indexOf(event.key) - 1 : 0));
  const { span, over } = choices[place] ?? {};
  if (event.isComposing) return;
  if (event.key === "Enter") take(event.shiftKey ? choices.find((c) => c.asTyped) : choices[place]);
  else if (event.key === "Escape" || event.key === "Tab") {
    closePicker();
    focusCell();
  } else if (step) picking.place = (place + step + choices.length) % choices.length || 0;
  else if (stretch && event.shiftKey && span && over) {
    choices[place] = over(shownText.prose.stretched(span, stretch));
  } else return;
  event.preventDefault();
  if (step || stretch) {
    picking.isMoved = true;
    drawChoices();
  }
}

typing.addEventListener("input", listChoices);
typing.addEventListener("keydown", onPickerKey);
typing.addEventListener("copy", (event) => {
  if (typing.value || !picking.span) return;
  event.clipboardData?.setData("text/plain", shownText.prose.slice(...picking.span));
  event.preventDefault();
});
// It stays while the user is in another window.
typing.addEventListener("blur", () => document.activeElement !== typing && closePicker());
picker.addEventListener("mousedown", (event) => event.target !== typing && event.preventDefault());
