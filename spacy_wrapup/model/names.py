"""Names as people type them: of slots, columns, sheets and members of a closed class."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_GAPS = re.compile(r"[\s_-]+")
_LISTED = 12


def loose(name: str) -> str:
    """The name without the differences of case, spacing and hyphens that nobody means."""
    # The first character stays: it is a minus sign, or the underscore of one of our own names.
    name = unicodedata.normalize("NFKC", name).casefold().strip()
    return name[:1] + _GAPS.sub(" ", name[1:])


def find_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` stands for, in its own spelling."""
    known = list(known)
    if name in known:
        return name
    wanted = loose(name)
    return next((other for other in known if loose(other) == wanted), None)


def nearest_name(name: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    spellings = {loose(other): other for other in known}
    close = get_close_matches(loose(name), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def choices(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not known."""
    known = list(known)
    if nearest := nearest_name(name, known):
        return f"Did you mean {nearest!r}?"
    return f"Use one of: {some(known, _LISTED)}."


def some(items: Iterable[str], most: int = 5) -> str:
    """A list that is short enough for a message."""
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
