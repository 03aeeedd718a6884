"""Finding words in a text, whatever their case, spacing and accents."""

import re
from collections import defaultdict
from collections.abc import Iterable

from spacy_wrapup.lang import notation
from spacy_wrapup.model.folding import QUOTATION_MARKS, folded_pieces, pieces
from spacy_wrapup.model.name_index import NameIndex
from spacy_wrapup.model.records import Place

_LAST_WORD = re.compile(r"(\w+)\W*$")
# Longer than any article, with the space after it.
_BEFORE = 12
# A shorter keyword ends many words by chance. The first part of a compound has this many letters.
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 4, 3


class Locator:
    """An index of one text. Places are character offsets on word boundaries, in text order."""

    def __init__(self, text: str, date: str | None = None) -> None:
        self.text = text
        self.date = date
        self._pieces: list[str] = []
        self._places: list[Place] = []
        self._positions: dict[str, list[int]] = defaultdict(list)
        self._names: dict[str, NameIndex] = {}
        # By kind of slot: where each normal form is stated.
        self.indexes: dict[str, dict[str, list[Place]]] = {}
        for position, (piece, start, end) in enumerate(pieces(text)):
            self._pieces.append(piece)
            self._places.append((start, end))
            self._positions[piece].append(position)

    def wordings(self, wordings: Iterable[str], language: str = "") -> list[Place]:
        """Every place of any of them."""
        # Keyed by the bare place, so that "Corp." and "Corp" do not give one place twice.
        found: dict[Place, Place] = {}
        for words in wordings:
            for place in self._occurrences(folded_pieces(words, language)):
                found.setdefault(place, self._as_written(place, words.strip()))
        return sorted(found.values())

    def keyword(self, words: str, language: str = "") -> list[Place]:
        """Every place of a keyword, also with a regular ending, or as the end of a compound."""
        wanted = folded_pieces(words, language)
        if not wanted:
            return []
        *before, last = wanted
        endings = {last} | notation(language).plurals(last)
        if notation(language).COMPOUNDS and not before and len(last) >= _SHORTEST_HEAD:
            heads = tuple(endings)
            endings |= {
                word for word in self._positions if word[_SHORTEST_MODIFIER:].endswith(heads)
            }
        return sorted(place for end in endings for place in self._occurrences([*before, end]))

    def names(self, language: str = "") -> NameIndex:
        if language not in self._names:
            self._names[language] = NameIndex(self.text, self._pieces, self._places, language)
        return self._names[language]

    def with_article(self, place: Place, language: str = "") -> Place:
        """The place, from the article that stands just before it, if one does."""
        start, end = place
        word = _LAST_WORD.search(self.text, max(start - _BEFORE, 0), start)
        if word and word[0].rstrip().casefold().replace("’", "'") in notation(language).ARTICLES:
            return word.start(), end
        return place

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
