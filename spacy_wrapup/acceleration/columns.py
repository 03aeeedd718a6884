"""The annotations of a Doc's words as an array: a row for each word, with no rows for the gaps."""

from itertools import compress
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_wrapup.text.readable import Places, word_heads

_COLUMNS: list[Any] = [
    *("HEAD", "DEP", "POS", "TAG", "MORPH", "LEMMA", "NORM", "SENT_START"),
    *("ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"),
]
_HEAD, _DEP, _POS, _TAG, _MORPH, _LEMMA, _NORM, _SENT_START, _IOB = range(9)
_INSIDE, _OUTSIDE, _BEGINS = 1, 2, 3


def read_words(doc: Doc, tokens: np.ndarray) -> np.ndarray:
    """A sentence or an entity that begins in a gap begins at the next word."""
    every = doc.to_array(_COLUMNS)
    if len(tokens) == len(doc):
        return every
    rows = every[tokens]
    rows[:, _HEAD] = word_heads(tokens, rows[:, _HEAD].view(np.int64)) - np.arange(len(tokens))
    for column, begins in ((_SENT_START, 1), (_IOB, _BEGINS)):
        is_first = np.diff(np.cumsum(every[:, column] == begins)[tokens], prepend=0) > 0
        if column == _IOB:
            is_first &= rows[:, _IOB] == _INSIDE
        rows[is_first, column] = begins
    return rows


def lend_words(doc: Doc, tokens: np.ndarray, copy: Doc) -> np.ndarray:
    """Give the copy the annotations of these tokens of the Doc, and return them."""
    rows, blank = read_words(doc, tokens), copy.to_array(_COLUMNS)
    # A norm that is only the lower case was set by nobody, and the copy may be spelt otherwise.
    lower, spelling = doc.to_array(["LOWER", "ORTH"])[tokens].T
    is_unset = (rows[:, _NORM] == lower) & (spelling != copy.to_array("ORTH"))
    rows[is_unset, _NORM] = blank[is_unset, _NORM]
    _write(copy, rows, (rows != blank).any(axis=0))
    return rows


def write_words(doc: Doc, words: Places, before: np.ndarray, after: np.ndarray) -> None:
    """Write what has changed. The gaps keep their own annotations unless the words lost theirs."""
    own, is_new = doc.to_array(_COLUMNS), after != before
    rows = _with_gaps(doc, words, after, np.cumsum(own[:, _SENT_START] == 1))
    may_stay = ~(is_new & (before != 0)).any(axis=0)
    may_stay[_HEAD] = False
    _write(doc, np.where((own != 0) & may_stay, own, rows), is_new.any(axis=0))


def write_tokenizers(doc: Doc, words: Places, rows: np.ndarray) -> None:
    """spaCy's own tokenizer sets only norms, which are quicker to write. Others may set more."""
    if np.count_nonzero(rows[1:]) > np.count_nonzero(rows[1:, _NORM]):
        write_words(doc, words, read_words(doc, words.tokens), rows)
    else:
        norms = np.zeros((len(doc), len(_COLUMNS)), np.uint64)
        norms[words.tokens] = rows
        _write(doc, norms, np.arange(len(_COLUMNS)) == _NORM)


def _write(doc: Doc, rows: Any, columns: Any) -> None:
    # spaCy works out sentences and subtrees only from both.
    columns[[_HEAD, _DEP]] = columns[_HEAD] or columns[_DEP]
    if columns.any():
        doc.from_array(list(compress(_COLUMNS, columns)), rows[:, columns])


def _with_gaps(doc: Doc, words: Places, after: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """A row for every token. A gap is annotated as spaCy's pipelines annotate white space."""
    tokens = words.tokens
    rows = np.zeros((len(doc), len(_COLUMNS)), np.uint64)
    rows[tokens] = after
    rows[tokens, _HEAD] = tokens[np.arange(len(tokens)) + after[:, _HEAD].view(np.int64)] - tokens
    gaps = np.delete(np.arange(len(doc)), tokens)
    following = np.searchsorted(tokens, gaps)
    previous, following = (following - 1).clip(0), following.clip(max=len(tokens) - 1)
    left, right = tokens[previous], tokens[following]
    offsets, spellings = doc.to_array(["IDX", "ORTH"])[gaps].T

    # It hangs on the word before it, unless a sentence is known to begin between the two.
    opens = (sentences[gaps] != sentences[left]) & (sentences[gaps] == sentences[right])
    rows[gaps, _HEAD] = np.where(opens, right, left) - gaps
    labels = [doc.vocab.strings.add(label) for label in ("dep", "SPACE", "_SP")]
    rows[gaps, _DEP:_LEMMA] = np.array([*labels, doc.vocab.morphology.add("")], np.uint64)
    rows[gaps, _LEMMA], rows[gaps, _IOB] = spellings, _OUTSIDE
    # It is part of an entity that goes on after it, or that its own broken word is in.
    is_inside = (left < gaps) & np.isin(rows[left, _IOB], (_INSIDE, _BEGINS))
    goes_on = (gaps < right) & (rows[right, _IOB] == _INSIDE)
    is_inside &= goes_on | (offsets.astype(np.int64) < words.ends[previous])
    rows[gaps[is_inside], _IOB:] = rows[left[is_inside], _IOB:]
    rows[gaps[is_inside], _IOB] = _INSIDE
    return rows
