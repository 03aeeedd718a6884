"""Whether a word, or a whole text, is English."""

import gzip
import re
from functools import cache
from pathlib import Path

from spacy_wrapup.lang.en.spelling import NAME_PARTICLES, Kind, known_spellings
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.lang.identifying import is_clearly_not, sample_of
from spacy_wrapup.model.names import loose

# Built by `scripts/build_case_table.py`.
WORDS = Path(__file__).parent / "data" / "words.txt.gz"
# Common in English and not in its neighbours, as "of" and "in" are.
_FUNCTION_WORDS = words("the and that with from by it this are were not")
# Four words in a row. Tables and forms have few.
_PROSE = re.compile(r"\b(?:[^\W\d_]+(?:['’-][^\W\d_]+)?,?[ \n]){3,}[^\W\d_]+")
# The dictionary has most pairs of letters, as symbols and abbreviations.
_LONG_WORD = re.compile(r"[^\W\d_]{3,}")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
# English prose has an eighth of function words, and the dictionary has nine tenths of its words.
_FUNCTION_SHARE, _ORDINARY_SHARE = 0.05, 0.7
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "x", "ok", "done", "\u2713"), True)
_TRUTHS |= dict.fromkeys(("no", "n", "false", "0"), False)


def truth(word: str) -> bool | None:
    """Whether it says yes or no, if either."""
    return _TRUTHS.get(loose(word).removesuffix("."))


def plurals(word: str) -> set[str]:
    """The regular plurals that a word might have."""
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return {word + "s", word + "es"}
    return {word + "s", word[:-1] + "ies"} if word.endswith("y") else {word + "s"}


@cache
def _ordinary_words() -> frozenset[str]:
    return words(gzip.decompress(WORDS.read_bytes()).decode())


def is_word(word: str) -> bool:
    """Whether it is a form of a word in the dictionary, or a well-known name, in any case."""
    kind, _ = known_spellings().get(word.lower(), (Kind.PLAIN, word))
    return kind >= Kind.CAPITAL or word.lower() in _ordinary_words()


def is_foreign(text: str) -> bool:
    """Whether a text is clearly in another language. One with little prose is not."""
    sample = sample_of(text)
    spaced = sample.lower().split()
    if sum(map(_FUNCTION_WORDS.__contains__, spaced)) > _FUNCTION_SHARE * len(spaced):
        return False
    # Names belong to no language.
    prose = _LONG_WORD.findall(" ".join(_PROSE.findall(sample)))
    plain = [word.lower() for word in prose if word.islower() or sample.isupper()]
    plain = [word for word in plain if word not in NAME_PARTICLES]
    ordinary = sum(word in _ordinary_words() for word in plain)
    if ordinary >= max(_ORDINARY_SHARE * len(plain), len(_NOT_LATIN.findall(sample))):
        return False
    return is_clearly_not("en", sample)
