"""spaCy's attribute ruler, applied to a batch of Docs at once, and its lemmatizer's tables."""

import re
from functools import cached_property, partial
from typing import Any

import numpy as np
from spacy import attrs
from spacy.strings import StringStore
from spacy.tokens import Doc, Token

from spacy_wrapup.acceleration.batches import attributes, by_doc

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


class _BoundedCache(dict[Any, Any]):
    def __setitem__(self, word: Any, lemmas: Any) -> None:
        if len(self) > _MOST_CACHED_LEMMAS:
            self.clear()
        super().__setitem__(word, lemmas)


def prepare_lemmatizer(lemmatizer: Any) -> None:
    """spaCy reads through a long list for each new word, and never empties its cache."""
    lemmatizer.cache = _BoundedCache()
    # A pipeline that is being loaded has no lists yet, so this waits for the first word.
    lemmatizer.lemmatize = partial(_index_then_lemmatize, lemmatizer, lemmatizer.lemmatize)


def _index_then_lemmatize(lemmatizer: Any, lemmatize: Any, token: Token) -> list[str]:
    table = lemmatizer.lookups.get_table("lemma_index", {})
    for part_of_speech, words in list(table.items()):
        table[part_of_speech] = _IndexedWords(words)
    lemmatizer.lemmatize = lemmatize
    return lemmatize(token)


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
