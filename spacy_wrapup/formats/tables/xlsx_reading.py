"""The sheets of a workbook, as rows of the strings that a spreadsheet program shows."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.number_formats import shown
from spacy_wrapup.formats.tables.sheets import Row, Sheet
from spacy_wrapup.formats.tables.xlsx_markup import Markup, read_markup
from spacy_wrapup.model.limits import WORKBOOK_UNPACKED_BYTES

_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, OSError)
# calamine holds a sheet's whole rectangle, empty cells too, at about this cost for each.
_CELL_BYTES = 40


def read_xlsx(path: Path, types: Iterable[str], notify: Callable[[str], None]) -> Iterator[Sheet]:
    """Hidden sheets are left out, but for ours: without one, its records would seem deleted."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            _check_size(sum(part.file_size for part in archive.infolist()), path)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            ours = [sheets.DOCUMENTS_SHEET, *map(sheets.sheet_name, types)]
            for about in book.sheets_metadata:
                place = f"{path}, sheet {about.name}"
                is_ours = about.name in ours and ours[0] in book.sheet_names
                if about.visible != SheetVisibleEnum.Visible and not is_ours:
                    notify(f"{place}: the sheet is hidden, so it was not read.")
                    continue
                markup = read_markup(archive, about.name)
                _check_size(markup.height * markup.width * _CELL_BYTES, place)
                if markup.height:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                    yield Sheet(about.name, place, _joined(_rows(sheet, markup)))
        except WrapupError:
            raise
        except (CalamineError, *_ZIP_ERRORS, LookupError, SyntaxError, ValueError):
            raise WrapupError(
                f"{path}: this is not a whole .xlsx workbook, or it has a password. "
                "Save it again from your spreadsheet program."
            ) from None


def _check_size(size: int, place: object) -> None:
    if size > WORKBOOK_UNPACKED_BYTES:
        raise WrapupError(
            f"{place}: unpacked, this passes the limit of {WORKBOOK_UNPACKED_BYTES:,} bytes. "
            "Delete any cells far from the table, or use JSON Lines."
        )


def _rows(sheet: CalamineSheet, markup: Markup) -> list[Row]:
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = {}
    for y in range(markup.height):
        values, faults = grid[y] if y < len(grid) else [], markup.faults.get(y, {})
        if values.count("") < len(values) or faults:
            cells = [shown(value, markup.formats.get((y, x), "")) for x, value in enumerate(values)]
            cells += [""] * (markup.width - len(cells))
            rows[y] = Row(y + 1, cells, faults, adds_up=y in markup.totals)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top in rows and left < markup.width:
            # A row with nothing of its own only makes the one above it taller.
            for row in filter(None, map(rows.get, range(top, min(bottom + 1, markup.height)))):
                row.cells[left] = rows[top].cells[left]
                row.merged_with.update(dict.fromkeys(range(left + 1, right + 1), left))
    return list(rows.values())


def _joined(rows: list[Row]) -> list[Row]:
    """The rows, with the pieces of each long cell together again in its first column."""
    header = next((row.cells for row in rows if sheets.DOCUMENT in row.cells), [])
    for x in reversed([x for x, name in enumerate(header) if x and name == sheets.CONTINUED]):
        header[x] = ""
        for row in rows:
            seam, words = len(row.cells[x - 1]), row.cells[x - 1] + row.cells[x]
            # Workbooks of release 0.1 may have been cut inside an escape.
            if cut := sheets.escape_across(words, seam):
                words = words[: cut.start()] + chr(int(cut[1], 16)) + words[cut.end() :]
            row.cells[x - 1 : x + 1] = words, ""
    return rows
