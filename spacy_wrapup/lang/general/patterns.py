"""Pieces of regular expressions."""

import re
from collections.abc import Iterable

from spacy_wrapup.model.folding import SPACED_LETTER, UNSPACED

WORD_START = rf"(?-i:(?<!{SPACED_LETTER}))"
WORD_END = rf"(?-i:(?<=[{UNSPACED}'’])|(?!{SPACED_LETTER}))"


def any_of(phrases: Iterable[str]) -> str:
    """The longest that fits. With no phrases, it matches nothing."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    spelt = (r"\s+".join(map(re.escape, phrase.split())) for phrase in ordered)
    return "(?:{})".format("|".join(spelt).replace("'", "['’]") or "(?!)")


def plain(words: str) -> str:
    """As the phrase that `any_of` matched is listed."""
    return " ".join(words.lower().replace("’", "'").split())
