"""The id of another record of the same document."""

from typing import Any, Self

from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots.base import Column, Slot


class PointerSlot(Slot):
    kind = "pointer"
    is_pointer = True

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        if not column.targets:
            return None
        return cls.of(column, to=column.targets)

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        return frozenset((words,))

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        return frozenset(value.wordings)

    def how_learned(self) -> str:
        return f"linked to one of the document's {' or '.join(self.to)} records"

    def _settings(self) -> dict[str, Any]:
        return {"to": self.to[0] if len(self.to) == 1 else list(self.to)}
