"""Noun phrases, their prepositions, and the nouns that stand for one another."""

from spacy_wrapup.lang.profile import profile
from spacy_wrapup.text.tokens import Tokens, once

MODIFIERS = ("compound", "amod", "flat", "nummod")
NOUNS = ("NOUN", "PROPN")
VERBS = ("VERB", "AUX")
_NO_EDGE = ("PUNCT", "DET", "ADP", "CCONJ", "PART")
# Bounds on the work for one word, which no real phrase reaches.
_LONGEST_SIDE, _DEEPEST_MODIFIER = 20, 4


def under(tokens: Tokens, head: int, *deps: str) -> list[int]:
    return [word for word in tokens.children[head] if tokens.deps[word] in deps]


@once
def prepositions(tokens: Tokens) -> dict[int, str]:
    """Each noun's own, without any article that is contracted with it: "de" for "del"."""
    found: dict[int, str] = {}
    contractions = profile(tokens.language).contractions
    for word, dep in enumerate(tokens.deps):
        if dep == "case":
            parts = (tokens.lower[own] for own in (word, *under(tokens, word, "fixed")))
            found.setdefault(tokens.heads[word], " ".join(contractions.get(p, p) for p in parts))
    return found


def relation(tokens: Tokens, word: int) -> str:
    """How a word hangs on its head. A preposition says more than "obl" or "nmod" does."""
    return prepositions(tokens).get(word) or tokens.deps[word]


def phrase(tokens: Tokens, head: int) -> range:
    """The noun phrase or name round a head, without its determiner or its prepositional phrases."""
    first, last = tokens.sentence_round(head)
    first, last = max(first, head - _LONGEST_SIDE), min(last, head + _LONGEST_SIDE)
    types, begins = tokens.ent_types, tokens.ent_begins
    start, stop = head, head + 1
    while start > first and (
        (types[start] and not begins[start]) or _modifies(tokens, start - 1, head)
    ):
        start -= 1
    while stop < last and ((types[stop] and not begins[stop]) or _modifies(tokens, stop, head)):
        stop += 1
    while start < head and tokens.pos[start] in _NO_EDGE:
        start += 1
    while stop > head + 1 and tokens.pos[stop - 1] in _NO_EDGE:
        stop -= 1
    return range(start, stop)


def _modifies(tokens: Tokens, word: int, head: int) -> bool:
    for _ in range(_DEEPEST_MODIFIER):
        if tokens.heads[word] == head:
            return tokens.deps[word] in MODIFIERS
        word = tokens.heads[word]
    return False


def phrase_head(tokens: Tokens, word: int) -> int:
    """The noun that a word modifies, or else the word."""
    top = word
    for _ in range(_DEEPEST_MODIFIER):
        if tokens.deps[top] not in (*MODIFIERS, "conj"):
            break
        is_modifier, top = tokens.deps[top] != "conj", tokens.heads[top]
        if is_modifier:
            word = top
    return word


def conjuncts(tokens: Tokens, head: int) -> list[int]:
    """The head and the nouns coordinated with it, in order."""
    found = [head]
    for word in found:
        found += [
            other
            for other in under(tokens, word, "conj")
            if tokens.pos[other] not in VERBS and not under(tokens, other, "cop", "nsubj")
        ]
    return sorted(found)


def appositives(tokens: Tokens, head: int) -> list[int]:
    return under(tokens, head, "appos")


def without_title(tokens: Tokens, noun: int) -> int:
    """The name in "la ministra Ana Ruiz"."""
    names = (word for word in appositives(tokens, noun) if tokens.pos[word] == "PROPN")
    name = next(names, noun)
    is_title = (
        tokens.pos[noun] == "NOUN" and phrase(tokens, name).start == phrase(tokens, noun).stop
    )
    return name if is_title else noun


def is_owner(tokens: Tokens, word: int) -> bool:
    """Whether it hangs on a noun as one with "of" does, by its preposition or by its case."""
    name = prepositions(tokens).get(word)
    return tokens.deps[word] == "nmod" and (not name or name in profile(tokens.language).of)


def wholes(tokens: Tokens, head: int) -> list[int]:
    """X in "uno de los X" and "zwei der X", which is what the phrase is about."""
    is_measure = tokens.ent_types[head] in ("QUANTITY", "PERCENT", "CARDINAL")
    if not (is_measure or tokens.pos[head] in ("NUM", "PRON", "DET")):
        return []
    return [
        word
        for child in tokens.children[head]
        if is_owner(tokens, child) and tokens.ent_types[child] != "DATE"
        for word in conjuncts(tokens, child)
    ]


def agree(tokens: Tokens, one: int, other: int, *features: str) -> bool:
    """Whether the two words do not differ in these features."""
    ours, theirs = tokens.morphs[one], tokens.morphs[other]
    return all(ours[f] == theirs[f] for f in features if f in ours and f in theirs)
