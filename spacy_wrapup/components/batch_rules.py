"""spaCy's attribute ruler and lemmatizer, applied to a batch of Docs at once.

Token by token these two take a quarter of the parsing time. The results are the same.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy import attrs
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.pipeline import AttributeRuler
from spacy.strings import StringStore
from spacy.tokens import Doc

_READ = ["LOWER", "TAG", "DEP", "IS_SPACE"]
_WRITTEN = [attrs.TAG, attrs.POS, attrs.MORPH, attrs.LEMMA, attrs.DEP]
_COMPARISONS = [{"IN"}, {"NOT_IN"}, {"REGEX"}]
_MOST_CACHED_LEMMAS = 20_000


def batch_version(component: Any) -> Callable[[list[Doc]], None] | None:
    """A function that annotates Docs as the component does, if there is a quicker one."""
    if type(component) is EnglishLemmatizer:
        return partial(_lemmatize, component)
    if type(component) is AttributeRuler and _has_plain_rules(component):
        return partial(_apply_rules, component)
    return None


def _lemmatize(lemmatizer: EnglishLemmatizer, docs: list[Doc]) -> None:
    lemmas: dict[tuple[int, ...], int] = {}
    for doc in docs:
        column = []
        rows = doc.to_array(["LEMMA", "ORTH", "POS", "MORPH"]).tolist()
        for index, row in enumerate(map(tuple, rows)):
            if row[0] and not lemmatizer.overwrite:
                lemmas[row] = row[0]
            elif row not in lemmas:
                lemmas[row] = doc.vocab.strings.add(lemmatizer.lemmatize(doc[index])[0])
            column.append(lemmas[row])
        doc.from_array(["LEMMA"], np.array(column, dtype=np.uint64))  # type: ignore[arg-type]
    # spaCy never empties this, even at the end of a memory zone.
    if len(lemmatizer.cache) > _MOST_CACHED_LEMMAS:
        lemmatizer.cache.clear()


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


def _apply_rules(ruler: Any, docs: list[Doc]) -> None:
    columns = {name: np.concatenate([doc.to_array(name) for doc in docs]) for name in _READ}
    written = np.vstack([doc.to_array(_WRITTEN) for doc in docs])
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
    ends = np.cumsum([len(doc) for doc in docs])
    for doc, rows in zip(docs, np.split(written, ends[:-1]), strict=True):
        doc.from_array(_WRITTEN, rows)  # type: ignore[arg-type]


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
