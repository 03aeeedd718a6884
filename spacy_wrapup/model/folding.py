"""The differences in wording that never count, when values are compared or looked for in a text.

They are case, spacing, quotation marks, accents, a leading article, and a final full stop or comma.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from spacy_wrapup.lang import notation

QUOTATION_MARKS = "\"'`´‘’‚‛“”„‟«»‹›"
_ACCENTS = "\u0300-\u036f"
_SOFT_HYPHEN = "\u00ad"
_LETTER = rf"[\w{_ACCENTS}{_SOFT_HYPHEN}]"
# A word (1.5 and 1,200 are one each), an apostrophe inside a word, or any other visible sign.
_PIECE = re.compile(
    rf"(?P<word>\w{_LETTER}*(?:(?<=\d)[.,]\d{_LETTER}*)*)"
    rf"|(?P<apostrophe>(?<={_LETTER})['`´‘’](?=\w))"
    rf"|[^\s\u200b\ufeff{QUOTATION_MARKS}]"
)
# But for the space that tells "1, 5" from "1,5".
_SPACE_AT_SIGN = re.compile(r" (?=\W)|(?<=\W) (?!(?<=\d [.,] )\d)")
_MARKS = re.compile(f"[{_ACCENTS}{_SOFT_HYPHEN}]")
# Unicode does not split these into a letter and its accent.
_STROKES = str.maketrans("øłđħı", "oldhi")
# After one of these, "A" is an initial or part of a name: A. Smith, A&P, A-10.
_JOINERS = frozenset(".,&-/+'")


def pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """The folded words and signs of a text, each with its start and end."""
    for match in _PIECE.finditer(text):
        piece = match.group().casefold()
        if match.lastgroup == "apostrophe":
            piece = "'"
        elif match.lastgroup == "word" and not piece.isascii():
            piece = _MARKS.sub("", unicodedata.normalize("NFD", piece)).translate(_STROKES)
        yield piece, match.start(), match.end()


def folded_pieces(value: str) -> list[str]:
    """The pieces of a value, without its leading article and its final full stop or comma."""
    found = [piece for piece, _, _ in pieces(value)]
    if len(found) > 1 and found[-1] in (".", ","):
        found.pop()
    if len(found) > 1 and found[0] in notation().ARTICLES and found[1] not in _JOINERS:
        del found[0]
    return found


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """The form in which two values are compared. A space stands only between two words."""
    return _SPACE_AT_SIGN.sub("", " ".join(folded_pieces(text)))
