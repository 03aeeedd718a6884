"""How values stand in a cell: `Norvik Corp. | Norvik; Altek` is two; one has two spellings."""

import re
from collections.abc import Iterable

# What people type in a cell that has nothing to say.
_BLANKS = re.compile(r"n/a|[-\u2013\u2014]+", re.IGNORECASE)
_SIGNS = re.compile(r"[\\;|]")
_TOKENS = re.compile(r"\\[\\;|]|[;|\n\\]|[^\\;|\n]+")


def is_blank_mark(words: str) -> bool:
    return bool(_BLANKS.fullmatch(words))


def escape(words: str) -> str:
    return _SIGNS.sub(r"\\\g<0>", words)


def one_line(words: str) -> str:
    return " ".join(words.split())


def join_cell(values: Iterable[Iterable[str]]) -> str:
    return "; ".join(" | ".join(escape(one_line(words)) for words in value) for value in values)


def split_cell(cell: str, many: bool) -> list[list[str]]:
    """Each value's spellings. Semicolons and line breaks part values only if there are `many`."""
    values = [[""]]
    for token in _TOKENS.findall(cell):
        if many and token in (";", "\n"):
            values.append([""])
        elif token == "|":
            values[-1].append("")
        else:
            values[-1][-1] += token[-1] if token[0] == "\\" else token
    stripped = ([words.strip() for words in value if words.strip()] for value in values)
    return [value for value in stripped if value]
