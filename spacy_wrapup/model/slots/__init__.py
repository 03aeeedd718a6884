"""The kinds of slot. All that is particular to one is in its file."""

from spacy_wrapup.model.slots.base import Column, Slot, UnfitValue
from spacy_wrapup.model.slots.closed import ClosedSlot
from spacy_wrapup.model.slots.date import DateSlot
from spacy_wrapup.model.slots.name import NameSlot
from spacy_wrapup.model.slots.number import NumberSlot
from spacy_wrapup.model.slots.pointer import PointerSlot
from spacy_wrapup.model.slots.text import TextSlot

__all__ = [
    "ClosedSlot",
    "Column",
    "DateSlot",
    "NameSlot",
    "NumberSlot",
    "PointerSlot",
    "Slot",
    "TextSlot",
    "UnfitValue",
]

# In the order in which they are tried on a column. The last takes anything.
KINDS: tuple[type[Slot], ...] = (PointerSlot, DateSlot, NumberSlot, ClosedSlot, NameSlot, TextSlot)
# Those that a schema names with `kind`.
OPEN_KINDS = {kind.kind: kind for kind in reversed(KINDS) if kind.is_open}


def guess_slot(column: Column) -> Slot:
    return next(slot for kind in KINDS if (slot := kind.guess(column)))
