# ruff: noqa: F401
"""Any language as `lang.Grammar`. What differs comes from the profile of `Tokens.language`."""

from typing import NoReturn

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.general.clauses import clauses, extraction_patterns, noun_clauses
from spacy_wrapup.lang.general.modality import modality
from spacy_wrapup.lang.general.parses import prepare
from spacy_wrapup.lang.general.phrases import MODIFIERS, phrase, phrase_head, relation, wholes
from spacy_wrapup.lang.general.references import (
    aliases,
    antecedents,
    describe,
    general_terms,
    name_at,
    name_for,
    stands_for,
)

SUBJECTS = ("nsubj", "nsubj:pass")
OBJECTS = ("obj",)
LISTED = ("conj", "appos")
HAS_WORDNET = False
CIRCUMSTANCES = {"DATE": "dates", "TIME": "dates", "GPE": "places", "LOC": "places"}


def hypernyms(lemma: str, pos: str) -> tuple[str, ...]:
    return ()


def hierarchy(pos: str) -> NoReturn:
    raise WrapupError("The WordNet that comes with spacy-wrapup is for English only.")


def asks_for(question: str) -> str | None:
    """Questions are not parsed, so only a slot's kind says what its answer is."""
    return None
