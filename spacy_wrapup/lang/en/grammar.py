"""English as `lang.Grammar`."""

from spacy_wrapup.lang.en.modality import modality
from spacy_wrapup.lang.en.phrases import phrase
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.lang.en.wordnet import hypernyms

__all__ = ["extraction_patterns", "hypernyms", "modality", "phrase"]
