"""A noun read as a clause: "Acme's purchase of Beta" has the arguments of "Acme purchased Beta"."""

from spacy_wrapup.lang import Clause
from spacy_wrapup.lang.en.phrases import conjuncts, prepositional_objects
from spacy_wrapup.lang.frames import clauses_of_noun
from spacy_wrapup.text.tokens import Tokens


def noun_clauses(tokens: Tokens, noun: int) -> list[Clause]:
    """One item for each subject and object, and one if there is neither."""
    owners, compounds, phrases, negated = [], [], [], False
    for child in tokens.children[noun]:
        dep = tokens.deps[child]
        negated |= dep == "det" and tokens.lower[child] == "no"
        if dep == "poss":
            owners += conjuncts(tokens, child)
        elif dep == "compound":
            compounds = [child]
        elif dep in ("prep", "agent"):
            phrases += prepositional_objects(tokens, child)
    agents, themes = ([word for name, word in phrases if name == own] for own in ("by", "of"))
    # "A lawsuit against Acme", and "an attack on a village" but not "on Monday".
    targets = [
        word
        for name, word in phrases
        if name in ("against", "on") and tokens.ent_types[word] not in ("DATE", "TIME")
    ]
    # In "its acquisition by Acme", the owner is what is acquired.
    subjects, objects = agents or owners, themes or targets or (agents and owners) or compounds
    others = tuple((name, word) for name, word in phrases if name not in ("by", "of"))
    return clauses_of_noun(tokens, noun, subjects, objects, negated, others)
