"""A verb with its arguments, and the clauses that it gives, with passives turned round."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import product

from spacy_wrapup.lang import Clause
from spacy_wrapup.text.tokens import Tokens

# Past this many pairs, only those with the first subject or the first object are given.
MOST_PAIRS = 400
# Two long lists of a noun's arguments are not multiplied.
_MOST_ARGUMENTS = 5


@dataclass(slots=True)
class Frame:
    """Arguments as the sentence has them: a passive's subject is what is acted on."""

    verb: int
    predicate: str
    passive: bool = False
    negated: bool = False
    infinitive: bool = False
    has_auxiliary: bool = False
    # The parser gave it a clause, but it only helps another verb.
    is_auxiliary: bool = False
    subjects: list[int] = field(default_factory=list)
    objects: list[int] = field(default_factory=list)
    agents: list[int] = field(default_factory=list)
    recipients: list[int] = field(default_factory=list)
    # "chairman" in "elected her chairman"
    complements: list[int] = field(default_factory=list)
    # "unsafe" in "is unsafe", and " away" in "threw away". Extraction patterns name neither.
    qualities: list[int] = field(default_factory=list)
    adverb: str = ""
    prepositions: list[tuple[str, int]] = field(default_factory=list)
    # "agree" for "buy" in "agreed to buy"
    governor: "Frame | None" = None


def clauses_of(
    frame: Frame, predicate: str, without_titles: Callable[[list[int]], list]
) -> list[Clause]:
    """One item for each subject and object."""
    subjects, objects, recipients = _roles(frame)
    prepositions = (*frame.prepositions, *(("to", word) for word in recipients))
    complement = frame.complements[0] if frame.complements and not frame.qualities else None
    rest = predicate, frame.negated, frame.passive, prepositions, complement
    pairs = _pairs(without_titles(subjects) or [None], without_titles(objects) or [None])
    return [Clause(subject, frame.verb, object_, *rest) for subject, object_ in pairs]


def clauses_of_noun(
    tokens: Tokens,
    noun: int,
    subjects: list,
    objects: list,
    negated: bool,
    prepositions: Iterable[tuple[str, int]],
) -> list[Clause]:
    """One item for each subject and object, and one if there is neither."""
    rest = tokens.lemmas[noun], negated, False, tuple(prepositions)
    pairs = product(*(role[:_MOST_ARGUMENTS] or [None] for role in (subjects, objects)))
    return [Clause(subject, noun, object_, *rest) for subject, object_ in pairs]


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
