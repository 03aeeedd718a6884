"""Words of the document, written as the gold writes them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from spacy_wrapup.lang import notation
from spacy_wrapup.model.folding import fold_name
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.name_index import apart
from spacy_wrapup.model.records import Document, Place, Value
from spacy_wrapup.model.respelling import (
    FEWEST_DOCUMENTS,
    Example,
    Spelling,
    learn_known,
    learn_rules,
    respell,
)
from spacy_wrapup.model.slots.base import Column, Slot

# Gold that copies its texts has slips too. It has habits if this share of it is spelt otherwise.
_RESPELT = 0.1
# Articles are kept if the gold keeps this share of those that stand before its values.
_ARTICLES_KEPT = 0.75
# Enough to learn rules from in a second or two.
_MOST_EXAMPLES = 1000
_FIRST_WORD = re.compile(r"\s*(\w+'|\w+(?=\s))\s*\S")

GoldValues = Sequence[tuple[Document, Value]]


class TextSlot(Slot):
    kind = "text"
    is_open = True

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        return cls.of(column)

    def adapted(self, values: GoldValues) -> Self:
        values = [(document, value) for document, value in values if document.text]
        articles = {"articles": True} if _keeps_articles(values, self.language) else {}
        spelling = replace(self, habits=articles)._spelling(values)
        return replace(self, habits=articles | {"spelling": spelling} if spelling else articles)

    def written(self, value: Value, date: str | None = None) -> Value:
        value = super().written(value, date)
        cell = self._respelt(value.cell)
        return replace(value, coded=None if cell == value.value else cell)

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        return frozenset((self._form(words), self._form(self._respelt(words))))

    def predicted(self, value: Value, date: str | None = None) -> frozenset[str]:
        # A prediction is not respelt: it is judged as it stands.
        return frozenset(map(self._form, (value.value, value.cell)))

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        return frozenset(map(self._form, (*value.wordings, value.cell)))

    def places(self, locator: Locator, value: Value) -> list[Place]:
        if given := self._given_place(locator.text, value, locator.date):
            return [given]
        return self._with_articles(locator, value, self._search(locator, value))

    def near_places(self, locator: Locator, value: Value) -> list[Place]:
        return self._with_articles(locator, value, sorted(self._near(locator, value)))

    def teaching_places(self, locator: Locator, value: Value) -> list[Place]:
        if places := self.places(locator, value):
            return places
        near = self._near(locator, value)
        fewest = min(near.values(), default=0)
        nearest = sorted(place for place in near if near[place] == fewest)
        is_clear = (
            len({fold_name(locator.text[slice(*place)], self.language) for place in nearest}) == 1
        )
        return self._with_articles(locator, value, nearest) if is_clear else []

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        if value.start is None or not text or text[value.start : value.end] == value.value:
            return value
        is_there = self._given_place(text, replace(value, normal=None), date)
        return value if is_there else value.without_offsets()

    def _form(self, words: str) -> str:
        """What two values have in common if they are one."""
        return self.fold(words)

    def _respelt(self, words: str) -> str:
        if "spelling" not in self.habits:
            return words
        return respell(_one_line(words), self._form(words), self.habits["spelling"])

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        places = locator.wordings(value.wordings, self.language)
        if "spelling" in self.habits:
            near, forms = (
                apart(locator.names(self.language).near(value.value), places),
                self.accepted(value),
            )
            places += [place for place in near if self.stated(locator.text[slice(*place)]) & forms]
        return sorted(places)

    def _near(self, locator: Locator, value: Value) -> dict[Place, int]:
        """With the number of differences. Where nothing is nearer, a legal form may be missing."""
        if self.has_normal_form:
            return {}
        exact = self._search(locator, value)
        near = {
            p: n
            for words in value.wordings
            for p, n in locator.names(self.language).near(words).items()
        }
        if not (exact or near):
            return dict.fromkeys(locator.names(self.language).bare(value.value), 1)
        return {place: near[place] for place in apart(near, exact)}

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

    def _with_articles(self, locator: Locator, value: Value, places: list[Place]) -> list[Place]:
        if self.habits.get("articles") and _article(value.cell, self.language):
            return [locator.with_article(place, self.language) for place in places]
        return places

    def _spelling(self, values: GoldValues) -> Spelling:
        # An article that every value has is added even where it was not found with the words.
        articles = {_article(value.cell, self.language) for _, value in values}
        are_bare = "articles" in self.habits and len(articles) == 1
        uncopied = [(d, value) for d, value in values if are_bare or not _is_copied(d, value)]
        fewest = max(FEWEST_DOCUMENTS, _RESPELT * len(values))
        if len(uncopied) >= fewest:
            examples = self._examples(values)
            if are_bare:
                examples += replace(self, habits={})._examples(values)
            cells = {(document.text, _one_line(value.cell)) for document, value in uncopied}
            # A value that its text does not state at all shows no habit.
            if round(sum(e.weight for e in examples if (e.document, e.cell) in cells)) >= fewest:
                rules = learn_rules(examples[:: len(examples) // _MOST_EXAMPLES + 1], self.language)
                return rules | {"known": learn_known(examples, self._form, rules)}
        return self._exceptions(values, uncopied)

    def _exceptions(self, values: GoldValues, uncopied: GoldValues) -> Spelling:
        """The spelling of gold that nearly always copies its texts."""
        return {}

    def _examples(self, values: GoldValues) -> list[Example]:
        examples, locator, forms = [], Locator(""), self.notation.LEGAL_FORMS
        for document, value in values:
            text, cell = document.text, _one_line(value.cell)
            if text is not locator.text:
                locator = Locator(text)
            places = self.teaching_places(locator, replace(value, alternatives=()))
            # The full stop of "Inc." is likely to be found with it, even if the cell has none.
            places += [
                (start, end + 1)
                for start, end in places
                if text.startswith(".", end) and text[start:end].split()[-1].lower() in forms
            ]
            wordings = Counter(_one_line(text[slice(*place)]) for place in places)
            examples += [Example(text, w, cell, n / len(places)) for w, n in wordings.items()]
        return examples

    def _settings(self) -> dict[str, Any]:
        return {} if type(self) is TextSlot else super()._settings()


# A document's values come one after another, and each needs its text.
@lru_cache(maxsize=4)
def _one_line(words: str) -> str:
    return " ".join(words.split())


def _is_copied(document: Document, value: Value) -> bool:
    cells = (value.coded,) if value.coded else value.wordings
    return any(_one_line(cell) in _one_line(document.text) for cell in cells)


def _article(words: str, language: str) -> str | None:
    """With the space after it, unless it is elided."""
    first = _FIRST_WORD.match(words.casefold().replace("’", "'"))
    is_article = first and first[1] in notation(language).ARTICLES
    return first[1] + " " * (not first[1].endswith("'")) if first and is_article else None


def _keeps_articles(values: GoldValues, language: str) -> bool:
    kept = [article for _, value in values if (article := _article(value.cell, language))]
    if len(kept) < FEWEST_DOCUMENTS:
        return False
    dropped, endings = 0, tuple(f" {article}" for article in set(kept))
    for document, value in values:
        before, found, _ = f" {_one_line(document.text)}".lower().partition(value.cell.lower())
        dropped += bool(found) and before.replace("’", "'").endswith(endings)
    return len(kept) >= _ARTICLES_KEPT * (len(kept) + dropped)
