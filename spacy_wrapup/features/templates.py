"""The registry of feature templates. A saved pipeline names those that it was trained on.

A released template never changes what it computes: a better one gets a new name.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from math import log2
from sys import intern
from typing import Any, TypeVar

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.decisions import Features

Template = TypeVar("Template", bound=Callable[..., Any])

TEMPLATES: dict[str, Callable[..., Any]] = {}
# Counts below this are kept exactly.
_EXACT = 5


def template(name: str) -> Callable[[Template], Template]:
    def register(function: Template) -> Template:
        TEMPLATES[name] = function
        return function

    return register


def known_templates(names: Iterable[str]) -> tuple[str, ...]:
    names = tuple(names)
    if unknown := [name for name in names if name not in TEMPLATES]:
        raise WrapupError(
            f"it was trained on the feature template {unknown[0]!r}, which this version does not "
            "have. Upgrade spacy-wrapup, or train again."
        )
    return names


def prefixed(prefix: str, names: Iterable[str]) -> Iterator[str]:
    return map(_joined, repeat(prefix), names)


@lru_cache(maxsize=1 << 16)
def _joined(prefix: str, name: str) -> str:
    # Training holds millions of these names at once.
    return intern(prefix + name)


def flags(prefix: str, names: Iterable[str]) -> Features:
    return dict.fromkeys(prefixed(prefix, names), True)


@lru_cache(maxsize=4096)
def rough(count: int) -> int:
    """Small numbers exactly, larger ones ever more roughly; the sign is kept."""
    size = abs(count) if abs(count) < _EXACT else int(2 * log2(abs(count)))
    return size if count > 0 else -size
