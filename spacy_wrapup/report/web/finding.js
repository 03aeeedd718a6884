// Finding words in a text, whatever their case, spacing, accents, quotation marks and dashes.

const UNSEEN = /["'`´‘’‚‛“”„‟«»‹›\u00ad\u200b\ufeff]|[\u0300-\u036f]/g;
/** @type {{ [sign: string]: string }} */
const ALIKE = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ς: "σ", ß: "ss" };
// In a script with no spaces, each sign stands alone.
const WORDLIKE = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;

/** As `searchable` in review/views.py. */
export const folded = (/** @type {string} */ words) =>
  words
    .replace(UNSEEN, "")
    .normalize("NFKD")
    .replace(UNSEEN, "")
    .toLowerCase()
    .replace(/[øłđħıςß‐-—−]/g, (own) => ALIKE[own] ?? "-")
    .replace(/\s+/g, " ");

/** A text whose offsets count code points, as Python's do. JavaScript counts an emoji twice. */
export class Prose {
  /** @type {{ text: string, offsets: number[] } | undefined} */
  #index;

  constructor(text = "") {
    /** @type {string | string[]} */
    this.signs = /[\ud800-\udbff]/.test(text) ? Array.from(text) : text;
    this.length = this.signs.length;
  }

  /** @type {(start: number, end: number) => string} */
  slice(start, end) {
    const part = this.signs.slice(Math.max(start, 0), end);
    return typeof part === "string" ? part : part.join("");
  }

  isWordAt(/** @type {number} */ offset) {
    return WORDLIKE.test(this.signs[offset] ?? "");
  }

  /** @type {(words: string, most: number, atWordStart?: boolean) => Place[]} */
  find(words, most, atWordStart = false) {
    const wanted = folded(words).trim();
    /** @type {Place[]} */
    const places = [];
    if (!wanted) return places;
    this.#index ??= this.#indexed();
    const { text, offsets } = this.#index;
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
      const start = offsets[at];
      if (atWordStart && this.isWordAt(start) && this.isWordAt(start - 1)) continue;
      if (places.push([start, offsets[at + wanted.length - 1] + 1]) === most) break;
    }
    return places;
  }

  #indexed() {
    /** @type {Map<string, string>} */
    const known = new Map();
    const [parts, offsets] = [[" "], [0]];
    for (let offset = 0; offset < this.length; offset++) {
      const own = this.signs[offset];
      const part = known.get(own) ?? folded(own);
      known.set(own, part);
      if (!part || (part === " " && parts.at(-1) === " ")) continue;
      parts.push(part);
      for (let n = 0; n < part.length; n++) offsets.push(offset);
    }
    return { text: parts.join(""), offsets };
  }

  /**
   * Without the spaces at its ends, and out to the ends of the words that it cuts.
   * @type {(place: Place, whole?: boolean) => Place}
   */
  tidied([start, end], whole = true) {
    while (start < end && /\s/.test(this.signs[start])) start++;
    while (start < end && /\s/.test(this.signs[end - 1])) end--;
    if (!whole || start === end) return [start, end];
    while (this.isWordAt(start) && this.isWordAt(start - 1)) start--;
    while (this.isWordAt(end - 1) && this.isWordAt(end)) end++;
    return [start, end];
  }

  /**
   * With one word or sign more at its end, or for a step of -1, one less.
   * @type {(place: Place, step: number) => Place}
   */
  stretched([start, end], step) {
    let edge = end;
    if (step > 0) {
      while (/\s/.test(this.signs[edge] ?? "")) edge++;
      return this.tidied([start, Math.min(edge + 1, this.length)]);
    }
    do edge--;
    while (this.isWordAt(edge) && this.isWordAt(edge - 1));
    return edge > start ? this.tidied([start, edge], false) : [start, end];
  }
}
