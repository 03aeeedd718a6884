"""Values that begin or end inside a token, as "4:00 PM" does in "3:00 PM-4:00 PM"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from spacy_wrapup.model.records import Place
from spacy_wrapup.text.tokens import Tokens

# By slot, side and shape of token: how many of its pieces lie outside the value.
Cuts = dict[str, int]

_PIECE = re.compile(r"([^\W\d_]+)|(\d+)|.", re.DOTALL)


def _edges(tokens: Tokens, label: str, first: int, last: int) -> list[tuple[str, list[int]]]:
    """For each side: its name in `Cuts`, and where a value could end, outermost first."""
    edges = []
    for side, word in (("starts", first), ("ends", last)):
        pieces = list(_PIECE.finditer(tokens.text, tokens.starts[word], tokens.ends[word]))
        shape = "".join("x" if piece[1] else "d" if piece[2] else piece[0] for piece in pieces)
        offsets = (
            [p.start() for p in pieces] if side == "starts" else [p.end() for p in pieces[::-1]]
        )
        edges.append((f"{label} {side} in {shape}", offsets))
    return edges


def learn_cuts(values: Iterable[tuple[Tokens, str, Place]]) -> Cuts:
    """The commonest cut, from the place of each gold value of each slot."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for tokens, label, place in values:
        words = tokens.covering(*place)
        edges = _edges(tokens, label, words[0], words[-1]) if words else ()
        for (name, offsets), offset in zip(edges, place, strict=False):
            if offset in offsets:
                counts[name][offsets.index(offset)] += 1
    commonest = {name: own.most_common(1)[0][0] for name, own in sorted(counts.items())}
    return {name: cut for name, cut in commonest.items() if cut}


def value_place(tokens: Tokens, label: str, first: int, last: int, cuts: Cuts) -> Place:
    """Of a value that lies in these words."""
    whole = tokens.starts[first], tokens.ends[last]
    if not cuts or (tokens.words[first].isalpha() and tokens.words[last].isalpha()):
        return whole
    start, end = (
        offsets[cuts.get(name, 0)] for name, offsets in _edges(tokens, label, first, last)
    )
    return (start, end) if start < end else whole
