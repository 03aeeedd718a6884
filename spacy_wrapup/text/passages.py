"""Passages: the runs of sentences that records are drawn from, where a text is not read in full."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy_wrapup.model.records import Place
from spacy_wrapup.text.readable import BREAK

# Only ends that are all but sure, since the parser must keep to them: none after a short word.
_SENTENCE_END = re.compile(
    rf"[{BREAK}.!?。](?:(?<={BREAK})|(?<=。)(?![”」）])"
    r"|(?:(?<=[a-z]{4}.)|(?<=\d{4}.)|(?<=[)\"”].))[\"”)]*+\s(?=\s*+[A-Z(\d]))"
)
# What spaCy's convolutional pipelines make of a word depends on about so many to each side.
_CONTEXT = re.compile(r"(?:\s*+\S++){0,5}")


def sentences(readable: str) -> list[Place]:
    """They cover the text. The parser may divide them further."""
    ends = (match.end() for match in _SENTENCE_END.finditer(readable))
    return list(pairwise([0, *ends, len(readable)]))


def joined(places: Iterable[Sequence[int]]) -> list[Place]:
    """Ordered places, with those that touch or overlap made one."""
    runs: list[Place] = []
    for start, end in places:
        runs.append((runs.pop()[0] if runs and start <= runs[-1][1] else start, end))
    return runs


def with_context(readable: str, passages: Iterable[Place]) -> list[Place]:
    """What must be parsed for the passages to come out as they do in the whole text."""

    def reach(text: str, offset: int) -> int:
        return next(_CONTEXT.finditer(text, offset)).end() - offset

    backwards = readable[::-1]
    return joined(
        (start - reach(backwards, len(readable) - start), end + reach(readable, end))
        for start, end in passages
    )


def only(readable: str, passages: Iterable[Place] | None) -> str:
    """The readable text with all else hidden."""
    if passages is None:
        return readable
    parts, done = [], 0
    for start, end in passages:
        parts.append(readable[start:end].rjust(end - done))
        done = end
    return "".join(parts).ljust(len(readable))
