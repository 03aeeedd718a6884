"""The differences in wording that never count, when values are compared or looked for in a text.

They are case, spacing, quotation marks, accents, a leading article, and a final full stop or comma.
In a name they are also all punctuation, and how its legal form and "and" are written.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from spacy_wrapup.lang import notation

QUOTATION_MARKS = "\"'`´‘’‚‛“”„‟«»‹›"
_ACCENTS = "\u0300-\u036f"
_SOFT_HYPHEN = "\u00ad"
# Thai, Lao, Burmese, Khmer, kana and Han have no spaces, so a word may begin at any character.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
# A line of such a script may end anywhere, and its end is no space.
UNSPACED_WRAP = re.compile(rf"\r?\n(?=[{UNSPACED}])(?:(?<=[{UNSPACED}]\n)|(?<=[{UNSPACED}]\r\n))")
SPACED_LETTER = rf"[^\W{UNSPACED}]"
_ANY_UNSPACED = re.compile(f"[{UNSPACED}]")
# But for the space that tells "1, 5" from "1,5".
_SPACE_AT_SIGN = re.compile(rf" (?=[\W{UNSPACED}])|(?<=[\W{UNSPACED}]) (?!(?<=\d [.,] )\d)")
_MARKS = re.compile(f"[{_ACCENTS}{_SOFT_HYPHEN}]")
# Unicode does not split these into a letter and its accent.
_STROKES = str.maketrans("øłđħı", "oldhi")
# After one of these, "A" is an initial or part of a name: A. Smith, A&P, A-10.
_JOINERS = frozenset(".,&-/+'")
# Unicode counts these as punctuation, but they are read aloud.
_SPOKEN_SIGNS = frozenset("&%#@")
# As in G.m.b.H.
_LETTERS_OF_FORM = 4


@cache
def _piece(has_unspaced: bool) -> re.Pattern[str]:
    """A word (1.5 and 1,200 are one each), an apostrophe inside a word, or any other visible sign.

    Leaving the scripts with no spaces out of words doubles the time, so few texts pay for it.
    """
    letter = rf"[\w{_ACCENTS}{_SOFT_HYPHEN}]"
    spaced = f"(?![{UNSPACED}])" * has_unspaced
    rest = f"(?:{spaced}{letter})*" if has_unspaced else f"{letter}*"
    return re.compile(
        rf"(?P<word>{spaced}\w{rest}(?:(?<=\d)[.,]\d{rest})*)"
        rf"|(?P<apostrophe>(?<={letter})['`´‘’](?=\w))"
        rf"|[^\s\u200b\ufeff{QUOTATION_MARKS}]"
    )


def pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """The folded words and signs of a text, each with its start and end."""
    for match in _piece(not text.isascii() and bool(_ANY_UNSPACED.search(text))).finditer(text):
        piece = match.group().casefold()
        if match.lastgroup == "apostrophe":
            piece = "'"
        elif match.lastgroup == "word" and not piece.isascii():
            piece = _MARKS.sub("", unicodedata.normalize("NFD", piece)).translate(_STROKES)
        yield piece, match.start(), match.end()


def folded_pieces(value: str, language: str = "") -> list[str]:
    """The pieces of a value, without its leading article and its final full stop or comma."""
    found = [piece for piece, _, _ in pieces(value)]
    if len(found) > 1 and found[-1] in (".", ",", "。"):
        found.pop()
    articles = notation(language).ARTICLES
    if len(found) > 1 and found[0] in articles and found[1] not in _JOINERS:
        del found[0]
    elif len(found) > 2 and found[1] == "'" and f"{found[0]}'" in articles:
        del found[:2]
    return found


@lru_cache(maxsize=1 << 16)
def fold(text: str, language: str = "") -> str:
    """The form in which two values are compared. A space stands only between two words."""
    return _SPACE_AT_SIGN.sub("", " ".join(folded_pieces(text, language)))


def name_words(folded: Sequence[str], language: str) -> Iterator[tuple[str, int, int]]:
    """Pieces as a name has them, each with the numbers of the first and last that it stands for.

    Punctuation is gone, and legal forms and "and" are short.
    """
    shorthand, position, before = _shorthand(language), 0, ""
    while position < len(folded):
        word, first = folded[position], position
        position += 1
        for phrase, short in shorthand.get(word, ()):
            if list(folded[first : first + len(phrase)]) == phrase:
                word, position = short, first + len(phrase)
                break
        if word.isalnum() or word in _SPOKEN_SIGNS or unicodedata.category(word[0])[0] != "P":
            # Words are joined with no space, and yet "1-2" must not be "12".
            if word[0].isdigit() and before[-1:].isdigit():
                yield " ", first, first
            yield (before := word), first, position - 1


@cache
def _shorthand(language: str) -> dict[str, list[tuple[list[str], str]]]:
    """By their first word, the longest first."""
    phrases = defaultdict(list)
    for full, short in sorted(notation(language).NAME_SHORTHAND.items(), reverse=True):
        phrases[full.split()[0]].append((full.split(), short))
    return dict(phrases)


def name_parts(name: str, language: str = "") -> list[str]:
    """The words of a name, without its leading article. A single letter there is an initial."""
    found, articles = [piece for piece, _, _ in pieces(name)], notation(language).ARTICLES
    words = [word for word, _, _ in name_words(found, language)]
    is_elided = found[1:2] == ["'"] and f"{found[0]}'" in articles
    has_article = len(words) > 1 and (is_elided or (len(words[0]) > 1 and words[0] in articles))
    return words[has_article:]


@lru_cache(maxsize=1 << 16)
def fold_name(name: str, language: str = "") -> str:
    """The form in which two names are compared: "J.P. Norvik & Co." is "JP Norvik and Company"."""
    return "".join(name_parts(name, language)) or fold(name, language)


def without_legal_form(parts: list[str], language: str = "") -> list[str]:
    """A name's parts up to its legal form, which may be spelt out in letters: L, L, C."""
    for start in range(max(len(parts) - _LETTERS_OF_FORM, 1), len(parts)):
        if "".join(parts[start:]) in notation(language).LEGAL_FORMS:
            return without_legal_form(parts[:start], language)
    return parts[:-1] if parts[1:] and parts[-1] == "&" else parts
