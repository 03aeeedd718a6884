"""Writing rows as the sheets of a workbook."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.sheets import Cell

_MOST_ROWS = 1_048_575
# Half of what a cell holds, as Excel counts some characters twice.
_CELL_CHARACTERS = 16_000
# In characters: wider columns would push the slots off the screen.
_WIDEST_COLUMN = 45
# What XML cannot carry, what looks like its escape, and a cell of nothing but white space.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})|^\s(?=\s*\Z)")


def write_xlsx(path: Path, tables: Iterable[tuple[str, Sequence[str], list[list[Cell]]]]) -> None:
    """Write a sheet for each name, header and rows."""
    book = openpyxl.Workbook(write_only=True)
    for name, header, rows in tables:
        if len(rows) > _MOST_ROWS:
            raise WrapupError(f"{len(rows):,} rows of {name} do not fit in a sheet. Write a .csv.")
        _write_sheet(book.create_sheet(name), header, rows)
    book.save(path)


def _write_sheet(sheet: Any, header: Sequence[str], rows: list[list[Cell]]) -> None:
    headings, columns = [], []
    for index, name in enumerate(header):
        cells = [_pieces(row[index]) for row in rows]
        longest = max((len(str(pieces[0] or "")) for pieces in cells), default=0)
        for piece in range(max(map(len, cells), default=1)):
            columns.append([pieces[piece] if piece < len(pieces) else None for pieces in cells])
            headings.append(_cell(sheet, sheets.CONTINUED if piece else _pieces(name)[0]))
            headings[-1].font = Font(bold=True)
            column = sheet.column_dimensions[get_column_letter(len(headings))]
            # With room for the filter's button.
            column.width = min(max(len(name) + 4, longest + 2), _WIDEST_COLUMN)
            column.hidden = name in (sheets.ABOUT, sheets.DETAILS)
            # What the user types into new rows stays as typed.
            column.number_format = "@"
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(headings))}{len(rows) + 1}"
    sheet.append(headings)
    for row in zip(*columns, strict=True):
        sheet.append([_cell(sheet, value) for value in row])


def _pieces(cell: Cell) -> list[Cell]:
    """The cell with its escapes, in as many pieces as it takes."""
    if not isinstance(cell, str):
        return [cell]
    escaped = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell)
    if len(escaped) <= _CELL_CHARACTERS:
        return [escaped]
    across = sheets.escape_across(cell, len(cell) // 2)
    seam = across.start() if across else len(cell) // 2
    return _pieces(cell[:seam]) + _pieces(cell[seam:])


def _cell(sheet: Any, value: Cell) -> Any:
    if value is None or value == "":
        return None
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        # Or openpyxl would store "=..." as a formula and "#N/A" as an error.
        cell.data_type = "s"
        if value[0] in "=+-@":
            cell.quotePrefix = True
    return cell
