"""Turn documents into linked records with spaCy."""

from importlib import import_module
from typing import Any

from spacy_wrapup.errors import WrapupError

# spaCy imports this package for every pipeline, so these are imported on first use.
_MODULES = {"to_line": "components.results", "explain": "report.inquiry", "render": "report.page"}

__all__ = ["WrapupError", "explain", "render", "to_line"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
