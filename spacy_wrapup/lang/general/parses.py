"""Brings any base's parse to one form: Universal Dependencies, with few subtypes."""

from functools import lru_cache

import numpy as np
from spacy.morphology import Morphology
from spacy.tokens import Doc

from spacy_wrapup.lang import notation
from spacy_wrapup.lang.profile import meanings, profile, words
from spacy_wrapup.lang.units import is_currency
from spacy_wrapup.text.tokens import Tokens

AMOUNTS = words("DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL")
_KEPT = words("nsubj:pass aux:pass expl:pass obl:agent nmod:poss compound:prt")
# From the first version of Universal Dependencies, which the Chinese pipelines have.
_OLDER = meanings(
    obj="dobj", obl="nmod:prep nmod:tmod nmod:range", flat="name", advmod="neg",
    compound="nmod:assmod mark:clf",
) | {"nsubjpass": "nsubj:pass", "auxpass": "aux:pass"}  # fmt: skip
# What English tags tell of a word.
_IN_TAGS = ("VerbForm", "Number", "PronType")


def prepare(tokens: Tokens, doc: Doc) -> None:
    hashes = doc.to_array("MORPH")[np.array(tokens.doc_index, dtype=int)].tolist()
    known = {key: _features(doc.vocab.strings[key]) for key in set(hashes)}
    tokens.morphs = [known[key] for key in hashes]
    # "comprar él" is the lemma of "comprarlo", and "--" that of any German sign.
    tokens.lemmas = [
        form if lemma == "--" else lemma.partition(" ")[0]
        for lemma, form in zip(tokens.lemmas, tokens.lower, strict=True)
    ]
    if rewrite := profile(tokens.language).to_universal:
        rewrite(tokens)
    tokens.deps = list(map(_label, tokens.deps))
    if tokens.tags == tokens.pos or not any(tokens.tags):
        tokens.tags = [
            " ".join([pos, *(own[name] for name in _IN_TAGS if name in own)])
            for pos, own in zip(tokens.pos, tokens.morphs, strict=True)
        ]
    _mark_amounts(tokens)


@lru_cache(maxsize=1 << 12)
def _features(morph: str) -> dict[str, str]:
    return Morphology.feats_to_dict(morph)


@lru_cache(maxsize=1 << 10)
def _label(dep: str) -> str:
    return _OLDER.get(dep) or (dep if dep in _KEPT else dep.partition(":")[0])


def _mark_amounts(tokens: Tokens) -> None:
    """Most entity recognisers outside English know only names."""
    own, types = notation(tokens.language), tokens.ent_types
    for first, stop in zip(tokens.sentence_bounds, tokens.sentence_bounds[1:], strict=False):
        offset = tokens.starts[first]
        text = tokens.readable[offset : tokens.ends[stop - 1]]
        found = [(place, "DATE") for place in own.date_places(text)]
        for (start, end), *_ in own.number_places(text):
            unit = amount.unit if (amount := own.read_number(text[start:end])) else ""
            label = "PERCENT" if unit == "%" else "MONEY" if is_currency(unit) else "QUANTITY"
            # "2000 Euro" is no year, and the 3 of "3. März" is no amount.
            found.insert(0 if unit else len(found), ((start, end), label if unit else "CARDINAL"))
        for (start, end), label in found:
            covered = tokens.covering(offset + start, offset + end)
            # A bare figure may be part of a name.
            is_weak = label == "CARDINAL" or len(covered) == 1
            if not any(types[w] in AMOUNTS or (is_weak and types[w]) for w in covered):
                for word in covered:
                    types[word], tokens.ent_begins[word] = label, word == covered.start
