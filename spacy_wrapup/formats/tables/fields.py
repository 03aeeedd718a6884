"""What tables, frames and databases show of a value, each thing in a column of its own."""

from collections.abc import Iterable
from typing import Any

from spacy_wrapup.formats.tables.cells import SHOWN_MARKS, one_line
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import Slot

# The fields that are true or false.
FLAGS = (*SHOWN_MARKS, "unlisted")


def column_of(field: str, slot: Slot) -> str:
    return slot.name if field == "value" else f"_{field} {slot.name}"


def slot_columns(slots: Iterable[Slot]) -> list[tuple[str, Slot, str]]:
    """Each column's name, slot and field. Values and their normal forms come first."""
    first, rest = [], []
    for slot in slots:
        first += [(slot, "value"), *[(slot, "normal")] * slot.has_normal_form]
        own = ("words", "unlisted") if slot.is_open else ()
        rest += [(slot, field) for field in (*SHOWN_MARKS, *own, "page", "evidence")]
    return [(column_of(field, slot), slot, field) for slot, field in first + rest]


def field_of(value: Value, field: str, text: str) -> Any:
    match field:
        case "value":
            return value.cell
        case "words":
            return value.value
        case "evidence":
            return " … ".join(one_line(text[a:b]) for a, b in value.evidence if text) or None
    return getattr(value, field)
