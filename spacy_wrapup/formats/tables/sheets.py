"""What CSV files and workbooks have in common, and the names of our own columns."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_wrapup.model.slots import Slot

Cell = str | float | None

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
# The rest of the column to its left, where that is too long for a workbook's cell.
CONTINUED = "_continued"
# Only our output has these.
OUTPUT_COLUMNS = (CERTAINTY, CONFIDENCE, ABOUT, DETAILS)

_LONGEST_SHEET_NAME = 31
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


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


def normal_column(slot: Slot) -> str | None:
    """The column for the normal forms of a slot's values, if it has such."""
    return f"_normal {slot.name}" if slot.has_normal_form else None


def sheet_name(record_type: str) -> str:
    """The nearest name that Excel allows."""
    name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", record_type)
    return name[:_LONGEST_SHEET_NAME].strip() or "records"


def escape_across(words: str, seam: int) -> re.Match[str] | None:
    """A workbook's escape, such as _x000D_, that a cut at `seam` would break."""
    reach = len("_x000D_") - 1
    return _ESCAPE.search(words, max(seam - reach, 0), seam + reach)
