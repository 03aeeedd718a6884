"""The lines of a page in the order of reading, which need not be the order of drawing."""

import re
from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median_low
from typing import NamedTuple

from spacy_wrapup.formats.documents.pdf.pieces import LINE_END_HYPHEN, Piece

# The number or bullet of an item, which a wide gap often sets off.
MARKER = re.compile(
    r"[^\w\s&§(“$£€¥]|\(?(?:\d{1,2}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\d{1,2}(?:\.\d\d?)+\.?"
)
# In line heights: a gap that parts two cells, and not the words of a justified line.
_CELL_GAP = 1.0
# Lines of prose have this many words, and most cells of a table have fewer.
_PROSE_WORDS = 4
# A longer run of lines beside another is a column of the page, and no cell of a table.
_CELL_LINES = 6
# A page has few columns, and each place that is tried costs a pass over its rows.
_GUTTERS_TRIED = 4
# In points: more than any indent.
_NARROWEST_COLUMN = 80
# In line heights: more white space than parts two paragraphs.
_APART = 1.5

Row = list[Piece]


class Line(NamedTuple):
    """A row of pieces as one, with a tab between cells."""

    piece: Piece
    # Where the widest line of its column starts and ends.
    margins: tuple[float, float]


def ordered_lines(pieces: list[Piece]) -> list[Line]:
    drawn = _whole_cells(pieces)
    lines: list[Line] = []
    for column in _columns(_rows(drawn), {piece: n for n, piece in enumerate(drawn)}):
        joined = list(map(_joined, column))
        left = min(piece.left for piece in joined)
        # A centred footer may reach further than a column that has no other beside it.
        right = max(piece.right for piece in joined if piece.left < left + _NARROWEST_COLUMN)
        lines += [Line(piece, (left, max(right, piece.right))) for piece in joined]
    return lines


def _whole_cells(pieces: list[Piece]) -> list[Piece]:
    """With the lines of a table's cell as one piece, or the cells beside it would cut into it."""
    stacks: list[list[Piece]] = []
    for piece in pieces:
        if stacks and _is_under(stacks[-1][-1], piece):
            stacks[-1].append(piece)
        else:
            stacks.append([piece])
    whole = []
    for n, stack in enumerate(stacks):
        if 1 < len(stack) <= _CELL_LINES:
            cell = _spanning(stack, "\n".join(piece.text for piece in stack))
            beside = [
                other
                for other in stacks[max(n - 1, 0) : n] + stacks[n + 1 : n + 2]
                if all(piece.left > cell.right or piece.right < cell.left for piece in other)
                and cell.is_level_with(_spanning(other, ""))
                and not MARKER.fullmatch(other[0].text)
                and not (_is_prose(stack) and _is_prose(other))
            ]
            # Stacks of one length may be whole columns of a table, or a form's labels and entries.
            is_wrapped = any(len(other) != len(stack) for other in beside) or _runs_on(stack)
            if beside and is_wrapped and not any(":" in piece.text for piece in stack[1:]):
                stack = [cell]
        whole += stack
    return whole


def _is_under(upper: Piece, lower: Piece) -> bool:
    is_next = abs(lower.top - upper.bottom) < 0.4 * (upper.bottom - upper.top)
    return is_next and lower.left < upper.right and upper.left < lower.right


def _rows(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=attrgetter("top")):
        if rows and piece.top < rows[-1][0].bottom and piece.is_level_with(rows[-1][0]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=attrgetter("left")) if len(row) > 1 else row for row in rows]


def _columns(rows: list[Row], drawn: dict[Piece, int]) -> list[list[Row]]:
    """The rows as one block, or as those above a gutter, to its left, to its right and below it."""
    if not rows:
        return []
    edge = min(row[0].left for row in rows) + _NARROWEST_COLUMN
    starts = Counter(round(piece.left) for row in rows for piece in row if piece.left > edge)
    for gutter, _ in starts.most_common(_GUTTERS_TRIED):
        stop = 0
        for is_crossed, group in groupby(rows, lambda row: _crosses(row, gutter - 1)):  # noqa: B023
            run = list(group)
            start, stop = stop, stop + len(run)
            if is_crossed or len(run) < 2:
                continue
            # A heading above the columns, or a page number below them, belongs to neither.
            gaps = [upper[0].gap_to(lower[0]) for upper, lower in pairwise(run)]
            widest = max(median_low(gaps), 0) + _APART
            is_near = [gap < widest for gap in gaps]
            first, last = is_near.index(True), len(run) - is_near[::-1].index(True)
            run = run[first:last]
            left = [piece for row in run for piece in row if piece.left < gutter - 1]
            right = [piece for row in run for piece in row if piece.left >= gutter - 1]
            if _are_columns(left, right, drawn):
                parts = rows[: start + first], _rows(left), _rows(right), rows[start + last :]
                return [column for part in parts for column in _columns(part, drawn)]
    return [rows]


def _crosses(row: Row, place: float) -> bool:
    return any(piece.left < place < piece.right for piece in row)


def _are_columns(left: list[Piece], right: list[Piece], drawn: dict[Piece, int]) -> bool:
    """Whether the sides are read one after the other, and not row by row as a table's are."""
    sides = [
        [piece for piece in side if not MARKER.fullmatch(piece.text)] for side in (left, right)
    ]
    if len(sides[0]) < 2 or not sides[1]:
        return False
    words = list(map(_words_a_line, sides))
    if min(words) >= _PROSE_WORDS and all(map(_runs_on, sides)):
        return True
    first, second = sorted(sorted(map(drawn.__getitem__, side)) for side in sides)
    is_labels = 2 * sum(piece.text.endswith(":") for piece in left) > len(left)
    is_paired = len(left) == len(right) and all(map(Piece.is_level_with, left, right))
    is_apart = first[-1] < second[0] and not is_labels
    if words[0] >= _PROSE_WORDS and _runs_on(sides[0]):
        return is_apart
    return is_apart and not is_paired and min(words) > 2


def _words_a_line(lines: list[Piece]) -> float:
    return sum(piece.text.count(" ") + 1 for piece in lines) / len(lines)


def _is_prose(stack: list[Piece]) -> bool:
    return len(stack) > 2 and _words_a_line(stack) >= _PROSE_WORDS


def _runs_on(lines: list[Piece]) -> bool:
    """Whether a good part of the lines begin in the middle of a sentence."""
    inside = sum(b.text[0].islower() and b.top > a.top for a, b in pairwise(lines))
    return 4 * inside >= len(lines) and not all(piece.text.islower() for piece in lines)


def _joined(row: Row) -> Piece:
    if len(row) == 1:
        return row[0]
    text = row[0].text
    for before, piece in pairwise(row):
        is_item = before is row[0] and len(row) == 2 and MARKER.fullmatch(before.text)
        is_near = piece.left - before.right < _CELL_GAP * min(piece.height, before.height)
        text += (" " if is_item or is_near else "\t") + piece.text
    return _spanning(row, text.replace(LINE_END_HYPHEN + "\t", "-\t"))


def _spanning(pieces: list[Piece], text: str) -> Piece:
    _, lefts, tops, rights, bottoms = zip(*pieces, strict=True)
    return Piece(text, min(lefts), min(tops), max(rights), max(bottoms))
