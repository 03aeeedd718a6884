"""CSV files, as rows of strings."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.tables.sheets import TITLE_ROWS, Cell, Row, Sheet
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits

# A spreadsheet would run such a cell. An apostrophe in front keeps it text, and reading takes
# that off again; so a cell that has its own apostrophes there needs one more.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_csv(path: Path, encoding: str | None, rate: Callable[[list[Row]], tuple]) -> Sheet:
    """The separator is the one that gives the best header, as `rate` judges the first rows."""
    text = decode(path.read_bytes(), path, encoding)
    rows: list[Row] = []
    with _long_fields():
        separator = max(",;\t", key=lambda s: rate(list(islice(_rows(text, s), TITLE_ROWS))))
        try:
            rows.extend(_rows(text, separator, strict=True))
        except csv.Error as error:
            place = f"{path}, row {len(rows) + 1}"
            if "field limit" in str(error):
                check_length(limits.LINE_BYTES, place)
            raise WrapupError(
                f"{place}: a quotation mark is out of place ({error}). Put the whole cell in "
                'quotes, and write each " inside it twice.'
            ) from None
    return Sheet(path.stem, str(path), rows)


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    # Not a StringIO, which would copy the text at four bytes a character.
    lines = (match[0] for match in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells])
    except csv.Error:
        if strict:
            raise


@contextmanager
def _long_fields() -> Iterator[None]:
    before = csv.field_size_limit(limits.LINE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    # Without a byte-order mark, Excel takes UTF-8 for the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in chain([header], rows)
        )
