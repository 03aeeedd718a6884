"""A date, whose normal form is ISO's at the precision of its words."""

import re
from collections.abc import Iterator

from spacy_wrapup.lang import notation
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.slots.base import UnfitValue
from spacy_wrapup.model.slots.normalised import NormalisedSlot

_NUMERIC_DATE = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d\d(\d\d)?")


class DateSlot(NormalisedSlot):
    kind = "date"
    example = "2024-03-05"

    def normal(self, words: str, date: str | None = None) -> str | None:
        return notation().normal_date(words, date)

    def expressions(self, text: str) -> Iterator[list[Place]]:
        return ([match.span()] for match in notation().DATE.finditer(text))

    def check_figures(self, words: str, date: str | None) -> None:
        if match := _NUMERIC_DATE.fullmatch(words):
            first, second = int(match[1]), int(match[2])
            if first != second and max(first, second) <= 12:
                raise UnfitValue(
                    f"{words!r} could have the day or the month first. "
                    f"Write year, month and day, as in {self.example}."
                )
        super().check_figures(words, date)
