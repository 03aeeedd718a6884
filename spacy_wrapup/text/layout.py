"""Tell the line breaks that end a sentence from those that only wrap one."""

import re
from itertools import groupby, pairwise

from spacy_wrapup.lang import Notation
from spacy_wrapup.model.folding import UNSPACED
from spacy_wrapup.text.readable import BREAK

_BULLET = re.compile(r"\s*(?:[-*+–•·]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_FIELD = re.compile(r"\s*[A-Z][\w-]*(?: [\w-]+){0,2} ?:\s+\S")
_FINISHED = re.compile(r"[.!?:。！？][\"'”’)\]»」]*$")
# Such scripts have no case to show that a sentence goes on. A shorter line is a heading.
_ENDS_UNSPACED, _SHORTEST_UNSPACED = re.compile(f"[{UNSPACED}，、]"), 20
# Nobody wraps lines at more columns than this.
_WIDEST_WRAP = 120
# In a proportional font, a full line may have this share of the longest one's characters.
_FULL_LINE = 0.8


def mark_breaks(text: str, notation: Notation) -> str:
    """The text with `BREAK` for the line feed before each paragraph, headline, field or list item.

    Lines end with a line feed here; a carriage return counts as a space.
    """
    lines = [line.rstrip() for line in text.split("\n")]
    width = max(map(len, lines))
    mixed = not (text.isupper() or text.islower())
    opens: list[bool] = []
    for is_filled, group in groupby(lines, key=bool):
        block = list(group)
        opens += (
            [True, *_breaks(block, width, mixed, notation)] if is_filled else [False] * len(block)
        )
    marked = zip(opens, text.split("\n"), strict=True)
    return "".join((BREAK if is_new else "\n") + line for is_new, line in marked)[1:]


def is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-6:]))


def is_title(line: str, notation: Notation) -> bool:
    """Whether Each Word Has a Capital, as in a headline."""
    content = [w for w in line.split() if w[0].isalpha() and w not in notation.LINKING_WORDS]
    return len(content) >= 3 and not line.endswith(".") and not any(map(str.islower, content))


def is_field(line: str) -> bool:
    return bool(_FIELD.match(line))


def _breaks(lines: list[str], width: int, mixed: bool, notation: Notation) -> list[bool]:
    """For each line of a block but the first, whether it begins something new."""
    pairs = list(pairwise(lines))
    runs_on = [_runs_on(line, following, mixed, notation) for line, following in pairs]
    finished = [is_finished(line) for line in lines]
    fields = [is_field(line) for line in lines]
    bullets = [bool(_BULLET.match(line)) for line in lines]
    is_list = sum(bullets) >= 2
    wrapped = 3 * sum(runs_on) >= len(pairs)
    line_per_sentence = len(pairs) >= 2 and 3 * sum(finished[:-1]) >= 2 * len(pairs)
    line_per_sentence |= len(pairs) == 2 and all(finished[1:]) and not any(runs_on)
    line_per_item = not wrapped and (
        width > _WIDEST_WRAP or line_per_sentence or (len(pairs) >= 2 and not any(finished))
    )
    breaks = []
    for n, (line, following) in enumerate(pairs):
        first = following.split(None, 1)[0]
        # Wrapping would have left room for the next word on this line.
        short = len(line) + len(first) < _FULL_LINE * width
        indented = following[0].isspace() and not line[0].isspace()
        is_item = bullets[n + 1] and (is_list or finished[n] or first == "•")
        is_header = fields[n + 1] and (fields[n] or finished[n] or any(fields[n + 2 : n + 3]))
        is_row = "\t" in line.strip() and "\t" in following.strip()
        if is_item or is_header or is_row or (finished[n] and line_per_sentence):
            breaks.append(True)
        elif runs_on[n]:
            breaks.append(False)
        elif finished[n]:
            breaks.append(short or indented or len(line) > _WIDEST_WRAP)
        elif fields[n] and n and fields[n - 1]:
            breaks.append(not indented)
        elif mixed and line.isupper() and not following.isupper() and (n == 0 or breaks[-1]):
            breaks.append(" " in line.strip() or short)
        elif line_per_item:
            breaks.append(short or mixed)
        else:
            opens = first.istitle() and first.lower() in notation.SENTENCE_OPENERS
            heading = n == 0 and mixed and (fields[0] or is_title(line, notation))
            breaks.append((opens and short) or (heading and (opens or first in line.split())))
    return breaks


def _runs_on(line: str, following: str, mixed: bool, notation: Notation) -> bool:
    """Whether the words themselves show that the sentence goes on."""
    last = line.rsplit(None, 1)[-1]
    if (
        last.endswith((",", "-", "&"))
        or (last if mixed else last.lower()) in notation.LINKING_WORDS
    ):
        return True
    if len(line) >= _SHORTEST_UNSPACED and _ENDS_UNSPACED.match(line[-1]):
        return True
    return mixed and following.lstrip()[0].islower()
