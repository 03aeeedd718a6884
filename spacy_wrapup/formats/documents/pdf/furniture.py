"""What stands round the text of a page: running headers and footers, and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from spacy_wrapup.formats.documents.pdf.ordering import Line
from spacy_wrapup.formats.documents.pdf.pieces import Piece

# No header or footer has more lines than this.
_DEPTH = 4
# Facing pages may differ, so a running line need be on no more than this share of the pages.
_SHARE = 0.3
# In line heights: more than a paragraph's indent, and the further space that starts a paragraph.
_INDENT, PARAGRAPH_GAP = 5, 0.3
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[( ]*(?:page |[a-z]-)?(?:(\d{1,4})|[ivx]{1,4})(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*"
)


class PageParts(NamedTuple):
    header: list[str]
    body: list[Line]
    footer: list[str]


def without_furniture(pages: list[list[Line]], spacing: float) -> Iterator[PageParts]:
    """A running line is kept where it first stands, as a letterhead may be all that has a name."""
    counts = Counter(
        form
        for number, lines in enumerate(pages)
        for form in {f for line in lines[:_DEPTH] + lines[-_DEPTH:] for f in _forms(line, number)}
    )
    running = {form for form, count in counts.items() if count >= max(2, _SHARE * len(pages))}
    seen: set[tuple[str, int]] = set()
    for number, lines in enumerate(pages):
        edges = []
        # From the top downwards, and then from the bottom upwards.
        for _ in range(2):
            depth, kept = 0, []
            for n, line in enumerate(lines[:_DEPTH], 1):
                if not (running & _forms(line, number) or _is_page_number(line, len(pages))):
                    break
                if n == len(lines) or _stands_apart(line.piece, lines[n].piece, spacing):
                    depth = n
            for line in lines[:depth]:
                forms = _forms(line, number)
                if not (forms & seen or _is_page_number(line, len(pages))):
                    kept.append(line.piece.text)
                seen |= forms
            edges.append(kept)
            lines = lines[depth:][::-1]
        yield PageParts(edges[0], lines, edges[1][::-1])


def _forms(line: Line, page: int) -> set[tuple[str, int]]:
    """What a running line keeps from page to page: all, or all but the number of the page."""
    text = line.piece.text
    if text[0].islower() and text.endswith("."):
        return set()  # Two paragraphs may end alike.
    return {(text, 0)} | {
        (f"{text[: found.start()]}\0{text[found.end() :]}", int(found[0]) - page)
        for found in _NUMBER.finditer(text)
        if _may_count_pages(text, found, page)
    }


def _may_count_pages(text: str, number: re.Match[str], page: int) -> bool:
    """Invoices may be numbered one after another too, but seldom from 1."""
    return int(number[0]) <= page + 1 or bool(_PAGE_NUMBER.fullmatch(text))


def _is_page_number(line: Line, pages: int) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.piece.text)
    return bool(found and int(found[1] or 0) <= pages)


def _stands_apart(edge: Piece, inner: Piece, spacing: float) -> bool:
    if inner.top < edge.top and inner.text.endswith((":", "?")) and edge.gap_to(inner) < 2:
        return False  # A form's last answer may look like a page number.
    is_indented = edge.left > inner.left + _INDENT * edge.height
    return is_indented or edge.gap_to(inner) > spacing + PARAGRAPH_GAP
