"""Finding the places in a text that state a key's value."""

import re
from collections import defaultdict

from spacy_wrapup.model.dates import DATE
from spacy_wrapup.model.folding import QUOTATION_MARKS, folded_pieces, pieces
from spacy_wrapup.model.forms import accepted_forms, normal_form, stated_forms
from spacy_wrapup.model.numbers import NUMBER
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.schema import Kind, Slot

Place = tuple[int, int]

_NEXT_WORD = re.compile(r"[\s-]*(?:[^\W\d]|°)[\w/]*")


def given_place(text: str, slot: Slot, value: Value, date: str | None = None) -> Place | None:
    """The value's own offsets, if the text there agrees with it."""
    if value.start is None or value.end is None or not 0 <= value.start < value.end <= len(text):
        return None
    stated = stated_forms(slot, text[value.start : value.end], date)
    return (value.start, value.end) if stated & accepted_forms(slot, value, date) else None


def expressions(kind: Kind, text: str) -> list[Place]:
    """Every place that has the shape of a date, or of a number with its currency."""
    pattern = {"date": DATE, "number": NUMBER}.get(kind)
    return [match.span() for match in pattern.finditer(text)] if pattern else []


class Locator:
    """An index of one text. Places are character offsets on word boundaries, in text order."""

    def __init__(self, text: str, date: str | None = None) -> None:
        self.text = text
        self.date = date
        self._pieces: list[str] = []
        self._places: list[Place] = []
        self._positions: dict[str, list[int]] = defaultdict(list)
        self._expressions: dict[str, dict[str, list[Place]]] = {}
        for position, (piece, start, end) in enumerate(pieces(text)):
            self._pieces.append(piece)
            self._places.append((start, end))
            self._positions[piece].append(position)

    def find(self, slot: Slot, value: Value) -> list[Place]:
        """Every place that states the value or an alternative, or just the place the key gives."""
        if given := given_place(self.text, slot, value, self.date):
            return [given]
        # Keyed by the bare place, so that "Corp." and "Corp" do not give one place twice.
        found: dict[Place, Place] = {}
        for words in (value.value, *value.alternatives):
            for place in self._occurrences(folded_pieces(words)):
                found.setdefault(place, self._as_written(place, words.strip()))
        if slot.kind not in ("date", "number"):
            return sorted(found.values())
        by_form = self._expressions_by_form(slot)
        forms = accepted_forms(slot, value, self.date)
        whole = {place for form in forms for place in by_form.get(form, ())}
        if slot.kind == "number" and normal_form("number", value.value):
            # Its bare digits would also be found inside other numbers: "5" in "5 million".
            return sorted(whole.union(p for p in found.values() if not self._is_bare_number(p)))
        return sorted(whole.union(found.values()))

    def keyword(self, words: str) -> list[Place]:
        """Every place of a keyword, in the singular or with a regular plural ending."""
        wanted = folded_pieces(words)
        if not wanted:
            return []
        *before, last = wanted
        endings = {last, last + "s"}
        if last.endswith(("s", "x", "z", "ch", "sh", "o")):
            endings.add(last + "es")
        elif last.endswith("y"):
            endings.add(last[:-1] + "ies")
        return sorted(place for end in endings for place in self._occurrences([*before, end]))

    def _expressions_by_form(self, slot: Slot) -> dict[str, list[Place]]:
        """The text's dates or numbers. A number is also taken with one and two words of unit."""
        if slot.kind not in self._expressions:
            by_form = self._expressions[slot.kind] = defaultdict(list)
            for start, end in expressions(slot.kind, self.text):
                ends = [end]
                while slot.kind == "number" and len(ends) < 3:
                    word = _NEXT_WORD.match(self.text, ends[-1])
                    ends.append(word.end() if word else ends[-1])
                shortest: dict[str, Place] = {}
                for end in ends:
                    for form in stated_forms(slot, self.text[start:end], self.date):
                        shortest.setdefault(form, (start, end))
                for form, place in shortest.items():
                    by_form[form].append(place)
        return self._expressions[slot.kind]

    def _is_bare_number(self, place: Place) -> bool:
        return NUMBER.fullmatch(self.text[slice(*place)]) is not None

    def _occurrences(self, wanted: list[str]) -> list[Place]:
        if not wanted:
            return []
        positions = [self._positions.get(piece, ()) for piece in wanted]
        rarest = min(range(len(wanted)), key=lambda index: len(positions[index]))
        firsts = (position - rarest for position in positions[rarest])
        return [
            (self._places[first][0], self._places[first + len(wanted) - 1][1])
            for first in firsts
            if first >= 0 and self._pieces[first : first + len(wanted)] == wanted
        ]

    def _as_written(self, place: Place, words: str) -> Place:
        """Take in the quotation marks and the full stop that both the key and the text have."""
        start, end = place
        if words[0] in QUOTATION_MARKS and start and self.text[start - 1] in QUOTATION_MARKS:
            start -= 1
        for signs in (".", QUOTATION_MARKS):
            if words[-1] in signs and end < len(self.text) and self.text[end] in signs:
                end += 1
        return start, end
