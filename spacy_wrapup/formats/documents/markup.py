"""From a tree of elements to text: a blank line between paragraphs, a tab between cells."""

import re
from collections.abc import Callable
from enum import Enum, auto

from lxml import etree

from spacy_wrapup.formats.validation import check_length

# Marks for breaks, which no text of a tree can hold. Of those that meet, the widest stands.
LINE, PARAGRAPH, _CELL = "\x01", "\x02", "\x03"
_BREAKS = re.compile(rf" ?[{LINE}{PARAGRAPH}][{LINE}{PARAGRAPH} ]*")
_SPACES = re.compile(r"[^\S\t]+")
# A table with a longer cell lays out the page, and has no rows worth keeping.
_LONGEST_CELL = 500


class Role(Enum):
    HIDDEN = auto()
    INLINE = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    CELL = auto()


def text_of(
    root: etree._Element,
    source: object,
    describe: Callable[[etree._Element], tuple[Role, str]],
    tail: Callable[[etree._Element], str] = lambda element: "",
) -> str:
    """`describe` gives an element's role and its own words, and `tail` the words after it."""
    # The role and the text so far of each open element. A tree may be too deep for recursion.
    opened: list[tuple[Role, list[str]]] = [(Role.INLINE, [])]
    walk, length = etree.iterwalk(root, events=("start", "end")), 0
    for event, element in walk:
        if event == "start":
            role, words = describe(element)
            opened.append((role, [words]))
            if role is Role.HIDDEN:
                words = ""
                walk.skip_subtree()
        else:
            role, parts = opened.pop()
            words = tail(element)
            opened[-1][1].extend([_closed(role, "".join(parts)), words])
        check_length(length := length + len(words.strip()), source)
    text = _SPACES.sub(" ", "".join(opened[0][1]).replace(_CELL, PARAGRAPH).replace("\xad", ""))
    return _BREAKS.sub(_break, text).strip()


def _closed(role: Role, text: str) -> str:
    match role:
        case Role.HIDDEN:
            return ""
        case Role.PARAGRAPH:
            return f"{PARAGRAPH}{text}{PARAGRAPH}"
        case Role.ITEM if words := text.strip(f" {LINE}{PARAGRAPH}"):
            return f"{LINE}• {words}{LINE}"
        case Role.CELL:
            return text + _CELL
        case Role.ROW:
            cells = text.rstrip(f" {_CELL}").split(_CELL)
            if len(cells) == 1 or any(len(cell) > _LONGEST_CELL or "\t" in cell for cell in cells):
                return f"{PARAGRAPH}{text.replace(_CELL, PARAGRAPH)}{PARAGRAPH}"
            return LINE + "\t".join(" ".join(_BREAKS.sub(" ", c).split()) for c in cells)
    return text


def _break(found: re.Match[str]) -> str:
    return "\n\n" if PARAGRAPH in found[0] else "\n"
