"""Subject, verb and object of every clause, with passives turned round."""

from itertools import product

from spacy_wrapup.lang import Clause
from spacy_wrapup.lang.en.arguments import Frame
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import without_titles
from spacy_wrapup.lang.en.wordnet import verb_stem
from spacy_wrapup.text.tokens import Tokens, once

# Past this many pairs, only those with the first subject or the first object are given.
MOST_PAIRS = 400


@once
def clauses(tokens: Tokens) -> list[Clause]:
    """One item for each verb, subject and object, in the order of the verbs."""
    found = []
    for frame in frames(tokens).values():
        if frame.is_auxiliary:
            continue
        subjects, objects, recipients = _roles(frame)
        prepositions = (*frame.prepositions, *(("to", word) for word in recipients))
        complement = frame.complements[0] if frame.complements and not frame.qualities else None
        subjects, objects = without_titles(tokens, subjects), without_titles(tokens, objects)
        lemma, space, particle = (frame.predicate + frame.adverb).partition(" ")
        predicate = (verb_stem(lemma, tokens.lower[frame.verb]) or lemma) + space + particle
        rest = predicate, frame.negated, frame.passive, prepositions, complement
        for subject, object_ in _pairs(subjects or [None], objects or [None]):
            found.append(Clause(subject, frame.verb, object_, *rest))
    return found


def _roles(frame: Frame) -> tuple[list, list, list]:
    if not frame.passive:
        return frame.subjects, frame.objects or frame.qualities, frame.recipients
    if frame.objects:  # "She was sent a letter"
        return frame.agents, frame.objects, frame.subjects
    return frame.agents, frame.subjects, frame.recipients


def _pairs(subjects: list, objects: list) -> list[tuple[int | None, int | None]]:
    if len(subjects) * len(objects) <= MOST_PAIRS:
        return list(product(subjects, objects))
    return [*product(subjects[:1], objects), *product(subjects[1:], objects[:1])]
