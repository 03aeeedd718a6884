"""A date, whose normal form is ISO's at the precision of its words."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Self

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Value
from spacy_wrapup.model.slots.base import Column
from spacy_wrapup.model.slots.normalised import (
    NEARLY_ALL,
    SOME,
    Cell,
    NormalisedSlot,
    commonest,
    rewritten,
)
from spacy_wrapup.model.slots.text import GoldValues

# By the length of the ISO form.
_PRECISIONS = {10: "day", 7: "month", 4: "year"}
# Whether the day is first, by the name of the order in figures such as 03/04/2018.
_ORDERS = {"day first": True, "month first": False}
_PIECE = re.compile(r"\d+(?:st|nd|rd|th)?|[^\W\d_]+|.")
# One value's time of day is no part of a layout, but a database's midnight is.
_HOUR = re.compile(r"(?![T ]00:00)[T ,]+(?:at )?\d\d?(?::\d\d| ?[ap]\.?m).*", re.IGNORECASE)
_DAY_FIELD = re.compile(r"\{(?:d+|dth|E+)\}[^{]*(?=\{)|[^}]*\{(?:d+|dth)\}$")
# No two of its parts look alike, so a layout that writes it well writes any date well.
_TRIAL = "2001-02-23"
# A column of four digits with others than these is one of amounts or codes.
_YEARS = range(1400, 2101)
# Days since this one, as a spreadsheet saves a date that has lost its format: 1927 to 2091.
_SERIAL, _DAY_ZERO = re.compile(r"([1-6]\d{4})(?:[.,]0+)?"), datetime.date(1899, 12, 30)


def _from_serial(cell: str) -> str:
    serial = _SERIAL.fullmatch(cell)
    return str(_DAY_ZERO + datetime.timedelta(int(serial[1]))) if serial else cell


class DateSlot(NormalisedSlot):
    """Its own habits: `gold order` and `text order`; `padded`, that a month is its first day."""

    kind = "date"
    example = "2024-03-05"

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        """A spreadsheet's serial numbers are dates if the texts state them."""
        slot, days = cls.of(column), rewritten(column.sample, _from_serial)
        are_serial = any(_SERIAL.fullmatch(value.cell) for _, value in column.sample)
        if are_serial and slot._count_stated(days) > len(days) / 2:
            return super().guess(column._replace(values=days))
        return super().guess(column)

    def adapted(self, values: GoldValues) -> Self:
        return super().adapted(
            [
                (d, Value(_from_serial(v.cell)) if _SERIAL.fullmatch(v.cell) else v)
                for d, v in values
            ]
        )

    def _is_clear(self, figures: str, text: str) -> bool:
        is_stated = _SERIAL.fullmatch(figures) and self.places(Locator(text), Value(figures))
        return self.is_one(figures) or bool(is_stated)

    def expressions(self, text: str) -> Iterator[list[Place]]:
        return ([place] for place in self.notation.date_places(text))

    def is_one(self, words: str) -> bool:
        return self.notation.is_date(words)

    def normal(self, words: str, date: str | None = None) -> str | None:
        ends = self._read(words, date, "text order")
        return ends[0] if len(ends) == 1 else None

    def meaning(self, words: str, date: str | None) -> str | None:
        return "/".join(self._read(words, date, "text order")) or None

    def _cell_meaning(self, cell: str, date: str | None) -> str | None:
        return "/".join(self._read(_from_serial(cell), date, "gold order")) or None

    def _read(self, words: str, date: str | None, order: str) -> tuple[str, ...]:
        return self.notation.read_date(words, date, _ORDERS.get(self.habits.get(order, "")))

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        meaning = self.meaning(words, date)
        if meaning and "layouts" in self.habits:
            return self.accepted(Value(self.coded(words, date) or words, normal=meaning), date)
        return super().stated(words, date)

    def coded(self, words: str, date: str | None) -> str | None:
        ends = [self._laid_out(iso) for iso in self._read(words, date, "text order")]
        return self.notation.UNTIL.join(dict.fromkeys(ends)) or None

    def _laid_out(self, iso: str) -> str:
        if "padded" in self.habits and _PRECISIONS[len(iso)] == "month":
            iso += "-01"
        layouts = {"year": "{y}"} | self.habits["layouts"]
        if "day" in layouts:
            layouts.setdefault("month", _DAY_FIELD.sub("", layouts["day"]))
        fitting = (n for n, name in _PRECISIONS.items() if n <= len(iso) and name in layouts)
        return str(layouts[_PRECISIONS[next(fitting)]].format(**self.notation.date_fields(iso)))

    def admits(self, words: str, date: str | None = None) -> bool:
        """A column of whole dates takes no month or year alone, as in "the __ day of May 2010"."""
        takes_only_days = "padded" not in self.habits and [*self.habits.get("layouts", ())] == [
            "day"
        ]
        if takes_only_days and any(
            len(iso) < len(_TRIAL) for iso in self._read(words, date, "text order")
        ):
            return False
        return super().admits(words, date)

    def completed(self, text: str, place: Place) -> Place:
        # Gold that copies the text may well copy a part of a date.
        copies = self.habits and "layouts" not in self.habits
        return place if copies else super().completed(text, place)

    def _literal_places(self, locator: Locator, value: Value) -> list[Place]:
        if "layouts" not in self.habits:
            return locator.wordings(value.wordings, self.language)
        forms, places = self.accepted(value, locator.date), super()._literal_places(locator, value)
        return [(a, b) for a, b in places if forms & self.stated(locator.text[a:b], locator.date)]

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        found = super()._search(locator, value)
        if found or "gold order" in self.habits:
            return found
        return sorted(self._places_of(locator, self._readings(value.cell, locator.date).values()))

    def near_places(self, locator: Locator, value: Value) -> list[Place]:
        """Figures that give the date in one of their two orders, while the order is not known."""
        if "text order" in self.habits:
            return []
        forms, date = self.accepted(value, locator.date), locator.date
        others = self._index(locator).keys() - forms
        doubtful = (
            own for own in others if not forms.isdisjoint(self._readings(own, date).values())
        )
        return sorted(self._places_of(locator, doubtful))

    def _learned(self, cells: list[Cell]) -> Self:
        slot = self._with(**{"gold order": self._gold_order(cells)})
        slot = slot._with(**{"text order": slot._text_order(cells)})
        for document, value, wordings in cells:
            readings = set(self._readings(value.cell, document.date).values())
            is_doubtful = len(readings) > 1 and self.notation.DAY_FIRST is None
            is_copied = value.start is not None or self.fold(value.cell) in map(self.fold, wordings)
            if is_doubtful and not is_copied and "gold order" not in slot.habits:
                raise WrapupError(
                    f"{self.label} of document {document.id!r}: {value.cell!r} could have the day "
                    "or the month first, and neither the other dates of its column nor the texts "
                    f"settle which. Write year, month and day, as in {self.example}."
                )
        slot = slot._with(layouts=slot._layouts(cells))
        return slot._with_if_it_finds(cells, SOME, padded="layouts" in slot.habits)

    def _text_order(self, cells: list[Cell]) -> str | None:
        """By figures that can be read in only one order, or that give the gold in only one."""
        votes = []
        for document, value, wordings in cells:
            meant = self._cell_meaning(value.cell, document.date)
            for words in wordings:
                readings = self._readings(words, document.date)
                fitting = [order for order, iso in readings.items() if iso == meant] or [*readings]
                votes += fitting * (len(fitting) == 1)
        return commonest(votes, NEARLY_ALL)

    def _layouts(self, cells: list[Cell]) -> dict[str, str]:
        """The commonest at each precision that is more than a slip."""
        counts: dict[int, Counter[str]] = {length: Counter() for length in _PRECISIONS}
        lengths: Counter[int] = Counter()
        for document, value, _ in cells:
            if len(ends := self._read(value.cell, document.date, "gold order")) == 1:
                lengths[len(ends[0])] += 1
                counts[len(ends[0])].update(self._possible_layouts(value.cell, ends[0]))
        layouts: dict[str, str] = {}
        for length, count in lengths.items():
            trial, fields = _TRIAL[:length], self.notation.date_fields(_TRIAL[:length])
            for layout, _ in counts[length].most_common():
                is_sound = self._read(layout.format(**fields), _TRIAL, "gold order") == (trial,)
                if is_sound and count >= (1 - NEARLY_ALL) * lengths.total():
                    layouts.setdefault(_PRECISIONS[length], layout)
        return layouts

    def _tells_kind(self, cell: str) -> bool:
        return any(self.notation.read_date(cell, None, first) for first in _ORDERS.values()) or (
            self.is_one(cell) and bool(re.search(r"\d", cell))
        )

    def _is_lookalike(self, values: Sequence[tuple[Document, Value]]) -> bool:
        """Four digits are an amount if they are no likely year, or the texts give them a unit."""
        amounts = 0
        for document, value in values:
            if value.cell.isdigit():
                found = re.finditer(rf"\S*{value.cell[0]},?{value.cell[1:]}\b ?\w*", document.text)
                amounts += int(value.cell) not in _YEARS or any(
                    "," + value.cell[1:] in match[0]
                    or ((amount := self.notation.read_number(match[0])) and amount.unit)
                    for match in found
                )
        return amounts > (1 - NEARLY_ALL) * len(values)

    def _readings(self, words: str, date: str | None) -> dict[str, str]:
        """What figures such as 03/04/2018 mean in each order that makes a date of them."""
        figures = re.search(r"(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]\d\d", words)
        if figures is None:
            return {}
        months = zip(_ORDERS, (figures[2], figures[1]), strict=True)
        return {
            order: "/".join(ends)
            for order, month in months
            if int(month) <= 12 and (ends := self.notation.read_date(words, date, _ORDERS[order]))
        }

    def _gold_order(self, cells: list[Cell]) -> str | None:
        """By values that can be read in only one order, or that their texts state in only one."""
        votes = []
        shown = (
            self._readings(words, own.document.date) for own in cells for words in own.wordings
        )
        text_order = commonest((next(iter(own)) for own in shown if len(own) == 1), NEARLY_ALL)
        for document, value, wordings in cells:
            readings, day_first = (
                self._readings(value.cell, document.date),
                _ORDERS.get(text_order or ""),
            )
            stated = {
                self.notation.read_date(words, document.date, day_first) for words in wordings
            }
            fitting = [order for order, iso in readings.items() if (iso,) in stated] or [*readings]
            votes += fitting * (len(fitting) == 1)
        return commonest(votes, NEARLY_ALL)

    def _possible_layouts(self, cell: str, iso: str) -> list[str]:
        """Each format that writes the date as the cell does, such as "{dd}/{MM}/{y}"."""
        fields = self.notation.date_fields(iso)
        choices = [
            [f"{{{name}}}" for name, own in fields.items() if own == piece] or [piece.strip("{}")]
            for piece in _PIECE.findall(_HOUR.sub("", cell))
        ]
        return ["".join(choice) for choice in product(*choices)]
