"""How a word is usually capitalised, before its neighbours are looked at."""

import gzip
import json
import re
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files

from spacy_wrapup.lang.en.words import LEGAL_FORMS, MONTHS, TITLES, WEEKDAYS, words


class Kind(IntEnum):
    PLAIN = 0  # "said"
    CONTENT = 1  # "paper": small, unless it must be part of a name
    JOINING = 2  # "bank": small, but capitalised beside a name
    CAPITAL = 3  # "Monday", "French": capitalised, but no sign that its neighbours are
    NAME = 4


NAME_PARTICLES = words("de del da das do dos du van von der den y bin ibn")
_ORDINARY_ENDING = re.compile(
    r"\w{3}(?:ing|[^e]ed|tions?|sions?|ments?|ness|ously|ally|ous|is[mt]s?|i[sz]es?|ives?|able)$"
)
_ACRONYM = re.compile(r"[a-z]{1,3}|[b-df-hj-np-tv-xz]+|[a-z]+\d\w*|\w(?:\.\w)+")
_SMALL_ABBREVIATIONS = words("a.m p.m e.g i.e vs etc")


def _table() -> dict[str, list[str]]:
    data = files("spacy_wrapup.lang.en").joinpath("data/case.json.gz").read_bytes()
    return json.loads(gzip.decompress(data))


@cache
def known_spellings() -> dict[str, tuple[Kind, str]]:
    table = _table()
    known = {form.lower(): (kind, form) for kind in Kind for form in table[kind.name.lower()]}
    known |= {word: (Kind.PLAIN, word) for word in NAME_PARTICLES | _SMALL_ABBREVIATIONS | {"a"}}
    known |= {word: (Kind.CAPITAL, word.title()) for word in WEEKDAYS | MONTHS | {"i"}}
    known |= {word: (Kind.NAME, word.title()) for word in TITLES}
    known |= {w: (Kind.NAME, w.title()) for w in LEGAL_FORMS & {"inc", "corp", "co", "ltd", "cos"}}
    return known


@cache
def phrases() -> dict[tuple[str, str], list[list[str]]]:
    """Names made of ordinary words ("White House"), by their first two words in lower case."""
    found: dict[tuple[str, str], list[list[str]]] = {}
    for phrase in _table()["phrases"]:
        first, second, *_ = phrase.lower().split()
        found.setdefault((first, second), []).append(phrase.split())
    return found


@lru_cache(maxsize=50_000)
def usual_spelling(word: str) -> tuple[Kind, str]:
    """The kind and spelling of a lower-case word. An unknown word is a name."""
    if known := known_spellings().get(word):
        return known
    if word[0].isdigit() or word.endswith(("n't", "n’t")):
        return Kind.PLAIN, word
    if clitic := re.fullmatch(r"(.+)(['’])(\w+)", word):
        stem, apostrophe, rest = clitic.groups()
        if len(stem) == 1 and len(rest) > 2 and rest != "clock":
            return Kind.NAME, word.title()
        kind, spelling = usual_spelling(stem)
        return kind, spelling + apostrophe + rest
    return guess_spelling(word)


def is_name(word: str) -> bool:
    """Whether a word has a capital that it would also have inside a sentence."""
    return word.istitle() and usual_spelling(word.lower())[0] == Kind.NAME


def guess_spelling(word: str) -> tuple[Kind, str]:
    """What the shape of a word suggests. The table holds only the words that this gets wrong."""
    if _ACRONYM.fullmatch(word):
        return Kind.CAPITAL, word.upper()
    if _ORDINARY_ENDING.search(word):
        return Kind.PLAIN, word
    return Kind.NAME, word.capitalize()
