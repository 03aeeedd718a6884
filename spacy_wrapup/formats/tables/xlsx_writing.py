"""Writing rows as the sheets of a workbook."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.long_cells import escaped
from spacy_wrapup.formats.tables.sheets import Cell, Cells

_MOST_ROWS = 1_048_575
# In characters: wider columns would push the slots off the screen.
_WIDEST_COLUMN = 45


def write_xlsx(path: Path, tables: Iterable[tuple[str, dict[str, str], list[Cells]]]) -> None:
    """Write a sheet for each name, header and rows. A header has each column's heading."""
    book = openpyxl.Workbook(write_only=True)
    for name, header, rows in tables:
        if len(rows) > _MOST_ROWS:
            raise WrapupError(f"{len(rows):,} rows of {name} do not fit in a sheet. Write a .csv.")
        _write_sheet(book.create_sheet(name), header, rows)
    book.save(path)


def _write_sheet(sheet: Any, header: dict[str, str], rows: list[Cells]) -> None:
    headings = [_cell(sheet, heading) for heading in header.values()]
    for number, (name, heading) in enumerate(zip(header, headings, strict=True), 1):
        heading.font = Font(bold=True)
        column = sheet.column_dimensions[get_column_letter(number)]
        longest = max((len(str(row.get(name, ""))) for row in rows), default=0)
        # With room for the filter's button.
        column.width = min(max(len(name) + 4, longest + 2), _WIDEST_COLUMN)
        column.hidden = name.rpartition(" ")[2] in (sheets.ABOUT, sheets.DETAILS)
        # What the user types into new rows stays as typed.
        column.number_format = "@"
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    sheet.append(headings)
    for row in rows:
        sheet.append([_cell(sheet, row.get(name)) for name in header])


def _cell(sheet: Any, value: Cell) -> Any:
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, escaped(value))
    # Or openpyxl would store "=..." as a formula and "#N/A" as an error.
    cell.data_type = "s"
    if value[0] in "=+-@":
        cell.quotePrefix = True
    return cell
