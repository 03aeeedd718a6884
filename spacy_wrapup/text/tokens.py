"""A parsed Doc as plain lists: several times quicker to walk than Token objects."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cached_property, lru_cache, wraps
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc

from spacy_wrapup.lang import grammar
from spacy_wrapup.model.stored import EXCERPTS, PASSAGES
from spacy_wrapup.text.passages import only
from spacy_wrapup.text.readable import spelt, stored_readable, word_heads, word_places

_STRINGS: list[int | str] = ["LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"]
_ENTITY_BEGINS = 3
# More white space than this tells nothing new, and would fill the cache.
_LONGEST_GAP = 200
# A shorter line was ended on purpose.
_NARROWEST_WRAP = 55
# A hidden note or picture leaves one space. Angle brackets set a name off, as wide gaps do.
_HIDDEN = re.compile(r" ?[^\s<>]+ ?")
_Result = TypeVar("_Result")


class Gap(IntEnum):
    """The white space before a word."""

    NONE = 0
    SPACE = 1
    WIDE = 2
    LINE = 3
    INDENTED_LINE = 4
    PARAGRAPH = 5
    INDENTED_PARAGRAPH = 6


@lru_cache(maxsize=1024)
def _gap(space: str) -> Gap:
    space = _HIDDEN.sub(" ", space)
    *ended, last = (space + ".").splitlines()
    if not ended:
        return Gap.WIDE if "\t" in space else Gap(min(len(space), Gap.WIDE))
    return Gap((Gap.LINE if len(ended) == 1 else Gap.PARAGRAPH) + (last != "."))


class Tokens:
    """The words of a Doc, without its white space and what cleaning hid. Lists go by word."""

    def __init__(self, doc: Doc, chosen: bool = False) -> None:
        """With `chosen`, the words of only those passages that records are drawn from."""
        self.language = doc.lang_ or "en"
        self.grammar = grammar(self.language)
        self.text: str = doc.text
        # As long as the text, and the one to search for words in: see `text.readable`.
        self.readable = stored_readable(doc) or self.text
        self.derived: dict[str, Any] = {}
        shown = doc.user_data.get(PASSAGES if chosen else EXCERPTS)
        places = word_places(doc, only(self.readable, shown))
        strings = doc.to_array(_STRINGS).reshape(-1, len(_STRINGS))[places.tokens]
        # A Doc that an earlier version cleaned has only this tag to show what was hidden.
        is_word = strings[:, _STRINGS.index("TAG")] != doc.vocab.strings["_SP"]
        positions, starts, ends = (column[is_word] for column in places)
        numbers = doc.to_array(["HEAD", "SENT_START", "ENT_IOB"]).astype(np.int64)
        head_steps, sentence_starts, iob = numbers.reshape(-1, 3).T

        self.doc_index: list[int] = positions.tolist()
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = ends.tolist()
        # As the parser read them. The user's own spelling is in `text`.
        self.words = spelt(self.readable, self.starts, self.ends)
        self.lower = list(map(str.lower, self.words))
        lemmas, self.pos, self.tags, self.deps, self.ent_types = (
            _strings(doc, column) for column in strings[is_word].T
        )
        self.lemmas = [a.lower() or b for a, b in zip(lemmas, self.lower, strict=True)]
        self.ent_begins: list[bool] = (iob[positions] == _ENTITY_BEGINS).tolist()
        self.heads: list[int] = word_heads(positions, head_steps[positions]).tolist()
        _, firsts, sentences = np.unique(
            np.cumsum(sentence_starts == 1)[positions], return_index=True, return_inverse=True
        )
        self.sentences: list[int] = sentences.tolist()
        # Sentence n holds the words from sentence_bounds[n] up to sentence_bounds[n + 1].
        self.sentence_bounds: list[int] = [*firsts.tolist(), len(positions)]
        # Morphological features, for a grammar that reads them. It may also rewrite the parse.
        self.morphs: list[dict[str, str]] = []
        self.grammar.prepare(self, doc)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        found = defaultdict(list)
        for word, head in enumerate(self.heads):
            if head != word:
                found[head].append(word)
        return by_word(found, len(self))

    @cached_property
    def gaps(self) -> list[Gap]:
        """The gap before each word, and after the last. A line that only wraps leaves a space."""
        text, starts, ends = self.text, self.starts, self.ends
        inner = [_gap(text[a:b][:_LONGEST_GAP]) for a, b in zip(ends, starts[1:], strict=False)]
        gaps = [Gap.PARAGRAPH, *inner, Gap.PARAGRAPH][: len(self) + 1]
        line_starts = [word for word, gap in enumerate(gaps[:-1]) if gap >= Gap.LINE]
        for above, word in pairwise(line_starts):
            is_full = ends[word] - starts[above] > _NARROWEST_WRAP
            if is_full and self.sentences[word] == self.sentences[word - 1]:
                gaps[word] = Gap.SPACE
        return gaps

    def sentence_round(self, word: int) -> tuple[int, int]:
        """Where this word's sentence starts and stops."""
        sentence = self.sentences[word]
        return self.sentence_bounds[sentence], self.sentence_bounds[sentence + 1]

    def at(self, offset: int) -> int:
        """The word that holds this character, or else the one before it."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def covering(self, start: int, end: int) -> range:
        """The words that overlap these characters."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


def by_word(found: Mapping[int, list[_Result]], count: int) -> list[tuple[_Result, ...]]:
    """A tuple for each word: a list each would keep the garbage collector busy."""
    table: list[tuple[_Result, ...]] = [()] * count
    for word, items in found.items():
        table[word] = tuple(items)
    return table


def once(function: Callable[[Tokens], _Result]) -> Callable[[Tokens], _Result]:
    """Compute a function of the words only the first time that it is asked for."""
    key = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def remembered(tokens: Tokens) -> _Result:
        if key not in tokens.derived:
            tokens.derived[key] = function(tokens)
        return tokens.derived[key]

    return remembered


def _strings(doc: Doc, hashes: np.ndarray) -> list[str]:
    keys = hashes.tolist()
    strings = doc.vocab.strings
    names = {key: strings[key] for key in set(keys)}
    return list(map(names.__getitem__, keys))
