"""Subject, verb and object of every clause, and the extraction patterns that each noun fills."""

from collections import defaultdict

from spacy_wrapup.lang import Clause, ExtractionPattern
from spacy_wrapup.lang.frames import clauses_of, clauses_of_noun
from spacy_wrapup.lang.general.frames import frames, is_denied
from spacy_wrapup.lang.general.phrases import (
    appositives,
    conjuncts,
    is_owner,
    prepositions,
    under,
    wholes,
    without_title,
)
from spacy_wrapup.lang.profile import profile
from spacy_wrapup.lang.shapes import Found, add_verb, one_word, pass_on, two_words
from spacy_wrapup.text.tokens import Tokens, by_word, once


@once
def clauses(tokens: Tokens) -> list[Clause]:
    """One item for each verb, subject and object, in the order of the verbs."""

    def named(nouns: list[int]) -> list[int]:
        return [without_title(tokens, noun) for noun in nouns]

    in_order = sorted(frames(tokens).values(), key=lambda frame: frame.verb)
    return [clause for own in in_order for clause in clauses_of(own, own.predicate, named)]


def noun_clauses(tokens: Tokens, noun: int) -> list[Clause]:
    """ "la compra de Beta por Acme" has the arguments of "Acme compró Beta"."""
    owners, agents, themes, others = [], [], list[int](), []
    for child in under(tokens, noun, "nmod", "nmod:poss", "det", "obl", "obl:agent"):
        name, nouns = prepositions(tokens).get(child), conjuncts(tokens, child)
        if tokens.deps[child] == "nmod:poss" or "Poss" in tokens.morphs[child]:
            owners += nouns
        elif name in profile(tokens.language).by and not (is_owner(tokens, child) and not themes):
            agents += nouns
        elif is_owner(tokens, child):
            themes += nouns
        elif name:
            others += [(name, word) for word in nouns]
    targets = [word for name, word in others if name in profile(tokens.language).against]
    subjects, objects = agents or owners, themes or targets or (agents and owners)
    return clauses_of_noun(tokens, noun, subjects, objects, is_denied(tokens, noun), others)


@once
def extraction_patterns(tokens: Tokens) -> list[tuple[ExtractionPattern, ...]]:
    """For each word, the patterns that would extract it."""
    found: Found = defaultdict(list)
    verbs, lemmas = frames(tokens), tokens.lemmas
    for frame in verbs.values():
        is_gerund = tokens.morphs[frame.verb].get("VerbForm") == "Ger"
        add_verb(tokens, frame, found, tokens.pos[frame.verb] == "AUX", is_gerund)
    holders = set()
    for word, dep in enumerate(tokens.deps):
        head, name = tokens.heads[word], prepositions(tokens).get(word)
        if dep in ("appos", "nmod"):
            holders.add(head)
        if head in verbs and verbs[head].verb == head:
            continue
        if name and dep in ("nmod", "obl", "obj", "obl:agent"):
            shape = "adjective" if tokens.pos[head] in ("ADJ", "ADV", "VERB") else "noun"
            pattern = two_words("pp", shape, lemmas[head], name, head)
        elif dep in ("nmod", "nmod:poss"):
            pattern = one_word("poss", "noun", lemmas[head], head)
        elif dep == "compound" and tokens.pos[head] == "NOUN":
            pattern = one_word("modifier", "noun", lemmas[head], head)
        else:
            continue
        for noun in conjuncts(tokens, word):
            found[noun].append(pattern)
    pass_on(tokens, found, holders, wholes, appositives)
    return by_word(found, len(tokens))
