"""How values stand in a cell: `Norvik Corp. | Norvik; Altek` is two; one has two spellings."""

import re
from collections.abc import Iterable
from typing import Any

# A value as JSON Lines has it.
ValueData = dict[str, Any]

# The marks of a value that every output shows. People type them as in `[negated] Altek`.
SHOWN_MARKS = ("negated", "hypothetical")
_MARK = re.compile(rf"\[({'|'.join(SHOWN_MARKS)})\]\s*(?=\S)", re.IGNORECASE)
# What people type in a cell that has nothing to say.
BLANK = re.compile(r"n/a|[-\u2013\u2014]+", re.IGNORECASE)
ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|UNKNOWN)!)")


def error_problem(error: str) -> str:
    return f"the cell holds the spreadsheet error {error}. Type the value, or empty the cell."


def one_line(words: str) -> str:
    return " ".join(words.split())


def spellings(value: ValueData) -> list[str]:
    return [value.get("coded") or value["value"], *value.get("alternatives", ())]


def shown(value: ValueData) -> list[str]:
    """The value's spellings as a cell shows them."""
    return list(map(one_line, spellings(value)))


def unmarked(words: list[str]) -> ValueData:
    """The value that a cell shows with these spellings."""
    value: ValueData = {"value": words[0], "alternatives": words[1:]}
    while mark := _MARK.match(value["value"]):
        value |= {"value": mark.string[mark.end() :], mark[1].lower(): True}
    return value


def means_itself(value: ValueData) -> bool:
    """Whether a cell that shows the value tells all of it."""
    words = shown(value)
    is_plain = not (BLANK.fullmatch(words[0]) or ERROR.fullmatch(words[0]))
    return is_plain and unmarked(words) == {"alternatives": [], **value}


def join_cell(values: Iterable[ValueData], separator: str) -> str:
    """With no separator, the cell is one that holds a single value."""
    signs = rf"[\\|{separator and ';'}{separator.strip()}]"
    escaped = ((re.sub(signs, r"\\\g<0>", words) for words in shown(v)) for v in values)
    return separator.join(map(" | ".join, escaped))


def split_cell(cell: str, many: bool, commas: bool = False) -> list[list[str]]:
    """Each value's spellings. If there are `many`, semicolons and line breaks part them."""
    values = [[""]]
    for token in re.findall(rf"\\[\\;|{',' * commas}]|[;|,\n\\]|[^\\;|,\n]+", cell):
        if many and token in (";", "\n", "," * commas):
            values.append([""])
        elif token == "|":
            values[-1].append("")
        else:
            values[-1][-1] += token[-1] if token[0] == "\\" else token
    stripped = ([words.strip() for words in value if words.strip()] for value in values)
    return [value for value in stripped if value]
