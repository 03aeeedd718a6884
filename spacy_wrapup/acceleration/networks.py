from spacy_wrapup.acceleration.encoding import set_tensors
from spacy_wrapup.acceleration.entities import set_entities

__all__ = ["set_entities", "set_tensors"]
