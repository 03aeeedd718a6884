"""How values stand in a cell: `Norvik Corp. | Norvik; Altek` is two; one has two spellings."""

import re
from collections.abc import Iterable
from typing import Any

from spacy_wrapup.model.names import loose

# A value as JSON Lines has it.
ValueData = dict[str, Any]

# The marks of a value that every output shows. In a cell, they stand before it: `[negated] Altek`.
SHOWN_MARKS = ("negated", "hypothetical")
_MARK = re.compile(rf"\[({'|'.join(SHOWN_MARKS)})\]\s*(?=\S)", re.IGNORECASE)
# What people type in a cell that has nothing to say.
BLANK = re.compile(r"n/a|[-\u2013\u2014]+", re.IGNORECASE)
ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|UNKNOWN)!)")
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "x", "ok", "done", "\u2713"), True)
_TRUTHS |= dict.fromkeys(("no", "n", "false", "0"), False)
_SIGNS = re.compile(r"[\\;|]")
_TOKENS = re.compile(r"\\[\\;|]|[;|\n\\]|[^\\;|\n]+")


def truth(words: str) -> bool | None:
    """Whether the words say yes or no, if either."""
    return _TRUTHS.get(loose(words).removesuffix("."))


def error_problem(error: str) -> str:
    return f"the cell holds the spreadsheet error {error}. Type the value, or empty the cell."


def one_line(words: str) -> str:
    return " ".join(words.split())


def spellings(value: ValueData) -> list[str]:
    return [value["value"], *value.get("alternatives", ())]


def marked(value: ValueData) -> list[str]:
    """The value's spellings as a cell shows them."""
    first, *others = map(one_line, spellings(value))
    return ["".join(f"[{mark}] " for mark in SHOWN_MARKS if value.get(mark)) + first, *others]


def unmarked(words: list[str]) -> ValueData:
    """The value that a cell shows with these spellings."""
    value: ValueData = {"value": words[0], "alternatives": words[1:]}
    while mark := _MARK.match(value["value"]):
        value |= {"value": mark.string[mark.end() :], mark[1].lower(): True}
    return value


def means_itself(value: ValueData) -> bool:
    """Whether a cell that shows the value tells all of it."""
    words = marked(value)
    is_plain = not (BLANK.fullmatch(words[0]) or ERROR.fullmatch(words[0]))
    return is_plain and unmarked(words) == {"alternatives": [], **value}


def join_cell(values: Iterable[ValueData]) -> str:
    escaped = ((_SIGNS.sub(r"\\\g<0>", words) for words in marked(value)) for value in values)
    return "; ".join(map(" | ".join, escaped))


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
