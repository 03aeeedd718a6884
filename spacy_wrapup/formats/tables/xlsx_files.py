"""Excel workbooks, as rows of strings."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.sheets import Cell, Row, Sheet
from spacy_wrapup.formats.validation import as_words
from spacy_wrapup.model import limits

_MOST_ROWS = 1_048_575
# Half of what a cell holds, as Excel counts some characters twice. The rest of a longer string
# goes into further columns with this heading.
_CELL_CHARACTERS = 16_000
_CONTINUED = "_continued"
# XML cannot carry these, so Excel writes them as _x000D_.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_FORMAT_LITERALS = re.compile(r'\[.*?\]|".*?"|\\.')
# A cell with a formula and no result. A result that is an empty string has the type "str".
_UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_xlsx(path: Path) -> list[Sheet]:
    with path.open("rb") as file, warnings.catch_warnings():
        # They are about features that openpyxl would not save again, and we only read.
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked <= limits.WORKBOOK_UNPACKED_BYTES:
                _check_formulas(zipfile.ZipFile(file), path)
                with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                    return [
                        Sheet(sheet.title, f"{path}, sheet {sheet.title}", _rows(sheet))
                        for sheet in book.worksheets
                    ]
        except WrapupError:
            raise
        except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, OSError):
            raise WrapupError(
                f"{path}: this is not a whole .xlsx workbook, or it has a password. "
                "Save it again from your spreadsheet program."
            ) from None
    raise WrapupError(
        f"{path}: unpacked, the workbook passes the limit of {limits.WORKBOOK_UNPACKED_BYTES:,} "
        "bytes. Use JSON Lines."
    )


def _check_formulas(archive: zipfile.ZipFile, path: Path) -> None:
    """Scripts write formulas without computing them, and openpyxl would read those as empty."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (cell := _UNCOMPUTED.search(archive.read(name))):
            raise WrapupError(
                f"{path}, {Path(name).stem}, cell {cell[1].decode()}: the formula has no saved "
                "result. Open the workbook in a spreadsheet program, and save it."
            )


def _rows(sheet: Any) -> list[Row]:
    # Some programs state a wrong size, and rows beyond it would be lost.
    sheet.reset_dimensions()
    rows = []
    continued: list[int] = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        shown = [_shown(cell) for cell in cells]
        if _CONTINUED in shown and sheets.DOCUMENT in shown and not continued:
            continued = [i for i, name in enumerate(shown) if i and name == _CONTINUED]
        else:
            for index in reversed(continued):
                shown[index - 1 : index + 1] = ["".join(shown[index - 1 : index + 1])]
                shown.insert(index, "")
        if any(shown):
            unescaped = [_ESCAPED.sub(lambda match: chr(int(match[1], 16)), s) for s in shown]
            rows.append(Row(number, unescaped))
    return rows


def _shown(cell: Any) -> str:
    """The cell as its user sees it, but with dates in ISO form and numbers in full."""
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    style = _FORMAT_LITERALS.sub("", cell.number_format or "").lower()
    if isinstance(value, datetime.date):
        day = value.isoformat()[:10]
        return day if "d" in style or "y" not in style else day[:7] if "m" in style else day[:4]
    if isinstance(value, int | float) and "%" in style:
        return f"{value * 100:.12g}%"
    if isinstance(value, int) and set(style) == {"0"}:
        return str(value).zfill(len(style))
    return as_words(value) or str(value)


def write_xlsx(path: Path, tables: Iterable[tuple[str, Sequence[str], list[list[Cell]]]]) -> None:
    """Write a sheet for each name, header and rows."""
    book = openpyxl.Workbook(write_only=True)
    for name, header, rows in tables:
        if len(rows) > _MOST_ROWS:
            raise WrapupError(f"{len(rows):,} rows of {name} do not fit in a sheet. Write a .csv.")
        _write_sheet(book.create_sheet(name), header, rows)
    book.save(path)


def _write_sheet(sheet: Any, header: Sequence[str], rows: list[list[Cell]]) -> None:
    rows = [[_escaped(cell) for cell in row] for row in rows]
    longest = [max((len(str(row[i] or "")) for row in rows), default=0) for i in range(len(header))]
    pieces = [max(1, -(-length // _CELL_CHARACTERS)) for length in longest]
    headings = []
    for name, length, count in zip(header, longest, pieces, strict=True):
        for piece in range(count):
            headings.append(_cell(sheet, _CONTINUED if piece else _escaped(name)))
            headings[-1].font = Font(bold=True)
            column = sheet.column_dimensions[get_column_letter(len(headings))]
            column.width = min(max(len(name) + 4, length + 2), 45)
            column.hidden = name in (sheets.ABOUT, sheets.DETAILS)
            # What the user types into new rows stays as typed.
            column.number_format = "@"
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(headings))}{len(rows) + 1}"
    sheet.append(headings)
    for row in rows:
        sheet.append([_cell(sheet, piece) for piece in _pieces(row, pieces)])


def _escaped(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell)
    return cell


def _pieces(row: list[Cell], counts: list[int]) -> Iterator[Cell]:
    for cell, count in zip(row, counts, strict=True):
        if count == 1:
            yield cell
        else:
            for start in range(0, count * _CELL_CHARACTERS, _CELL_CHARACTERS):
                yield str(cell or "")[start : start + _CELL_CHARACTERS]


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
