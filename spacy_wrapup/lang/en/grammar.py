# ruff: noqa: F401
"""English as `lang.Grammar`."""

from spacy.tokens import Doc

from spacy_wrapup.lang.en.clauses import clauses
from spacy_wrapup.lang.en.descriptions import describe, general_terms, name_for, stands_for
from spacy_wrapup.lang.en.modality import modality
from spacy_wrapup.lang.en.names import aliases, name_at
from spacy_wrapup.lang.en.nominals import noun_clauses
from spacy_wrapup.lang.en.phrases import MODIFIERS, phrase, phrase_head, wholes
from spacy_wrapup.lang.en.pronouns import antecedents
from spacy_wrapup.lang.en.questions import asks_for
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.lang.en.wordnet import hierarchy, hypernyms
from spacy_wrapup.text.tokens import Tokens

SUBJECTS = ("nsubj", "nsubjpass")
OBJECTS = ("dobj",)
LISTED = ("conj", "appos")
HAS_WORDNET = True
CIRCUMSTANCES = {"DATE": "dates", "TIME": "dates", "GPE": "places", "LOC": "places"}


def prepare(tokens: Tokens, doc: Doc) -> None:
    """The rules read the parser's own labels."""


def relation(tokens: Tokens, word: int) -> str:
    return tokens.lower[word] if tokens.deps[word] == "prep" else tokens.deps[word]
