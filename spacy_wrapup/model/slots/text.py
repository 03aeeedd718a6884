"""Words of the document, as they stand."""

from dataclasses import replace
from typing import Any, Self

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Place, Value
from spacy_wrapup.model.slots.base import Column, Slot


class TextSlot(Slot):
    kind = "text"
    is_open = True

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        return cls(column.record, column.name, column.many)

    def places(self, locator: Locator, value: Value) -> list[Place]:
        given = self._given_place(locator.text, value, locator.date)
        return [given] if given else self._search(locator, value)

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        if value.start is None or not text or text[value.start : value.end] == value.value:
            return value
        is_there = self._given_place(text, replace(value, normal=None), date)
        return value if is_there else value.without_offsets()

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        return locator.wordings(value.wordings)

    def _given_place(self, text: str, value: Value, date: str | None) -> Place | None:
        """The value's own offsets, if the text there agrees with it."""
        start, end = value.start, value.end
        if start is None or end is None or not 0 <= start < end <= len(text):
            return None
        return (
            (start, end)
            if self.stated(text[start:end], date) & self.accepted(value, date)
            else None
        )

    def _settings(self) -> dict[str, Any]:
        return {} if type(self) is TextSlot else super()._settings()
