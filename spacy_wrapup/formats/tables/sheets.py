"""What CSV files and workbooks have in common, and the names of our own columns."""

import datetime
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_wrapup.model.table_layout import TableLayout

Cell = str | float | datetime.date | None
# A row to write. Headings are in their loose form, as types may spell a shared slot differently.
Cells = dict[str, Cell]

# The header is looked for in this many rows: more than any title or export details take.
TITLE_ROWS = 30

DOCUMENTS_SHEET = "_documents"
DOCUMENT = "_document"
REVIEWED = "_reviewed"
TEXT = "_text"
DATE = "_date"
ID = "_id"
TYPE = "_type"
MARKS = "_marks"
CERTAINTY = "_certainty"
CONFIDENCE = "_confidence"
# JSON with what the cells do not show: of the document, and of the record.
ABOUT = "_about"
DETAILS = "_details"
# Only our output has these.
OUTPUT_COLUMNS = (CERTAINTY, CONFIDENCE, ABOUT, DETAILS)

_LONGEST_SHEET_NAME = 31


@dataclass(slots=True)
class Row:
    number: int
    cells: list[str]
    # The rest only a workbook can tell. By column, why its cell cannot be trusted, with a remedy.
    faults: dict[int, str] = field(default_factory=dict)
    # For each column that a merged cell reaches into, the column where that begins.
    merged_with: dict[int, int] = field(default_factory=dict)
    # Whether a formula in it adds up its own column.
    adds_up: bool = False


class Sheet(NamedTuple):
    name: str
    # The file, and the sheet if it is a workbook's.
    place: str
    rows: list[Row]


def own_headings(layout: TableLayout) -> dict[str, str]:
    """The user's headings for columns of ours."""
    headings = {DOCUMENT: layout.id, TEXT: layout.text, DATE: layout.date}
    return {ours: theirs for ours, theirs in headings.items() if theirs}


def sheet_name(record_type: str) -> str:
    """The nearest name that Excel allows."""
    name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", record_type)
    return name[:_LONGEST_SHEET_NAME].strip() or "records"
