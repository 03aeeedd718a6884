"""Subject, verb and object of every clause."""

from functools import partial

from spacy_wrapup.lang import Clause
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import without_titles
from spacy_wrapup.lang.en.wordnet import verb_stem
from spacy_wrapup.lang.frames import clauses_of
from spacy_wrapup.text.tokens import Tokens, once


@once
def clauses(tokens: Tokens) -> list[Clause]:
    """One item for each verb, subject and object, in the order of the verbs."""
    found, named = [], partial(without_titles, tokens)
    for frame in frames(tokens).values():
        if not frame.is_auxiliary:
            lemma, space, particle = (frame.predicate + frame.adverb).partition(" ")
            predicate = (verb_stem(lemma, tokens.lower[frame.verb]) or lemma) + space + particle
            found += clauses_of(frame, predicate, named)
    return found
