"""What the words of a question say of its answer."""

import re

_ASKING_FOR = {
    "places": re.compile(r"\bwhere\b"),
    "dates": re.compile(r"^\W*when\b"),
    "amounts": re.compile(r"\bhow (?:much|many|long|far|old)\b"),
    "descriptions": re.compile(r"^what (?:(?:is|was) the (?!name)\w+ of|kind|sort|type)\b"),
}


def asks_for(question: str) -> str | None:
    """ "places", "dates", "amounts" or "descriptions", if it is one of those."""
    return next(
        (kind for kind, words in _ASKING_FOR.items() if words.search(question.lower())), None
    )
