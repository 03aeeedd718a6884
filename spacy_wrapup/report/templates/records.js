// A card for each record, with a button for each of its values.

const CARDS_AT_ONCE = 100;

const inSlotOrder = (record) => {
  const { slots } = types.get(record.type);
  return record.values.toSorted((a, b) => slots.indexOf(a.slot) - slots.indexOf(b.slot));
};

function valueButton(doc, value, choose) {
  const far = isLink(value) && doc.records[value.to];
  return el(
    "button",
    { class: `value ${value.status ?? ""}`, onclick: () => choose(value) },
    el("span", { class: "slot" }, value.slot),
    el(
      "span",
      { class: "words" },
      far && el("span", { class: "arrow", hue: hueOf(far), title: far.id }, "→ "),
      el(value.inferred ? "i" : "bdi", {}, shortened(wordsOf(doc, value), 200)),
      value.coded && el("bdi", {}, ` = ${shortened(value.coded, 200)}`),
      value.normal && !value.coded && el("span", { class: "quiet" }, ` ${value.normal}`),
      value.page && el("span", { class: "quiet" }, ` p. ${value.page}`),
      value.unlisted && [" ", el("span", { class: "tag" }, "unlisted")],
      doubtTags(value),
    ),
    el("span", { class: "number" }, value.confidence?.toFixed(2)),
    sign(value.status),
  );
}

// Returns a function that marks the chosen value, and dims what the filters leave out.
function showRecords(doc, choose) {
  const buttons = new Map();
  const card = (record) => {
    const flags = [...(record.flags ?? []), record.status !== "right" && record.status];
    const rows = inSlotOrder(record).map((value) => {
      buttons.set(value, { record, button: valueButton(doc, value, choose) });
      return buttons.get(value).button;
    });
    return el(
      "article",
      { class: `card ${record.status ?? ""}`, hue: hueOf(record) },
      el(
        "h3",
        {},
        record.type,
        flags.map((flag) => flag && el("span", { class: `tag ${flag}` }, flag)),
        el("span", { class: "quiet" }, record.status === "missed" ? `key: ${record.id}` : record.id),
      ),
      rows,
    );
  };
  const cards = el("div", { class: "cards" });
  const more = el("button", { class: "more", onclick: () => addCards() }, "Show more records");
  const addCards = () => {
    const shown = cards.children.length;
    cards.append(...doc.records.slice(shown, shown + CARDS_AT_ONCE).map(card));
    more.hidden = cards.children.length === doc.records.length;
  };
  addCards();

  const legend = Object.keys(SIGNS).map((status) => [sign(status), ` ${status}  `]);
  const aside = doc.scored ? legend : about.scores && "no key for this document";
  fill(
    byId("records"),
    el("h2", {}, "Records", el("span", { class: "quiet" }, aside)),
    doc.note && quiet(doc.note),
    doc.unread && quiet("The file has no answer for this document."),
    !doc.unread && !doc.records.length && quiet("Nothing to report."),
    cards,
    more,
  ).scrollTop = 0;

  return (chosen, passes) => {
    while (chosen && !buttons.has(chosen)) addCards();
    for (const [value, { record, button }] of buttons) {
      button.setAttribute("aria-pressed", value === chosen);
      button.classList.toggle("dim", !passes(record, value));
    }
    reveal(buttons.get(chosen)?.button);
    return buttons.get(chosen)?.button;
  };
}
