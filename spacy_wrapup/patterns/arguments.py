"""The words that an argument of a match stands for."""

from collections.abc import Collection

from spacy_wrapup.patterns.classes import Classes
from spacy_wrapup.patterns.triples import meant, names_of
from spacy_wrapup.text.tokens import Tokens, once

# Steps down the parse: "all of the assets of Acme" takes four.
_DEEPEST = 4


def named_argument(
    tokens: Tokens, word: int, classes: Classes, wanted: Collection[str]
) -> tuple[range, int]:
    """The words and their head. Where a COMPANY is wanted, "shares of Acme" gives Acme Corp."""
    head = tokens.grammar.name_for(tokens, meant(tokens, word))
    level = [head]
    for _ in range(_DEEPEST + 1) if wanted else ():
        for name in (w for w in level if tokens.pos[w] == "PROPN"):
            if not {*wanted}.isdisjoint(names_of(tokens, name, classes)):
                return _in_full(tokens, name)
        # An owner is somebody else, and a clause is about something else.
        below = (child for above in level for child in tokens.children[above])
        level = [w for w in below if tokens.pos[w] != "VERB" and "poss" not in tokens.deps[w]]
    return tokens.grammar.phrase(tokens, head), head


def _in_full(tokens: Tokens, name: int) -> tuple[range, int]:
    """A text gives a name in full when it first uses it."""
    own = next((e for e in _entities(tokens) if name in e), None)
    if own is None:
        return tokens.grammar.phrase(tokens, name), name
    short = tokens.lower[own.start : own.stop]
    for entity in _entities(tokens):
        long = tokens.lower[entity.start : entity.stop]
        if entity.start < own.start and short in (long[: len(short)], long[-len(short) :]):
            return entity, entity[-1]
    return own, name


@once
def _entities(tokens: Tokens) -> list[range]:
    found: list[range] = []
    for word, (label, begins) in enumerate(zip(tokens.ent_types, tokens.ent_begins, strict=True)):
        if label and not begins and found and found[-1].stop == word:
            found[-1] = range(found[-1].start, word + 1)
        elif label and tokens.pos[word] != "DET":
            found.append(range(word, word + 1))
    # The recogniser takes in the mark of a possessive.
    return [e[:-1] if len(e) > 1 and tokens.deps[e[-1]] == "case" else e for e in found]
