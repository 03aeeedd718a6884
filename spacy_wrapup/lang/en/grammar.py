# ruff: noqa: F401
"""English as `lang.Grammar`."""

from spacy_wrapup.lang.en.clauses import clauses
from spacy_wrapup.lang.en.descriptions import describe, general_terms, name_for, stands_for
from spacy_wrapup.lang.en.modality import modality
from spacy_wrapup.lang.en.names import aliases, name_at
from spacy_wrapup.lang.en.phrases import MODIFIERS, phrase, phrase_head, wholes
from spacy_wrapup.lang.en.pronouns import antecedents
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.lang.en.wordnet import hierarchy, hypernyms

SUBJECTS = ("nsubj", "nsubjpass")
OBJECTS = ("dobj",)
LISTED = ("conj", "appos")
PREPOSITION = "prep"
CIRCUMSTANCES = {"DATE": "dates", "TIME": "dates", "GPE": "places", "LOC": "places"}
