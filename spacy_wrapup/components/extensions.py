"""The `doc._` attributes: read-only views of the plain data that components store."""

from functools import partial
from importlib import import_module
from typing import Any

from spacy.tokens import Doc

# Each attribute's getter is the function of that name in the component's module.
_MODULES = {
    "svo": "svo",
    "pattern_matches": "patterns",
    "relevance": "patterns",
    "concept_nodes": "concepts",
    "referents": "coref",
    "records": "discourse",
}


def _view(attribute: str, doc: Doc) -> Any:
    module = import_module(f"spacy_wrapup.components.{_MODULES[attribute]}")
    return getattr(module, attribute)(doc)


def register_extensions(*attributes: str) -> None:
    """Set the named attributes, or every one whose name no other package has taken."""
    for attribute in attributes or [name for name in _MODULES if not Doc.has_extension(name)]:
        Doc.set_extension(attribute, getter=partial(_view, attribute), force=True)
