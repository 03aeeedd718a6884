"""The words of a page with their places, in two calls for a word and none for a letter."""

import ctypes
import math
import re
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

# PDFium writes this for a hyphen at the end of a line, and for the line break after it.
LINE_END_HYPHEN = "\ufffe"
# In line heights: more than a space between words, and more than a stretched one.
_WIDE_GAP, _JUSTIFIED_GAP = 0.8, 3
# In points.
_SLACK = 0.3
_NO_BREAK_SPACE = 0xA0
_UNPRINTED = re.compile(r"[\x00-\x1f]")
# With plain addresses for arguments, a call takes a third of the time.
_write_box = ctypes.cast(
    pdfium.FPDFText_GetLooseCharBox,
    ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p),
)


class Piece(NamedTuple):
    """Words that stand side by side. Places are in points, and grow rightwards and downwards."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        """Of one line. A table's cell may hold several."""
        return (self.bottom - self.top) / (self.text.count("\n") + 1)

    def gap_to(self, other: "Piece") -> float:
        """The white space between two lines, in line heights."""
        return max(other.top - self.bottom, self.top - other.bottom) / (self.height or 1)

    def is_level_with(self, other: "Piece") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return 2 * overlap > min(self.bottom - self.top, other.bottom - other.top)


def read_pieces(page: Any) -> tuple[list[Piece], list[str]]:
    """A text page's pieces in the order of drawing, and the text that runs across them: stamps."""
    text = _characters(page)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_printed = np.concatenate([[False], (codes > 32) & (codes != _NO_BREAK_SPACE), [False]])
    goes_on = is_printed[:-1] & is_printed[1:]
    goes_on[1:] &= codes != ord(LINE_END_HYPHEN)
    starts = np.flatnonzero(is_printed[1:] & ~goes_on)
    ends = np.flatnonzero(is_printed[:-1] & ~goes_on)
    if not len(starts):
        return [], []
    angles = [pdfium.FPDFText_GetCharAngle(page.raw, n) for n in starts[::16].tolist()]
    turns = int(np.bincount(np.rint(np.array(angles) / (math.pi / 2)).astype(int) % 4).argmax())
    first, last = (_boxes(page, places, turns) for places in (starts, ends - 1))
    (lefts, tops), (rights, bottoms) = np.minimum(first, last).T[:2], np.maximum(first, last).T[2:]
    heights = bottoms - tops
    gaps = np.maximum(lefts[1:] - rights[:-1], lefts[:-1] - rights[1:])
    overlaps = np.minimum(bottoms[1:], bottoms[:-1]) - np.maximum(tops[1:], tops[:-1])
    is_level = 3 * overlaps >= np.minimum(heights[1:], heights[:-1])
    # The gaps of a justified line may be wide, but they are even.
    is_even = np.concatenate([[False], np.abs(np.diff(gaps)) < _SLACK, [False]])[: len(starts)]
    widest = np.where(is_even[:-1] | is_even[1:], _JUSTIFIED_GAP, _WIDE_GAP) * heights[:-1]
    opening = np.flatnonzero(np.append(True, ~is_level | (gaps > widest)))
    closing = np.append(opening[1:], len(starts)) - 1
    # The middle word is seldom a raised note or a large initial.
    middle = (opening + closing) // 2
    columns = (
        starts[opening],
        ends[closing],
        np.minimum.reduceat(lefts, opening),
        tops[middle],
        np.maximum.reduceat(rights, opening),
        bottoms[middle],
    )
    pieces, stamps = [], []
    for start, end, *box in zip(*(column.tolist() for column in columns), strict=True):
        words = _words(text[start:end])
        if math.cos(pdfium.FPDFText_GetCharAngle(page.raw, start) - turns * math.pi / 2) < 0.9:
            stamps.append(words)
        elif words:
            pieces.append(Piece(words, *box))
    return pieces, stamps


def _characters(page: Any) -> str:
    """One character for each of PDFium's, so that a place in the text is a place on the page."""
    text, count = page.get_text_range(), page.count_chars()
    if len(text) == count:
        return text
    codes = map(pdfium.FPDFText_GetUnicode, repeat(page.raw), range(count))
    return "".join(map(chr, codes)).replace("\x02", LINE_END_HYPHEN)


def _words(text: str) -> str:
    if not text.isprintable():
        # A character past U+FFFF comes in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = " ".join(_UNPRINTED.sub(" ", text).split())
    return " ".join(text.split()) if "  " in text else text


def _boxes(page: Any, places: np.ndarray, turns: int) -> np.ndarray:
    """Left, top, right and bottom of each character, with the page turned to be read."""
    boxes: np.ndarray = np.zeros((len(places), 4), np.float32)
    handle = ctypes.cast(page.raw, ctypes.c_void_p).value
    addresses = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, boxes.strides[0])
    list(map(_write_box, repeat(handle), places.tolist(), addresses))
    boxes = np.where(np.isfinite(boxes), boxes, 0) * [1, -1, 1, -1]
    for _ in range(turns):
        boxes = boxes[:, [1, 2, 3, 0]] * [1, -1, 1, -1]
    return boxes
