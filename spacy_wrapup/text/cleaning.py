"""The text that the parser reads: the user's characters, with ordinary case and spacing."""

import re
from collections import ChainMap

from spacy_wrapup.lang import Notation, notation
from spacy_wrapup.text.hiding import Joiner, hide, rejoin
from spacy_wrapup.text.layout import is_field, is_finished, is_title, mark_breaks
from spacy_wrapup.text.readable import BREAK, code_points, seen_offsets, unglued

_CAPITALS = re.compile(r"(?<!\S)[A-Z][A-Z'’]+(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*){3,}(?!\w)")
# Prose has a capital in about 40 characters. A text with far fewer has lost its case.
_CHARACTERS_PER_STRAY_CAPITAL = 200
_LONGEST_HEADLINE = 200


def clean(text: str, language: str) -> str:
    """The readable form of a text."""
    joiner = Joiner(text, language)
    readable = rejoin(mark_breaks(hide(text, joiner), notation(language)), joiner)
    before = stretches(readable)
    after = _restore_case(before, notation(language))
    if after == before:
        return readable
    codes = code_points(readable).copy()
    codes[seen_offsets(readable)] = code_points("".join(after).replace(" ", ""))
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def stretches(readable: str) -> list[str]:
    """The parts that no sentence runs out of, with single spaces between their words."""
    spaced = (" ".join(stretch.split()) for stretch in unglued(readable).split(BREAK))
    return [stretch for stretch in spaced if stretch]


def _restore_case(stretches: list[str], notation: Notation) -> list[str]:
    text, restore = " ".join(stretches), notation.restore_case
    if _is_caseless(text):
        known = notation.acronyms_in(text)
        return [restore(stretch, known) for stretch in stretches]
    headlines = [_is_headline(stretches, n, notation) for n in range(len(stretches))]
    if not any(headlines) and not _CAPITALS.search(text):
        return stretches
    pairs = list(zip(stretches, headlines, strict=True))
    prose = (_CAPITALS.sub(".", stretch) for stretch, headline in pairs if not headline)
    known = notation.spellings_in(prose)
    return [
        restore(stretch, known if stretch.isupper() else ChainMap(_odd_shapes(stretch), known))
        if headline
        else _CAPITALS.sub(lambda run: restore(run[0], known), stretch)
        for stretch, headline in pairs
    ]


def _odd_shapes(title: str) -> dict[str, str]:
    """In a title, "QX" and "McAllen" are spelt so on purpose."""
    return {word.lower(): word for word in re.findall(r"\w\w+", title) if not word[1:].islower()}


def _is_caseless(text: str) -> bool:
    """Whether the text is all in one case, but for a stray word."""
    if text.isupper() or text.islower():
        return True
    most = len(text) / _CHARACTERS_PER_STRAY_CAPITAL
    return text[:1].islower() and sum(map(str.isupper, text)) < most


def _is_headline(stretches: list[str], n: int, notation: Notation) -> bool:
    stretch = stretches[n]
    if stretch.isupper():
        return " " in stretch
    if is_field(stretch) and stretch.partition(":")[0].lower() not in notation.HEADLINE_FIELDS:
        return False
    # Elsewhere, a line of capitalised words is more likely a name or an address.
    heads_prose = n == 0 or is_field(stretch) or any(map(is_finished, stretches[n + 1 : n + 2]))
    return heads_prose and len(stretch) < _LONGEST_HEADLINE and is_title(stretch, notation)
