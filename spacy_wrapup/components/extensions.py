"""The `._` attributes: read-only views of the plain data that components store."""

import warnings
from functools import partial
from importlib import import_module
from typing import Any

from spacy.tokens import Doc, Span

# Each attribute's getter is the function of that name in the component's module.
_MODULES = {
    "svo": "svo",
    "pattern_matches": "patterns",
    "relevance": "patterns",
    "pattern_relevance": "patterns",
    "concept_nodes": "concepts",
    "referents": "coref",
    "records": "discourse",
}


def _view(attribute: str, owner: Doc | Span) -> Any:
    module = import_module(f"spacy_wrapup.components.{_MODULES[attribute]}")
    return getattr(module, attribute)(owner)


def register_extensions(*needed: str) -> None:
    """Set every attribute whose name is free. One that the user has set is left as it is."""
    for attribute, module in _MODULES.items():
        owner: Any = Span if attribute == "pattern_relevance" else Doc
        if not owner.has_extension(attribute):
            owner.set_extension(attribute, getter=partial(_view, attribute))
        _, _, getter, _ = owner.get_extension(attribute)
        if attribute in needed and getattr(getter, "func", None) is not _view:
            name = owner.__name__.lower()
            warnings.warn(
                f"Other code has set {name}._.{attribute}, so it will not show what spacy-wrapup "
                f"finds. Read that with spacy_wrapup.components.{module}.{attribute}({name}), or "
                "give the other extension another name.",
                stacklevel=2,
            )
