"""What dates and numbers share: words of the document that have a normal form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar, Self

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Place, Value
from spacy_wrapup.model.slots.base import Column, UnfitValue
from spacy_wrapup.model.slots.text import TextSlot

_FIGURES = re.compile(r"\d+(?:[.,/\s\uff0e\uff0c-]\d+)*")
# A column may hold some remarks, such as "undisclosed", and still be of this kind.
_MOST_REMARKS = 0.2


class NormalisedSlot(TextSlot):
    has_normal_form = True
    # A value that cannot be misread, for messages.
    example: ClassVar[str]

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        slot, sample, remarks = cls(column.record, column.name, column.many), column.sample, 0
        for _, value in sample:
            remarks += slot.normal(value.value) is None
            if remarks > _MOST_REMARKS * len(sample):
                return None
        return slot if sample else None

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        forms, normal = super().stated(words), self.normal(words, date)
        # A key that gives no unit, such as 1200000, is stated by "$1.2 million".
        return forms | {normal, normal.partition(" ")[0]} if normal else forms

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        normals = (value.normal, *(self.normal(words, date) for words in value.wordings))
        return super().accepted(value).union(filter(None, normals))

    def could_be_one(self, words: str, others: str, date: str | None = None) -> bool:
        ours, theirs = self.normal(words, date), self.normal(others, date)
        return ours == theirs if ours and theirs else super().could_be_one(words, others)

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        if value.start is None and _FIGURES.fullmatch(value.value) and value.value not in text:
            self.check_figures(value.value, date)
        return super().checked(value, text, date)

    def check_figures(self, words: str, date: str | None) -> None:
        """Refuse bare figures that no wording in the text could match."""
        # Ranges and fractions, such as 2016-17 and 1/2, have no normal form but are clear.
        if not {"-", "/"} & set(words) and self.normal(words, date) is None:
            raise UnfitValue(
                f"{words!r} is not clear as a {self.kind}. Write it like {self.example}."
            )

    def expressions(self, text: str) -> Iterator[list[Place]]:
        """Each place that has the shape of such a value: its possible extents, shortest first."""
        raise NotImplementedError

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        if self.kind not in locator.indexes:
            locator.indexes[self.kind] = self._index(locator.text, locator.date)
        by_form, forms = locator.indexes[self.kind], self.accepted(value, locator.date)
        whole = {place for form in forms for place in by_form.get(form, ())}
        return sorted(whole.union(self._literal_places(locator, value)))

    def _literal_places(self, locator: Locator, value: Value) -> list[Place]:
        return locator.wordings(value.wordings)

    def _index(self, text: str, date: str | None) -> dict[str, list[Place]]:
        by_form = defaultdict(list)
        for extents in self.expressions(text):
            shortest = {
                form: place
                for place in reversed(extents)
                for form in self.stated(text[slice(*place)], date)
            }
            for form, place in shortest.items():
                by_form[form].append(place)
        return by_form
