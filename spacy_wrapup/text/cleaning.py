"""The text that the parser reads: the user's characters, with ordinary case and spacing."""

import re
from collections import ChainMap
from collections.abc import Iterable

from spacy_wrapup.lang import Notation, notation
from spacy_wrapup.text.hiding import Joiner, hide, rejoin
from spacy_wrapup.text.layout import is_field, is_finished, is_title, mark_breaks
from spacy_wrapup.text.readable import BREAK, code_points, seen_offsets, unglued

_CAPITALS = re.compile(r"(?<!\S)[A-Z][A-Z'’]+(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*){3,}(?!\w)")
# Prose has a capital in about 40 characters. A text with far fewer has lost its case.
_CHARACTERS_PER_STRAY_CAPITAL = 200
_LONGEST_HEADLINE = 200


def clean(text: str, language: str, only: Iterable[tuple[int, int]] | None = None) -> str:
    """The readable form of a text. Given `only`, all outside these ordered ranges is hidden."""
    if only is not None:
        pieces: list[str] = []
        done = 0
        for start, end in only:
            pieces += "\n" * (start - done), text[start:end]
            done = end
        text = "".join(pieces).ljust(len(text))
    joiner = Joiner(text, language)
    readable = rejoin(mark_breaks(hide(text, joiner), notation(language)), joiner)
    before = passages(readable)
    after = _restore_case(before, notation(language))
    if after == before:
        return readable
    codes = code_points(readable).copy()
    codes[seen_offsets(readable)] = code_points("".join(after).replace(" ", ""))
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def passages(readable: str) -> list[str]:
    """The stretches that no sentence runs out of, with single spaces between their words."""
    spaced = (" ".join(passage.split()) for passage in unglued(readable).split(BREAK))
    return [passage for passage in spaced if passage]


def _restore_case(passages: list[str], notation: Notation) -> list[str]:
    text, restore = " ".join(passages), notation.restore_case
    if _is_caseless(text):
        known = notation.acronyms_in(text)
        return [restore(passage, known) for passage in passages]
    headlines = [_is_headline(passages, n, notation) for n in range(len(passages))]
    if not any(headlines) and not _CAPITALS.search(text):
        return passages
    pairs = list(zip(passages, headlines, strict=True))
    prose = (_CAPITALS.sub(".", passage) for passage, headline in pairs if not headline)
    known = notation.spellings_in(prose)
    return [
        restore(passage, known if passage.isupper() else ChainMap(_odd_shapes(passage), known))
        if headline
        else _CAPITALS.sub(lambda run: restore(run[0], known), passage)
        for passage, headline in pairs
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


def _is_headline(passages: list[str], n: int, notation: Notation) -> bool:
    passage = passages[n]
    if passage.isupper():
        return " " in passage
    if is_field(passage) and passage.partition(":")[0].lower() not in notation.HEADLINE_FIELDS:
        return False
    # Elsewhere, a line of capitalised words is more likely a name or an address.
    heads_prose = n == 0 or is_field(passage) or any(map(is_finished, passages[n + 1 : n + 2]))
    return heads_prose and len(passage) < _LONGEST_HEADLINE and is_title(passage, notation)
