"""A member of a closed class. The text may signal it in any words, or in none."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, Self

from spacy_wrapup.model import limits
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import choices, find_name, loose
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots.base import Column, Slot, UnfitValue

# A column is a class if its members are used this often on average.
_LEAST_USES = 2
# Words that the texts state are better left open, as new ones can then be found: unless a class
# would reach this much more of the values, or they are very few and each is used often.
_CLEAR_GAIN, _VERY_FEW, _OFTEN = 0.1, 6, 5
# A member's own name is a keyword if this share of its texts have it.
_TELLING = 1 / 3


class ClosedSlot(Slot):
    kind = "closed"
    is_closed = True

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for words in (words for _, value in column.values for words in value.wordings):
            spellings[loose(words)][words.strip()] += 1
        texts = [(Locator(d.text), value) for d, value in column.sample if d.text]
        if not 0 < len(spellings) <= min(limits.VALUES_PER_CLASS, len(column.values) / _LEAST_USES):
            return None
        stated = sum(
            bool(locator.wordings(value.wordings, column.language)) for locator, value in texts
        )
        are_few = len(spellings) <= min(_VERY_FEW, len(column.values) / _OFTEN)
        # Good and Turing: the chance of a new member is the share of those that were seen once.
        known = 1 - sum(own.total() == 1 for own in spellings.values()) / len(column.values)
        if stated >= (known - _CLEAR_GAIN) * len(texts) and not are_few:
            return None
        members: dict[str, tuple[str, ...]] = {}
        for name, counts in spellings.items():
            [(member, _)] = counts.most_common(1)
            found = [
                bool(text.keyword(member, column.language))
                for text, v in texts
                if loose(v.value) == name
            ]
            members[member] = (member,) if found and sum(found) >= _TELLING * len(found) else ()
        return cls.of(column, values=members)

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        first, *others = map(self._member, value.wordings)
        return replace(value, value=first, alternatives=tuple(others))

    def _member(self, words: str) -> str:
        if member := find_name(words, self.values):
            return member
        raise UnfitValue(
            f"{words!r} is not a value of {self.label}. {choices(words, self.values)} "
            "If it is a new one, add it to the schema."
        )

    def how_learned(self) -> str:
        keywords = "its keywords and " if any(self.values.values()) else ""
        return f"chosen among {len(self.values)} categories, from {keywords}the words of the text"

    def _settings(self) -> dict[str, Any]:
        keywords = {value: list(words) for value, words in self.values.items()}
        return {"values": keywords if any(keywords.values()) else list(keywords)}
