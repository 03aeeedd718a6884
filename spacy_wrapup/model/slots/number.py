"""A number, whose normal form is its digits and its unit or currency."""

import re
from collections.abc import Iterator

from spacy_wrapup.lang import notation
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Place, Value
from spacy_wrapup.model.slots.normalised import NormalisedSlot

_NEXT_WORD = re.compile(r"[\s-]*(?:[^\W\d]|°)[\w/]*")
# As in "square feet".
_WORDS_OF_UNIT = 2


class NumberSlot(NormalisedSlot):
    kind = "number"
    example = "1200.5"

    def normal(self, words: str, date: str | None = None) -> str | None:
        return notation().normal_number(words)

    def expressions(self, text: str) -> Iterator[list[Place]]:
        for match in notation().NUMBER.finditer(text):
            extents = [match.span()]
            while len(extents) <= _WORDS_OF_UNIT and (
                word := _NEXT_WORD.match(text, extents[-1][1])
            ):
                extents.append((match.start(), word.end()))
            yield extents

    def _literal_places(self, locator: Locator, value: Value) -> list[Place]:
        places = super()._literal_places(locator, value)
        if self.normal(value.value) is None:
            return places
        # Its bare digits would also be found inside other numbers: "5" in "5 million".
        return [p for p in places if not notation().NUMBER.fullmatch(locator.text[slice(*p)])]
