"""Whether a word, or a whole text, is English."""

import re

from spacy_wrapup.lang.en.spelling import Kind, known_spellings
from spacy_wrapup.lang.en.words import words

_ENDING = re.compile(r"(?:ie[sd]|e[sd]|ing|s)$")
# The commonest words that are not also common in a neighbouring language, as "a" and "in" are.
_FUNCTION_WORDS = words("the of and to that with for from by it this are were be has have not at")
# Five words in a row, or a long word of a script without spaces. Tables and forms have few.
_PROSE = re.compile(r"\b(?:[^\W\d_]+(?:['’][^\W\d_]+)?,?[ \n]){4,}[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
# Characters read at the start of a text and in its middle; words or letters needed for a verdict.
_SAMPLE, _FEWEST = 600, 8
# English prose has a fifth of function words and nine tenths of known words. Its neighbours have
# under a fiftieth, and about a third.
_FUNCTION_SHARE, _KNOWN_SHARE = 0.08, 0.6


def plurals(word: str) -> set[str]:
    """The regular plurals that a word might have."""
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return {word + "s", word + "es"}
    return {word + "s", word[:-1] + "ies"} if word.endswith("y") else {word + "s"}


def is_word(word: str) -> bool:
    """Whether the case table or WordNet has it, in any case. Some adjectives are in neither."""
    from spacy_wrapup.lang.en.wordnet import hypernyms

    word = word.lower()
    if word in known_spellings():
        return True
    stem = _ENDING.sub("", word)
    undoubled = stem[:-1] if stem[-2:-1] == stem[-1:] else stem
    stems = (word,) if stem == word else (word, stem, stem + "e", stem + "y", undoubled)
    return any(hypernyms(stem, pos) for stem in stems for pos in "nv")


def is_foreign(text: str) -> bool:
    """Whether a text is clearly in another language. One with little prose is not."""
    middle = max(len(text) // 2, _SAMPLE)
    sample = text[:_SAMPLE] + text[middle : middle + _SAMPLE]
    spaced = sample.lower().split()
    if sum(map(_FUNCTION_WORDS.__contains__, spaced)) > _FUNCTION_SHARE * len(spaced):
        return False
    if len(_NOT_LATIN.findall(sample)) > max(_FEWEST, sum(map(str.isalpha, sample)) / 2):
        return True
    prose = " ".join(_PROSE.findall(sample)).replace(",", "").split()
    # Names belong to no language.
    plain = [word.lower() for word in prose if word.islower() or sample.isupper()]
    known = sum(map(_is_ordinary, plain))
    return len(plain) >= _FEWEST and known < _KNOWN_SHARE * len(plain)


def _is_ordinary(word: str) -> bool:
    """The case table also has names, and the shortest words of other languages."""
    if len(word) < 3:
        return word in ("of", "to", "in", "is", "it", "at", "by", "be", "on", "or", "as", "we")
    return known_spellings().get(word, (Kind.PLAIN,))[0] < Kind.CAPITAL and is_word(word)
