"""A number, whose normal form is its digits and its unit or currency."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Self

from spacy_wrapup.lang import Amount, Notation
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Value
from spacy_wrapup.model.slots.amounts import (
    converted,
    decimals,
    digits,
    laid_out,
    layouts_of,
    unambiguous,
)
from spacy_wrapup.model.slots.normalised import (
    NEARLY_ALL,
    SOME,
    Cell,
    NormalisedSlot,
    commonest,
    rewritten,
)
from spacy_wrapup.model.slots.text import GoldValues

# What a column may be kept in: thousands, lakhs, millions, crores, billions, or 0.2 for 20%.
_SCALES = (1, 10**3, 10**5, 10**6, 10**7, 10**9, 100)
# Below this share of the scale, a bare figure is from a table that is itself in millions.
_SCALED_ALREADY = Fraction(1, 1000)
# A long text has most small numbers by chance, so a habit must explain this share of the gold.
_BEYOND_CHANCE = 0.25
# Of gold values with no unit, the share that has the usual one in the texts, where they have any.
_USUAL = 0.8
# Whole numbers that all have one length, of at least this, are postcodes or serial numbers.
_SHORTEST_CODE = 5
# A column of no more values than this, which the texts do not state, holds grades or codes.
_MOST_GRADES = 12


class NumberSlot(NormalisedSlot):
    """Its own habits say what the gold is kept in.

    `unit` is the usual one. `bare`: units are dropped. `implied`: the texts leave the unit out.
    `scale` divides an amount, and it is rounded to one part in `parts`.
    `swapped`: it was saved in a locale whose decimal sign is not that of the texts.
    """

    kind = "number"
    example = "1200.5"

    def adapted(self, values: GoldValues) -> Self:
        slot, sign = super().adapted(values), re.escape(self.notation.DECIMAL_SIGN)
        if not any(
            re.search(rf"\d{sign}\d{{3}}\b", value.cell) or self._is_swapped(value.cell)
            for _, value in values
        ):
            return slot
        swapped = rewritten(values, _swap)
        other = super().adapted(swapped)
        # 15.500 for "15,500" is more simply that amount than one in thousands.
        lead = other._count_stated(swapped) - slot._count_stated(values)
        is_simpler = "scale" in slot.habits and "scale" not in other.habits
        return other._with(swapped=True) if lead > 0 or (lead == 0 and is_simpler) else slot

    def _is_swapped(self, cell: str) -> bool:
        return not self.is_one(cell) and self.is_one(_swap(cell))

    def _as_texts_have(self, cell: str) -> str:
        return _swap(cell) if "swapped" in self.habits else cell

    def _cell_meaning(self, cell: str, date: str | None) -> str | None:
        return self.meaning(self._as_texts_have(cell), date)

    def _is_clear(self, figures: str, text: str) -> bool:
        return self.is_one(figures) or (
            self._is_swapped(figures) and bool(self.places(Locator(text), Value(_swap(figures))))
        )

    def expressions(self, text: str) -> Iterator[list[Place]]:
        return self.notation.number_places(text)

    def within(self, words: str) -> Place | None:
        """The day or the year of a date is no amount."""
        place, dates = super().within(words), self.notation.date_places(words)
        return (
            None
            if place
            and any(
                a <= place[0] and place[1] <= b and b - a > place[1] - place[0] for a, b in dates
            )
            else place
        )

    def is_one(self, words: str) -> bool:
        return self.notation.is_number(words)

    def normal(self, words: str, date: str | None = None) -> str | None:
        amount = self.notation.read_number(words)
        if amount is None or amount.up_to is not None or not (figure := digits(amount.value)):
            return None
        return " ".join(filter(None, (figure, amount.shown, amount.rest)))

    def meaning(self, words: str, date: str | None) -> str | None:
        amount = self.notation.read_number(words)
        return amount and _form(amount)

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        forms, amount = super().stated(words), self.notation.read_number(words)
        if amount is None:
            return forms
        # Gold that gives no unit, such as 1200000, is stated by "$1.2 million".
        kept = self._kept(amount)
        amounts = [amount._replace(rest=""), *((kept, Amount(*kept[:2])) if kept else ())]
        return forms.union(map(_form, amounts))

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        forms = super().accepted(value, date)
        normal = self.meaning(unambiguous(value.normal or "", self.notation), date)
        return forms | {normal} if normal else forms

    def _kept(self, amount: Amount) -> Amount | None:
        """In the gold's unit, scale and precision. None if a bare figure would mislead."""
        habits, unit = self.habits, self.habits.get("unit", "")
        kept = converted(amount, unit, self.notation) if unit and amount.unit else amount
        if kept is None:
            return None if "bare" in habits else amount
        if "implied" in habits and not kept.unit:
            kept = kept._replace(unit=unit, shown=unit)
        scale = habits.get("scale", 1)
        if not kept.unit and abs(kept.value) < scale * _SCALED_ALREADY:
            scale = 1
        ends = [end / scale for end in kept[:2] if isinstance(end, Fraction)]
        if parts := habits.get("parts"):
            ends = [
                Fraction(math.floor(end * parts + Fraction(1, 2)), parts) or end for end in ends
            ]
        kept = kept._replace(value=ends[0], up_to=ends[1] if ends[1:] else None)
        return Amount(kept.value, kept.up_to) if "bare" in habits else kept

    def coded(self, words: str, date: str | None) -> str | None:
        amount = self.notation.read_number(words)
        kept = amount and self._kept(amount)
        cell = kept and laid_out(kept, self.habits["layouts"], self.notation)
        return cell and self._as_texts_have(cell)

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        places = super()._search(locator, value)
        if "unit" not in self.habits:
            return places
        amounts = {
            place: self.notation.read_number(locator.text[slice(*place)]) for place in places
        }
        return [place for place, own in amounts.items() if own and own.unit] or places

    def _literal_places(self, locator: Locator, value: Value) -> list[Place]:
        # Bare digits would also be found in times and labels: 2 in "2:10" and "#2".
        places = super()._literal_places(locator, value)
        is_read = self.normal(value.value) is not None
        return [(a, b) for a, b in places if not (is_read and locator.text[a:b].isdigit())]

    def near_places(self, locator: Locator, value: Value) -> list[Place]:
        """The same amount in another unit ("twelve months"), or as it may have been rounded."""
        amount = self.notation.read_number(self._as_texts_have(value.cell))
        if amount is None:
            return []
        units = {*self.notation.SUBUNITS, *(unit for unit, _ in self.notation.SUBUNITS.values())}
        others = [converted(amount, unit, self.notation) for unit in units - {amount.unit}]
        if parts := self.habits.get("parts"):
            others += [amount._replace(value=amount.value + Fraction(n, parts)) for n in (-1, 1)]
        return sorted(self._places_of(locator, (_form(other) for other in others if other)))

    def _learned(self, cells: list[Cell]) -> Self:
        read = [(cell, self.notation.read_number(cell.value.cell)) for cell in cells]
        gold = [(cell, amount) for cell, amount in read if amount]
        unit = commonest((amount.unit or bool(amount.rest) for _, amount in gold), NEARLY_ALL)
        slot = self._with(
            layouts=layouts_of([(cell.value.cell, own) for cell, own in gold], self.notation)
        )
        if unit is False:
            slot = slot._with(bare=True, **_kept_in(gold, self.notation))
        elif isinstance(unit, str):
            many = max(SOME, _BEYOND_CHANCE * len(cells))
            slot = slot._with(unit=unit)._with_if_it_finds(cells, many, implied=True)
        places = max(
            (len((digits(amount.value) or "").partition(".")[2]) for _, amount in gold), default=0
        )
        return slot._with_if_it_finds(cells, SOME, parts=10**places)

    def _copies(self, cells: list[Cell]) -> bool:
        # A column of plain figures stays one, even if no training text spelt a number out.
        is_plain = "bare" in self.habits and all(cell.value.cell[-1].isdigit() for cell in cells)
        return not is_plain and super()._copies(cells)

    def _tells_kind(self, cell: str) -> bool:
        amount = self.notation.read_number(cell) or self.notation.read_number(_swap(cell))
        # "007", "12B" and "555-1234" are codes, and "221 Baker Street" is an address.
        is_code = re.search(r"^0\d|^\d+[A-JLN-Z]$|^\d{3,}-\d+$|^\d+ [A-Z][a-z]+ [A-Z]", cell)
        return amount is not None and not is_code

    def _is_lookalike(self, values: Sequence[tuple[Document, Value]]) -> bool:
        figures = [value.cell for _, value in values if value.cell.isdigit()]
        if len(figures) < NEARLY_ALL * len(values):
            return False
        lengths = set(map(len, figures))
        is_serial = len(lengths) == 1 and min(lengths) >= _SHORTEST_CODE
        is_graded = len(set(figures)) <= min(_MOST_GRADES, len(figures) / SOME)
        if not (is_serial or is_graded):
            return False
        cells = self._cells([own for own in values if own[0].text])
        stating = [words for cell in cells if (words := self._stating(cell))]
        if is_serial:
            # An amount is round, or else is written with a unit or separators in the texts.
            counted = sum(not words[0].isdigit() for words in stating)
            counted += sum(figure.endswith("00") for figure in figures)
            return len(figures) > SOME and counted < _BEYOND_CHANCE * len(figures)
        return len(stating) < len(cells) / 2


def _swap(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda sign: "." if sign[0] == "," else ",", cell)


def _form(amount: Amount) -> str:
    ends = (digits(end) or str(end) for end in (amount.value, amount.up_to) if end is not None)
    return " ".join(filter(None, ("..".join(ends), amount.unit, amount.rest)))


def _kept_in(gold: list[tuple[Cell, Amount]], notation: Notation) -> dict[str, object]:
    """The scale and the usual unit of bare figures, by the amounts in their texts that they fit."""
    votes: Counter[tuple[int, str | None]] = Counter()
    for cell, own in gold:
        fits: set[tuple[int, str | None]] = set()
        wanted, places = float(own.value), decimals(cell.value.cell, notation)
        for amount in set(filter(None, map(notation.read_number, cell.wordings))):
            for scale in _SCALES[: None if amount.unit == "%" else -1]:
                if round(float(amount.value) / scale, places) == wanted and (wanted or scale == 1):
                    fits |= {(scale, amount.unit), (scale, None)}
            for unit, (smaller, _) in notation.SUBUNITS.items():
                other = converted(amount, smaller if amount.unit == unit else unit, notation)
                if other and other.value == own.value:
                    fits |= {(1, other.unit), (1, None)}
        votes.update(fits)
    scale = max(_SCALES, key=lambda scale: votes[scale, None])
    units = {unit: count for (own, unit), count in sorted(votes.items(), key=str) if own == scale}
    located = units.pop(None, 0)
    # Those that fit only a bare figure say nothing of the unit.
    units.pop("", None)
    usual = max(units, key=lambda unit: units[unit], default=None)
    with_unit = min(located, sum(units.values()))
    is_usual = usual and units[usual] >= max(_USUAL * with_unit, located / 2)
    return {"scale": scale > 1 and scale, "unit": is_usual and usual}
