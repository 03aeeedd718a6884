"""spaCy's attribute ruler and lemmatizer, applied to a batch of Docs at once.

Token by token these two take a quarter of the parsing time. The results are the same.
"""

import re
from bisect import bisect
from functools import cached_property, partial
from typing import Any

import numpy as np
from spacy import attrs
from spacy.strings import StringStore
from spacy.tokens import Doc, Token

from spacy_wrapup.acceleration.distinct import attributes, by_doc, distinct

_READ = ["LOWER", "TAG", "DEP", "IS_SPACE"]
_WRITTEN = [attrs.TAG, attrs.POS, attrs.MORPH, attrs.LEMMA, attrs.DEP]
_COMPARISONS = [{"IN"}, {"NOT_IN"}, {"REGEX"}]
_MOST_CACHED_LEMMAS = 50_000


class _IndexedWords(list[str]):
    """Saved as the list that it was, but searched as a set."""

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self)

    def __contains__(self, word: object) -> bool:
        return word in self._members


def index_known_words(lemmatizer: Any) -> None:
    """For each new word, spaCy reads through a list of all the words of its part of speech."""
    # A pipeline that is being loaded has no lists yet, so this waits for the first word.
    lemmatizer.lemmatize = partial(_index_then_lemmatize, lemmatizer, lemmatizer.lemmatize)


def _index_then_lemmatize(lemmatizer: Any, lemmatize: Any, token: Token) -> list[str]:
    table = lemmatizer.lookups.get_table("lemma_index", {})
    for part_of_speech, words in list(table.items()):
        table[part_of_speech] = _IndexedWords(words)
    lemmatizer.lemmatize = lemmatize
    return lemmatize(token)


def set_lemmas(lemmatizer: Any, docs: list[Doc]) -> bool:
    if lemmatizer.mode != "rule":
        return False
    # spaCy's own cache, which it neither fills with base forms nor ever empties.
    cache = lemmatizer.cache
    rows = attributes(docs, ["ORTH", "POS", "MORPH", "LEMMA"])
    firsts, which = distinct(rows)
    starts = np.cumsum([0, *map(len, docs)]).tolist()
    lemmas = []
    for place, (orth, pos, morph, lemma) in zip(
        firsts.tolist(), rows[firsts].tolist(), strict=True
    ):
        if lemmatizer.overwrite or not lemma:
            if (forms := cache.get((orth, pos, morph))) is None:
                number = bisect(starts, place) - 1
                token = docs[number][place - starts[number]]
                forms = cache[orth, pos, morph] = lemmatizer.lemmatize(token)
            lemma = docs[0].vocab.strings.add(forms[0])
        lemmas.append(lemma)
    for doc, column in zip(docs, by_doc(docs, np.array(lemmas, np.uint64)[which]), strict=True):
        doc.from_array(["LEMMA"], column)
    if len(cache) > _MOST_CACHED_LEMMAS:
        cache.clear()
    return True


def set_attributes(ruler: Any, docs: list[Doc]) -> bool:
    """Returns False, having changed nothing, if a rule is of a kind that only spaCy can apply."""
    if not _has_plain_rules(ruler):
        return False
    columns = dict(zip(_READ, attributes(docs, _READ).T.copy(), strict=True))
    written = attributes(docs, _WRITTEN)
    # How many tokens of its Doc are left, from each token on.
    left = np.concatenate([np.arange(len(doc), 0, -1) for doc in docs])
    for rule, values in zip(ruler.patterns, ruler.attrs, strict=True):
        for pattern in rule["patterns"]:
            starts = np.flatnonzero(left >= len(pattern))
            for step, token in enumerate(pattern):
                for name, wanted in token.items():
                    starts = starts[
                        _meets(columns[name][starts + step], wanted, ruler.vocab.strings)
                    ]
            for attribute, value in values.items():
                written[starts + rule["index"] % len(pattern), _WRITTEN.index(attribute)] = value
    for doc, rows in zip(docs, by_doc(docs, written), strict=True):
        doc.from_array(_WRITTEN, rows)
    return True


def _has_plain_rules(ruler: Any) -> bool:
    return all(set(values) <= set(_WRITTEN) for values in ruler.attrs) and all(
        -len(pattern) <= rule["index"] < len(pattern) and all(map(_is_plain, pattern))
        for rule in ruler.patterns
        for pattern in rule["patterns"]
    )


def _is_plain(token: dict[str, Any]) -> bool:
    return all(
        name in _READ
        and (
            isinstance(wanted, str | bool)
            or (
                isinstance(wanted, dict)
                and set(wanted) in _COMPARISONS
                and isinstance(wanted.get("REGEX", ""), str)
            )
        )
        for name, wanted in token.items()
    )


def _meets(hashes: np.ndarray, wanted: Any, strings: StringStore) -> np.ndarray:
    if isinstance(wanted, bool):
        return hashes == wanted
    if isinstance(wanted, str):
        return hashes == strings[wanted]
    ((comparison, operand),) = wanted.items()
    if comparison == "REGEX":
        search = re.compile(operand).search
        listed = [key for key in np.unique(hashes).tolist() if search(strings[key])]
    else:
        listed = [strings[item] if isinstance(item, str) else item for item in operand]
    return np.isin(hashes, np.array(listed, dtype=np.uint64), invert=comparison == "NOT_IN")
