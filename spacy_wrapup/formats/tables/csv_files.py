"""CSV files, as rows of strings."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.tables.sheets import TITLE_ROWS, Cells, Row, Sheet
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits

# A spreadsheet would run such a cell. An apostrophe in front keeps it text, and reading takes
# that off again; so a cell that has its own apostrophes there needs one more.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_csv(path: Path, encoding: str | None, rate: Callable[[list[Row]], tuple]) -> Sheet:
    """The separator is the one that gives the best header, as `rate` judges the first rows."""
    text = decode(path.read_bytes(), path, encoding)
    before = csv.field_size_limit(limits.LINE_BYTES)
    rows: list[Row] = []
    try:
        separator = max(",;\t", key=lambda s: rate(list(islice(_rows(text, s), TITLE_ROWS))))
        rows.extend(_rows(text, separator, strict=True))
    except csv.Error as error:
        if "field limit" in str(error):
            check_length(limits.LINE_BYTES, f"{path}, row {len(rows) + 1}")
        raise _stray_quote(path, len(rows) + 1, str(error)) from None
    finally:
        csv.field_size_limit(before)
    # A program that quotes its headings leaves no stray quotes.
    if not text.startswith('"') and (row := _swallowing(rows, separator)):
        raise _stray_quote(path, row.number, "it takes in the rows after it")
    return Sheet(path.stem, str(path), rows)


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    # Not a StringIO, which would copy the text at four bytes a character.
    lines = (match[0] for match in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    for number, cells in enumerate(reader, 1):
        yield Row(number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells])


def _swallowing(rows: list[Row], separator: str) -> Row | None:
    """The first row of several lines, if each such row begins and ends with a whole row."""
    # In prose, a tab may begin a line, and a comma has a space or thousands after it.
    between = "(?<!^)\t" if separator == "\t" else rf"{separator}(?! |(?<=\d,)\d{{3}}\b)"
    width, first = max((len(row.cells) for row in rows[:TITLE_ROWS]), default=0), None
    for row in rows:
        if len(lines := _LINE.findall(separator.join(row.cells))) > 1:
            if not all(0 < len(re.findall(between, lines[i])) == width - 1 for i in (0, -1)):
                return None
            first = first or row
    return first


def _stray_quote(path: Path, row: int, detail: str) -> WrapupError:
    return WrapupError(
        f"{path}, row {row}: a quotation mark is out of place ({detail}). Put the whole cell in "
        'quotes and write each " inside it twice, or save the table as .xlsx.'
    )


def write_csv(path: Path, header: Mapping[str, str], rows: Iterable[Cells]) -> None:
    # Without a byte-order mark, Excel takes UTF-8 for the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in (map(cells.get, header) for cells in chain([header], rows))
        )
