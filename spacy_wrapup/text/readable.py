"""A readable text: the user's, with each character replaced by what the parser is to read there.

It is as long as the user's text, so offsets agree. What the parser must not read is white space
in it, or else glue, where the two sides are to be read with no space between them.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_wrapup.model.stored import RESTORED_TEXT

# No sentence runs past this character.
BREAK = "\f"
# Glue inside a word, and after a hyphen. `model.folding` passes over both.
JOIN, ATTACH = "\u00ad", "\u200b"
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLING = str.maketrans({JOIN: None, ATTACH: None}) | _LIGATURES
_SPELT_OTHERWISE = re.compile(f"[{''.join(map(chr, _SPELLING))}]")
# By code point, up to the one after the last kind of space.
_IS_SEEN = np.array([not (c.isspace() or c in (JOIN, ATTACH)) for c in map(chr, range(0x3002))])


class Places(NamedTuple):
    """Where the words are: each one's first token in the Doc, and its characters."""

    tokens: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def characters(doc: Doc) -> int:
    """`len(doc.text)`, which would build the text."""
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def stored_readable(doc: Doc) -> str | None:
    """None too for a part of a Doc that was given the whole one's user data."""
    readable = doc.user_data.get(RESTORED_TEXT)
    return readable if readable is not None and len(readable) == characters(doc) else None


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def seen_offsets(readable: str) -> np.ndarray:
    """The offsets of the characters that the parser reads."""
    return np.flatnonzero(_IS_SEEN.take(code_points(readable), mode="clip"))


def unglued(readable: str) -> str:
    return readable.replace(JOIN, "").replace(ATTACH, "")


def word_places(doc: Doc, readable: str) -> Places:
    """A word is a token less its hidden ends, or the tokens that are joined into one."""
    offsets, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    seen = seen_offsets(readable)
    first, stop = np.searchsorted(seen, [offsets, offsets + lengths])
    tokens = np.flatnonzero(first < stop)
    starts, ends = seen[first[tokens]], seen[stop[tokens] - 1] + 1
    opens = code_points(readable)[starts - 1] != ord(JOIN)
    opens[:1] = True
    return Places(tokens[opens], starts[opens], ends[np.roll(opens, -1)])


def spelt(readable: str, starts: list[int], ends: list[int]) -> list[str]:
    """The words at these places, as the parser reads them."""
    words = [readable[start:end] for start, end in zip(starts, ends, strict=True)]
    if _SPELT_OTHERWISE.search(readable):
        return [word if word.isascii() else word.translate(_SPELLING) for word in words]
    return words


def word_heads(tokens: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Each word's head among the words. One that hangs on a hidden token becomes its own head."""
    heads = np.searchsorted(tokens, tokens + steps)
    return np.where(
        tokens.take(heads, mode="clip") == tokens + steps, heads, np.arange(len(tokens))
    )
