"""The sheets of a workbook, as rows of the strings that a spreadsheet program shows."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.sheets import Row, Sheet
from spacy_wrapup.formats.tables.xlsx_markup import shown_rows
from spacy_wrapup.lang import Notation, notation
from spacy_wrapup.model.limits import WORKBOOK_UNPACKED_BYTES
from spacy_wrapup.model.slots.amounts import unambiguous

_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


def read_xlsx(
    path: Path, types: Iterable[str], notify: Callable[[str], None], language: str = ""
) -> Iterator[Sheet]:
    """Hidden sheets are left out, but for ours: without one, its records would seem deleted."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            if sum(part.file_size for part in archive.infolist()) > WORKBOOK_UNPACKED_BYTES:
                limit = f"the limit of {WORKBOOK_UNPACKED_BYTES:,} bytes"
                raise WrapupError(f"{path}: unpacked, the workbook passes {limit}. Use JSON Lines.")
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            ours = [sheets.DOCUMENTS_SHEET, *map(sheets.sheet_name, types)]
            for about in book.sheets_metadata:
                place = f"{path}, sheet {about.name}"
                is_ours = about.name in ours and ours[0] in book.sheet_names
                if about.visible != SheetVisibleEnum.Visible and not is_ours:
                    notify(f"{place}: the sheet is hidden, so it was not read.")
                else:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                    yield Sheet(about.name, place, _rows(sheet, archive, notation(language)))
        except WrapupError:
            raise
        except (CalamineError, *_ZIP_ERRORS, LookupError, SyntaxError, ValueError) as error:
            if "Cell limit" in str(error):
                raise WrapupError(f"{place}: delete the cells far from the table.") from None
            raise WrapupError(
                f"{path}: this is not a whole .xlsx workbook, or it has a password. "
                "Save it again from your spreadsheet program."
            ) from None


def _rows(sheet: CalamineSheet, archive: ZipFile, notation: Notation) -> list[Row]:
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = {row.number - 1: row for row in shown_rows(archive, sheet.name, values)}
    for index, row in rows.items():
        for column, value in enumerate(values[index] if index < len(values) else ()):
            if isinstance(value, float):
                row.cells[column] = unambiguous(row.cells[column], notation)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top in rows and left < len(rows[top].cells):
            # A row with nothing of its own only makes the one above it taller.
            for row in filter(None, map(rows.get, range(top, min(bottom + 1, len(values))))):
                row.cells[left] = rows[top].cells[left]
                row.merged_with.update(dict.fromkeys(range(left + 1, right + 1), left))
    return list(rows.values())
