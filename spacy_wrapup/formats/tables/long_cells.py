"""Cells that are too long for a spreadsheet program go on in columns at the end of the row."""

import re

from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.model.names import loose

CONTINUED = "_continued"
_HEADING = re.compile(rf"{CONTINUED} (\d+) (.+)", re.DOTALL)
# What a cell holds, in Excel's units of UTF-16, less an apostrophe in front.
_CELL_UNITS = 32_766
# What XML cannot carry, what looks like its escape, and a cell of nothing but white space.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})|^\s(?=\s*\Z)")
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_REACH = len("_x000D_") - 1


def escaped(words: str) -> str:
    """As a workbook stores them."""
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", words)


def continued(column: str, words: str) -> dict[str, str]:
    """The words by their columns: this one, and as many more as it takes."""
    first, *rest = _pieces(words)
    return {column: first} | {f"{CONTINUED} {n} {column}": piece for n, piece in enumerate(rest, 2)}


def _pieces(words: str) -> list[str]:
    surely_fits = len(words) * (_REACH + 1) <= _CELL_UNITS
    if surely_fits or len(escaped(words).encode("utf-16-le", "replace")) <= 2 * _CELL_UNITS:
        return [words]
    return _pieces(words[: len(words) // 2]) + _pieces(words[len(words) // 2 :])


def join_pieces(header: list[str], rows: list[Row]) -> None:
    """Put each long cell together again in its first column."""
    columns = {loose(name): x for x, name in enumerate(header)}
    matches = ((_HEADING.fullmatch(name), x) for x, name in enumerate(header))
    for _, column, x in sorted((int(m[1]), m[2], x) for m, x in matches if m and m[2] in columns):
        for row in rows:
            row.cells[columns[column]] += row.cells[x]
    # Workbooks of release 0.1 go on in the next column, and may have been cut inside an escape.
    for x in reversed([x for x, name in enumerate(header) if x and name == CONTINUED]):
        for row in rows:
            seam, words = len(row.cells[x - 1]), row.cells[x - 1] + row.cells[x]
            if cut := _ESCAPE.search(words, max(seam - _REACH, 0), seam + _REACH):
                words = words[: cut.start()] + chr(int(cut[1], 16)) + words[cut.end() :]
            row.cells[x - 1] = words
