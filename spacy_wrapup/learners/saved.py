"""A stage's model from what it saved."""

from importlib import import_module
from typing import Any

from spacy_wrapup.learners.base import Model

_MODULES = {
    "boosted": "boosted",
    "id3": "id3.learner",
    "leaning": "leaning",
    "untrained": "untrained",
}


def model_from_dict(data: dict[str, Any]) -> Model:
    return import_module(f"spacy_wrapup.learners.{_MODULES[data['learner']]}").from_dict(data)
