"""Asking the user about patterns: each time, the one whose answer may mend the most."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.events import propose
from spacy_wrapup.patterns.language import ANY, Pattern, is_lemma
from spacy_wrapup.patterns.learning import PatternLearner, described
from spacy_wrapup.patterns.pattern_file import Entry
from spacy_wrapup.patterns.rankers import Task
from spacy_wrapup.patterns.similarity import Lexicon

_SHOWN = 5
# A yes says only that at least half of the sentences are right, which is less than a seed says.
_ACCEPTED = 0.7
# The chance that a seed, with one of its objects, is meant in another sense.
_OTHER_SENSE = 0.15


class Question(NamedTuple):
    pattern: Pattern
    # The sentences that the answer decides, and those of them to show.
    total: int
    sentences: list[int]
    # The seed, if the pattern is only a part of what that matches.
    within: Pattern | None


class Enough(Exception):
    """The user wants no more questions."""


# Whether the pattern is right, or None to pass it over.
Answerer = Callable[[Question, Corpus], bool | None]


def interview(
    learner: PatternLearner,
    corpus: Corpus,
    given: Sequence[Entry],
    lexicon: Lexicon,
    answer: Answerer,
    limit: int,
) -> list[Entry]:
    """The given entries, and one for each answer. What is accepted leads on to its own kin."""
    entries, asked = list(given), {entry.pattern for entry in given}
    for _ in range(limit):
        task = learner.task(corpus, entries, lexicon)
        offers = (offer for offer in _offers(learner, task) if offer[1].pattern not in asked)
        _, question = max(offers, key=lambda offer: offer[0], default=(0, None))
        try:
            if question is None:
                break
            verdict = answer(question, corpus)
        except Enough:
            break
        asked.add(question.pattern)
        if verdict:
            [entry] = described([Entry(question.pattern, score=_ACCEPTED)], entries, task)
            entries.append(replace(entry, slots={}) if question.within else entry)
        elif verdict is not None:
            entries.append(Entry(question.pattern, rejected=True, excepted=bool(question.within)))
    return entries


def _offers(learner: PatternLearner, task: Task) -> Iterator[tuple[float, Question]]:
    """Each question, with the chance that its answer changes something, by how much it would."""
    corpus = task.corpus
    learned = {p: score for _, accepted in learner.turns(task) for p, score in accepted}
    # To strike a pattern is to strike the narrower ones, whose sentences would not be shown.
    narrowest = {p.verb: p.count(ANY) for p in sorted(learned, key=lambda p: -p.count(ANY))}
    proposed = propose(task).items()
    chances = {p: c for p, c in proposed if p.count(ANY) <= narrowest.get(p.verb, 2)} | learned
    seeded = corpus.matches(task.seeds).sum(axis=1) > 0
    covered = seeded | (corpus.matches([*learned]).sum(axis=1) > 0)
    senses = _senses(task)
    matches = corpus.matches(patterns := [*chances, *(p for p in senses if p not in chances)])
    for n, pattern in enumerate(patterns):
        sentences = matches.indices[matches.indptr[n] : matches.indptr[n + 1]]
        if pattern in senses:
            doubt = _OTHER_SENSE
        elif pattern in learned:
            doubt, sentences = 1 - min(chances[pattern], 0.9), sentences[~seeded[sentences]]
        else:
            doubt, sentences = chances[pattern], sentences[~covered[sentences]]
        if count := len(sentences):
            # From all over the corpus, as the shortest or the first would be no fair sample.
            places = np.linspace(0, count - 1, min(count, _SHOWN)).round().astype(int)
            question = Question(pattern, count, sentences[places].tolist(), senses.get(pattern))
            yield doubt * np.sqrt(count), question


def _senses(task: Task) -> dict[Pattern, Pattern]:
    """Seeds with the objects that they often have, such as *+make+decision of *+make+*."""
    corpus, senses = task.corpus, {}
    for seed in (seed for seed in task.seeds if seed.object == ANY):
        clauses = corpus.clause_matches([seed]).indices
        for object_ in Counter(corpus.clauses[n].objects[0] for n in clauses):
            if is_lemma(object_):
                senses[seed._replace(object=object_)] = seed
    return {pattern: senses[pattern] for pattern in task.candidates([*senses])[0]}
