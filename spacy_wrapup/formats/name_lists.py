"""A user's own list of names: a text file with one a line, or a table."""

import re
from itertools import zip_longest
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.tables.cells import one_line, split_cell
from spacy_wrapup.formats.tables.csv_files import read_csv
from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.formats.tables.xlsx_reading import read_xlsx
from spacy_wrapup.lang import notation
from spacy_wrapup.model.folding import fold_name
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.slots.name import Entries

LIST_BYTES = 100_000_000
# Not an id, such as 1041 or S-17.
_WORDED = re.compile(r"\D+|.*\S\s+\S.*")
_ALTERNATIVES = ("alternative", "alias", "aka", "also known as", "other name", "other spelling")


def read_name_list(path: Path, slot: str) -> Entries:
    try:
        if path.stat().st_size > LIST_BYTES:
            raise WrapupError(f"{path} passes the limit of {LIST_BYTES:,} bytes. Shorten it.")
        rows = [cells for cells in _rows(path) if any(map(str.strip, cells))]
    except OSError as error:
        raise WrapupError(
            f"{path}: {error.strerror}. A list's path starts from the schema's folder."
        ) from None
    columns = list(zip_longest(*rows, fillvalue=""))
    others = [column for column in columns if loose(column[0]).startswith(_ALTERNATIVES)]
    names, is_headed = _column_of_names([own for own in columns if own not in others], slot)
    entries: Entries = {}
    for cell, *more in list(zip(names, *others, strict=False))[is_headed or bool(others) :]:
        for name, *spellings in split_cell(one_line(cell), many=False):
            spellings += [s for own in more for value in split_cell(own, many=True) for s in value]
            entries[name] = tuple(dict.fromkeys((*entries.get(name, ()), *spellings)))
    if not entries:
        raise WrapupError(
            f"{path} holds no names. Write one on each line, or head their column 'name'."
        )
    return entries


def _rows(path: Path) -> list[list[str]]:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        sheet = next(read_xlsx(path, (), lambda note: None), None)
    elif suffix in (".csv", ".tsv"):
        sheet = read_csv(path, None, _rate)
    elif suffix in (".txt", ""):
        return [[line] for line in decode(path.read_bytes(), path).splitlines()]
    else:
        raise WrapupError(f"{path}: a list is a .txt, .csv, .tsv or .xlsx file. Save it as one.")
    return [row.cells for row in sheet.rows] if sheet else []


def _rate(rows: list[Row]) -> tuple[bool, int]:
    """A separator must not cut a single column at the commas of its names."""
    first, *others = [row.cells for row in rows if row.cells] or [[]]
    is_cut = any(fold_name(cell.split("|")[0]) in notation().LEGAL_FORMS for cell in first[1:])
    return not is_cut and all(len(cells) <= len(first) for cells in others), len(first)


def _column_of_names(columns: list[tuple[str, ...]], slot: str) -> tuple[tuple[str, ...], bool]:
    """With whether its first cell is known to be a heading. One taken for a name does no harm."""
    own = re.escape(loose(slot))
    for heading in (f"{own}s?( names?)?", "names?", ".* name"):
        # Under "Supplier" may stand its number.
        for column in filter(_is_worded, columns):
            if re.fullmatch(heading, loose(column[0])):
                return column, True
    return next(filter(_is_worded, columns), columns[0] if columns else ()), False


def _is_worded(column: tuple[str, ...]) -> bool:
    return 2 * sum(bool(_WORDED.fullmatch(cell)) for cell in column[1:]) >= len(column) - 1
