"""What CSV files and workbooks have in common, and the names of our own columns."""

import re
from typing import NamedTuple

from spacy_wrapup.model.slots import Slot

Cell = str | float | None

# The header is looked for in this many rows.
TITLE_ROWS = 30

DOCUMENTS_SHEET = "_documents"
DOCUMENT = "_document"
REVIEWED = "_reviewed"
TEXT = "_text"
DATE = "_date"
ID = "_id"
TYPE = "_type"
MARKS = "_marks"
# JSON with what the cells do not show: of the document, and of the record.
ABOUT = "_about"
DETAILS = "_details"


class Row(NamedTuple):
    number: int
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    # The file, and the sheet if it is a workbook's.
    place: str
    rows: list[Row]


def normal_column(slot: Slot) -> str | None:
    """The column for the normal forms of a slot's values, if it has such."""
    return f"_normal {slot.name}" if slot.has_normal_form else None


def sheet_name(record_type: str) -> str:
    """The nearest name that Excel allows."""
    return re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", record_type)[:31].strip() or "records"
