// The report: the page with its documents inside it, and no way to change them.

import { start } from "./controls.js";
import { byId, counted, percent } from "./elements.js";
import { folded } from "./finding.js";
import { about } from "./schema.js";
import { showScores } from "./scores.js";
import { browse } from "./viewer.js";

/** @type {Doc[]} */
const documents = JSON.parse(byId("documents-data").textContent ?? "");
/** @type {string[] | undefined} */
let searchable;

const reported = documents.flatMap((doc) => doc.records.filter((r) => r.status !== "missed"));
const totals = [counted(documents.length, "document"), counted(reported.length, "record")];
if (about.scores) {
  totals.push(`F1 ${percent(about.scores.overall.f1)}`);
  showScores(about.scores, browse);
}
byId("totals").textContent = totals.join(" · ");

start({
  rows: () => documents,
  open: async (id) => documents.find((doc) => doc.id === id),
  search: async (words) => {
    const wanted = folded(words).trim();
    searchable ??= documents.map((doc) => folded(`${doc.id} ${doc.text ?? ""}`));
    return new Set(documents.filter((_, n) => searchable?.[n].includes(wanted)).map((d) => d.id));
  },
});
