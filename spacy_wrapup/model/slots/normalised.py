"""What dates and numbers share: words of the document that have a normal form."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from spacy_wrapup.lang.identifying import language_of
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Value
from spacy_wrapup.model.slots.base import Column, UnfitValue
from spacy_wrapup.model.slots.text import GoldValues, TextSlot

# A column's habit is one that this share of its values keeps. The rest are slips.
NEARLY_ALL = 0.9
# One case may be chance.
SOME = 2

_FIGURES = re.compile(r"\d+(?:[.,/\s\uff0e\uff0c-]\d+)*")
# A column may hold some remarks, such as "undisclosed", and still be of this kind.
_MOST_REMARKS = 0.2
# In a small column, even one remark is this share.
_FEWEST_REMARKS = 0.02
# No date or amount reaches further from any of its words, in characters.
_REACH = 100

_Item = TypeVar("_Item", bound=Hashable)


class Cell(NamedTuple):
    """A gold value, beside all the words in its document that have the shape of one."""

    document: Document
    value: Value
    wordings: tuple[str, ...]


def rewritten(values: GoldValues, change: Callable[[str], str]) -> GoldValues:
    return [(document, Value(change(value.cell))) for document, value in values]


def commonest(items: Iterable[_Item], share: float = 0.0) -> _Item | None:
    """The commonest, if it is at least this share of all. Of equals, the first."""
    counts = Counter(items)
    return next((item for item, n in counts.most_common(1) if n >= share * counts.total()), None)


class NormalisedSlot(TextSlot):
    """Its habits: `strict`, that it holds no remarks; `layouts`, unless it copies the text."""

    has_normal_form = True
    # A value that cannot be misread, for messages.
    example: ClassVar[str]

    def expressions(self, text: str) -> Iterator[list[Place]]:
        """Each place that has the shape of such a value: its own extent, then longer ones."""
        raise NotImplementedError

    def is_one(self, words: str) -> bool:
        """Whether the words are of this kind, even if they have no normal form."""
        raise NotImplementedError

    def meaning(self, words: str, date: str | None) -> str | None:
        """What words of a text are compared by: their normal form, or that of a range."""
        raise NotImplementedError

    def coded(self, words: str, date: str | None) -> str | None:
        """Words of a text as the gold would write them, if that can be told."""
        raise NotImplementedError

    def _learned(self, cells: list[Cell]) -> Self:
        raise NotImplementedError

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        slot, sample = cls.of(column), column.sample
        remarks = sum(not slot._tells_kind(value.cell) for _, value in sample)
        is_likely = sample and remarks <= _MOST_REMARKS * len(sample)
        return slot if is_likely and not slot._is_lookalike(sample) else None

    def _tells_kind(self, cell: str) -> bool:
        raise NotImplementedError

    def _is_lookalike(self, values: Sequence[tuple[Document, Value]]) -> bool:
        """Whether values that each could be of this kind are, taken together, something else."""
        raise NotImplementedError

    def adapted(self, values: Sequence[tuple[Document, Value]]) -> Self:
        cells = self._cells([own for own in values if self.is_one(own[1].cell)])
        slot = replace(self, habits={})
        if not cells:
            return slot
        remarks = sum(
            not self.is_one(value.value) and self.fold(value.value) in self.fold(document.text)
            for document, value in values
        )
        is_strict = remarks < min(SOME, _FEWEST_REMARKS * len(values))
        slot = slot._learned(cells)._with(strict=is_strict)
        return (
            slot._with(layouts=None) if "layouts" in slot.habits and slot._copies(cells) else slot
        )

    def _cells(self, values: Sequence[tuple[Document, Value]]) -> list[Cell]:
        wordings = {
            text: tuple({text[a:b]: None for own in self.expressions(text) for a, b in own})
            for text in {document.text for document, _ in values}
        }
        return [Cell(document, value, wordings[document.text]) for document, value in values]

    def _with(self, **habits: Any) -> Self:
        return replace(self, habits={k: v for k, v in (self.habits | habits).items() if v})

    def _count_stated(self, values: GoldValues) -> int:
        return sum(bool(self._stating(cell)) for cell in self._cells(values))

    def _with_if_it_finds(self, cells: list[Cell], more: float, **habits: Any) -> Self:
        """With the habits, if so many more gold values are found in their texts with them."""
        slot = self._with(**habits)
        gain = sum(bool(slot._stating(cell)) for cell in cells if not self._stating(cell))
        return slot if gain >= more else self

    def _stating(self, cell: Cell) -> list[str]:
        date = cell.document.date
        forms = self.accepted(cell.value, date)
        return [words for words in cell.wordings if forms & self.stated(words, date)]

    def _copies(self, cells: list[Cell]) -> bool:
        """Whether the words of the texts give the gold values as often as the layouts do."""
        copied = coded = 0
        for cell in cells:
            stating, (document, value, _) = self._stating(cell), cell
            # A copy may take in more than the value: "Friday, 3 May at noon".
            is_quoted = value.cell in document.text and any(own in value.cell for own in stating)
            copied += is_quoted or self.fold(value.cell) in map(self.fold, stating)
            coded += any(self.coded(words, document.date) == value.cell for words in stating)
        return 0 < copied >= coded

    def how_learned(self) -> str:
        written = ", and written as in your keys" if "layouts" in self.habits else ""
        return f"found in the text as a {self.kind}{written}"

    def admits(self, words: str, date: str | None = None) -> bool:
        return "strict" not in self.habits or self.is_one(words)

    def completed(self, text: str, place: Place) -> Place:
        """A part of an amount or a date says something else: "7 million" in "$5-7 million"."""
        start, end = place
        offset = max(0, start - _REACH)
        for (first, last), *_ in self.expressions(text[offset : end + _REACH]):
            if offset + first < place[1] and place[0] < offset + last:
                start, end = min(start, offset + first), max(end, offset + last)
        return start, end

    def within(self, words: str) -> Place | None:
        return next((extents[0] for extents in self.expressions(words)), None)

    def written(self, value: Value, date: str | None = None) -> Value:
        value = super().written(value, date)
        coded = self.coded(value.value, date) if "layouts" in self.habits else None
        return replace(value, coded=coded) if coded and coded != value.value else value

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        return frozenset(filter(None, (self.fold(words), self.meaning(words, date))))

    def predicted(self, value: Value, date: str | None = None) -> frozenset[str]:
        if value.coded is None:
            return self.stated(value.value, date)
        # Unread, the words 03/04/2018 would pass for a cell that has them in the other order.
        words = value.value if self.meaning(value.value, date) else value.normal or value.coded
        return self.stated(words, date) | self.accepted(Value(value.coded), date)

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        cells = (value.cell, *value.alternatives)
        meanings = [value.normal, *(self._cell_meaning(words, date) for words in cells)]
        if value.coded:
            meanings.append(self.meaning(value.value, date))
        return frozenset(filter(None, (*meanings, *map(self.fold, (value.value, *cells)))))

    def _cell_meaning(self, cell: str, date: str | None) -> str | None:
        raise NotImplementedError

    def could_be_one(self, words: str, others: str, date: str | None = None) -> bool:
        ours, theirs = self.meaning(words, date), self.meaning(others, date)
        return ours == theirs if ours and theirs else super().could_be_one(words, others)

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        words = value.value
        # Ranges and fractions, such as 2016-17 and 1/2, are clear even with no normal form.
        is_bare = _FIGURES.fullmatch(words) and not {"-", "/"} & set(words)
        if is_bare and value.start is None and words not in text:
            # A schema need not name its language, so the text may have to tell how to read this.
            is_clear = self.is_one(words) or (
                replace(self, language=self.language or language_of([text]))._is_clear(words, text)
            )
            if not is_clear:
                raise UnfitValue(
                    f"{words!r} is not clear as a {self.kind}. Write it like {self.example}."
                )
        return super().checked(value, text, date)

    def _is_clear(self, figures: str, text: str) -> bool:
        return self.is_one(figures)

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        found = self._places_of(locator, self.accepted(value, locator.date))
        return sorted(found.union(self._literal_places(locator, value)))

    def _literal_places(self, locator: Locator, value: Value) -> list[Place]:
        places = locator.wordings(value.wordings, self.language)
        return [place for place in places if self.completed(locator.text, place) == place]

    def _places_of(self, locator: Locator, forms: Iterable[str]) -> set[Place]:
        return {place for form in forms for place in self._index(locator).get(form, ())}

    def _index(self, locator: Locator) -> dict[str, list[Place]]:
        """Where the text states each form, at the shortest extent that does."""
        if self.label not in locator.indexes:
            by_form = locator.indexes[self.label] = defaultdict(list)
            for extents in self.expressions(locator.text):
                shortest = {
                    form: (start, end)
                    for start, end in reversed(extents)
                    for form in self.stated(locator.text[start:end], locator.date)
                }
                for form, place in shortest.items():
                    by_form[form].append(place)
        return locator.indexes[self.label]
