"""Join the lines of pages into paragraphs, in which only the author's line breaks are left."""

import re
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median

from spacy_wrapup import lang
from spacy_wrapup.formats.documents.pdf.furniture import PARAGRAPH_GAP, PageParts, without_furniture
from spacy_wrapup.formats.documents.pdf.ordering import MARKER, Line
from spacy_wrapup.formats.documents.pdf.pieces import LINE_END_HYPHEN
from spacy_wrapup.text.layout import is_field, is_finished

_WRAP, _LINE, _PARAGRAPH = " ", "\n", "\n\n"
# In line heights: the most white space between the lines of a paragraph.
_DOUBLE_SPACING = 1.6
# A heading's letters are at least this much taller than those of the text.
_LARGER = 1.15
# Lines that were wrapped by counting letters end anywhere past this share of the width.
_RAGGED = 0.85
# A shorter line is the longest of a list or an address, and was ended on purpose.
_SHORTEST_WRAPPED = 20
_SHORTEST_FULL = 45
_HYPHENS = ("-", "\u2010", "\xad", LINE_END_HYPHEN)
_ADDRESS_OR_LABEL = re.compile(r"[@:]|\w\.\w")
_LAST_WORD, _FIRST_WORD = re.compile(r"(\w+).$"), re.compile(r"\w+")


def flow(printed: list[list[Line]], stamps: list[list[str]]) -> tuple[str, tuple[int, ...]]:
    """The text, and where each page begins in it."""
    spacing = _usual_spacing(printed)
    pages = _with_notes_aside(list(without_furniture(printed, spacing)), spacing)
    words = _Words("\n".join(line.piece.text for page in pages for line in page.body))
    openers = iter([page.body[0] for page in pages if page.body][1:])
    texts: list[str] = []
    waiting: list[str] = []
    is_open = False
    for (header, body, footer), stamped in zip(pages, stamps, strict=True):
        lines = []
        for n, line in enumerate(body, 1):
            below = body[n] if n < len(body) else next(openers, None)
            gap = _between(line, below, spacing, n == len(body)) if below else _PARAGRAPH
            lines.append(words.ended(line.piece.text, gap, below.piece.text if below else ""))
        # Headers and footers wait for the end of a paragraph, so that they cut no sentence.
        ends = [n for n, line in enumerate(lines, 1) if line.endswith(_LINE)]
        if not is_open:
            ends.insert(0, 0)
        waiting, footer = waiting + header, footer + stamped
        if ends:
            lines[ends[-1] : ends[-1]] = (words.ended(text, _PARAGRAPH) for text in footer)
            lines[ends[0] : ends[0]] = (words.ended(text, _PARAGRAPH) for text in waiting)
        waiting = [] if ends else waiting + footer
        is_open = not lines[-1].endswith(_LINE) if lines else is_open
        texts.append("".join(lines))
    text = "".join(texts).rstrip()
    return text, tuple(min(n, len(text)) for n in accumulate(map(len, texts[:-1]), initial=0))


def _usual_spacing(pages: list[list[Line]]) -> float:
    """The white space between the lines of a paragraph, in line heights."""
    gaps = [
        above.gap_to(below)
        for page in pages
        for (above, _), (below, _) in pairwise(page)
        if below.text[0].islower() and below.top > above.top
    ]
    return min(median(gaps), _DOUBLE_SPACING) if gaps else PARAGRAPH_GAP


def _with_notes_aside(pages: list[PageParts], spacing: float) -> list[PageParts]:
    """A footnote or a header that stands once is told by the sentence that runs on past it."""
    pages = list(pages)
    for n in range(len(pages) - 1):
        above, below = pages[n], pages[n + 1]
        if not (above.body and below.body):
            continue
        stop = len(above.body) - _set_off(above.body[::-1], spacing)
        starts = (0, _set_off(below.body, spacing))
        start = next((start for start in starts if below.body[start].piece.text[0].islower()), 0)
        end = next((end for end in (len(above.body), stop) if _is_cut(above.body[end - 1])), 0)
        if end:
            notes = [line.piece.text for line in above.body[end:]]
            heads = [line.piece.text for line in below.body[:start]]
            pages[n] = PageParts(above.header, above.body[:end], notes + above.footer)
            pages[n + 1] = PageParts(below.header + heads, below.body[start:], below.footer)
    return pages


def _set_off(lines: list[Line], spacing: float) -> int:
    """How many lines at this edge of a page stand well apart from the rest: three at most."""
    for count, ((one, _), (other, _)) in enumerate(pairwise(lines[:4]), 1):
        if other.gap_to(one) > spacing + 2 * PARAGRAPH_GAP:
            return count
    return 0


def _is_cut(line: Line) -> bool:
    """Whether this is prose that stops in the middle of a sentence."""
    (piece, (left, right)), words = line, line.piece.text.split(" ")
    if is_finished(piece.text) or "\t" in piece.text or sum(map(str.islower, words)) < 2:
        return False
    is_long = len(piece.text) >= _SHORTEST_FULL and words[-1].islower()
    return is_long or _needs_more(piece.text) or piece.right - left > _RAGGED * (right - left)


def _needs_more(text: str) -> bool:
    return text.rpartition(" ")[2] in lang.notation().LINKING_WORDS and ";" not in text[-5:]


def _between(line: Line, following: Line, spacing: float, is_turn: bool) -> str:
    """The white space that stands for the break between two lines."""
    (above, (left, right)), below = line, following.piece
    height, first = above.height, below.text.partition(" ")[0]
    is_turn = is_turn or below.top < above.top
    is_lower, finished = _goes_on(first), is_finished(above.text)
    reach = above.right - left + (len(first) + 1) * (below.right - below.left) / len(below.text)
    filled, gap = reach / (right - left or 1), 0 if is_turn else above.gap_to(below)
    is_marked = MARKER.fullmatch(first)
    if is_marked and (finished or len(first) == 1 or ";" in above.text[-5:]):
        return _PARAGRAPH if gap > spacing + PARAGRAPH_GAP else _LINE
    # The words outweigh a change of spacing, and the blanks of a form that look like cells.
    is_full = filled > 1 and gap < _DOUBLE_SPACING
    if _needs_more(above.text):
        runs_on = is_lower or is_turn or is_full
    else:
        runs_on = is_lower and is_full and _is_cut(line)
    if runs_on and not is_marked and not ("\t" in above.text and "\t" in below.text):
        return _WRAP
    if gap > spacing + PARAGRAPH_GAP:
        return _PARAGRAPH
    if "\t" in above.text + below.text and not _is_one_cell(line, following):
        return _LINE
    if not is_lower and not 1 / _LARGER < below.height / (height or 1) < _LARGER:
        return _PARAGRAPH
    if is_field(below.text) and (finished or is_field(above.text) or filled < 1):
        return _LINE
    if is_lower or above.text.endswith(_HYPHENS):
        is_long = filled > _RAGGED or (len(above.text) >= _SHORTEST_WRAPPED and filled > 1 / 2)
        return _WRAP if is_long or (not finished and (is_turn or filled > 1 / 2)) else _LINE
    if finished and not _is_shortened(above.text):
        indent = below.left - following.margins[0] - (above.left - left)
        is_wrapped = is_full and len(above.text) >= _SHORTEST_WRAPPED and indent < height
        return _WRAP if is_wrapped and not is_turn else _PARAGRAPH
    # In a narrow column, only the words themselves tell a full line from the longest of a list.
    is_prose = len(above.text) >= _SHORTEST_FULL or sum(map(str.islower, above.text.split())) > 1
    if is_prose and filled > _RAGGED:
        return _WRAP
    return _PARAGRAPH if is_turn else _LINE


def _goes_on(word: str) -> bool:
    """Whether this word is from inside a sentence. An e-mail address or a label may not be."""
    return word == "&" or (word[0].islower() and not _ADDRESS_OR_LABEL.search(word))


def _is_one_cell(line: Line, following: Line) -> bool:
    """Whether the second line carries on the first one's last cell, as under a hanging label."""
    above, below = line.piece, following.piece
    is_hanging = below.text[0].islower() or below.left > above.left + above.height
    return above.text.count("\t") == 1 and "\t" not in below.text and is_hanging


def _is_shortened(text: str) -> bool:
    """Whether the full stop is that of an initial or a title, and so inside a name."""
    last = text.rpartition(" ")[2]
    return len(last) <= 4 and last.istitle() and last.endswith(".")


class _Words:
    """The document's own spelling, which tells a word's hyphen from a typesetter's."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def whole(self) -> set[str]:
        """The words, with their hyphens, but for those that the end of a line cuts."""
        text = re.sub(rf"[{''.join(_HYPHENS)}]\n\w*", "\0", self.text.lower())
        return {word.strip(".,;:!?()\"'“”‘’") for word in set(text.split())}

    def ended(self, line: str, gap: str, following: str = "") -> str:
        """The line with the white space after it. A table's cell may hold several lines."""
        *inner, last = line.split("\n")
        cut = [self.ended(a, _WRAP, b) for a, b in pairwise([*inner, last])]
        if gap == _WRAP and last.endswith(_HYPHENS) and (head := _LAST_WORD.search(last[-50:])):
            tail = _FIRST_WORD.match(following)
            is_own = last[-1] != "\xad" and (not tail or self._is_compound(head[1], tail[0]))
            last, gap = last[:-1], "-" if is_own else ""
        return "".join([*cut, last, gap]).replace(LINE_END_HYPHEN, "-").replace("\xad", "")

    def _is_compound(self, head: str, tail: str) -> bool:
        if not (head + tail).isalpha() or (tail[0].isupper() and not head.isupper()):
            return True
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self.whole or head + tail in self.whole:
            return f"{head}-{tail}" in self.whole
        return len(head) == 1 or (len(tail) > 3 and tail in self.whole)
