"""The `doc._` attributes: read-only views of the plain data that components store."""

import warnings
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


def register_extensions(*needed: str) -> None:
    """Set every attribute whose name is free. One that the user has set is left as it is."""
    for attribute in _MODULES:
        if not Doc.has_extension(attribute):
            Doc.set_extension(attribute, getter=partial(_view, attribute))
        _, _, getter, _ = Doc.get_extension(attribute)
        if attribute in needed and getattr(getter, "func", None) is not _view:
            warnings.warn(
                f"Other code has set doc._.{attribute}, so it will not show what spacy-wrapup "
                f"finds. Read that with spacy_wrapup.components.{_MODULES[attribute]}."
                f"{attribute}(doc), or give the other extension another name.",
                stacklevel=2,
            )
