"""Bare words and phrases, found whatever their case, inflection and hyphens."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy_wrapup.patterns.language import ANY, Pattern
from spacy_wrapup.text.tokens import Tokens

_PIECE = re.compile(r"\w+")


class Piece(NamedTuple):
    """A run of letters and figures. "M-1" has two, whether or not the tokeniser splits it."""

    form: str
    lemma: str
    word: int


def pieces_of(tokens: Tokens, words: Iterable[int]) -> list[Piece]:
    pieces = []
    for word in words:
        if (form := tokens.lower[word]).isalnum():
            pieces.append(Piece(form, tokens.lemmas[word], word))
        else:
            pieces += [Piece(part, part, word) for part in _PIECE.findall(form)]
    return pieces


class Keywords:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        # By first piece. One that is only the beginning of a word is filed under "".
        self._openings: dict[str, list[tuple[Pattern, list[str]]]] = defaultdict(list)
        for pattern in (pattern for pattern in patterns if pattern.is_keyword):
            parts = _PIECE.findall(pattern.verb)
            parts[-1] += ANY * pattern.verb.endswith(ANY)
            self._openings["" if parts[0].endswith(ANY) else parts[0]].append((pattern, parts))

    def __bool__(self) -> bool:
        return bool(self._openings)

    def find(self, pieces: Sequence[Piece]) -> Iterator[tuple[Pattern, Sequence[Piece]]]:
        """Each keyword in one sentence, with the pieces that it covers."""
        openings = self._openings
        for place, (form, lemma, _) in enumerate(pieces):
            for opening in (form, "") if form == lemma else (form, lemma, ""):
                for pattern, parts in openings.get(opening, ()):
                    covered = pieces[place : place + len(parts)]
                    if len(covered) == len(parts) and all(map(_fits, parts, covered)):
                        yield pattern, covered


def _fits(part: str, piece: Piece) -> bool:
    return piece.form.startswith(part[:-1]) if part.endswith(ANY) else part in piece[:2]
