"""From seeds and a corpus to a pattern file's entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.patterns.bindings import Roles, noun_slots
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.events import origin
from spacy_wrapup.patterns.language import ANY, NOUN, Pattern
from spacy_wrapup.patterns.pattern_file import Entry
from spacy_wrapup.patterns.rankers import Accepted, Ranker, Task
from spacy_wrapup.patterns.seeding import respelt
from spacy_wrapup.patterns.similarity import Lexicon
from spacy_wrapup.patterns.space import likeness
from spacy_wrapup.patterns.topic import Topic, fit_topic
from spacy_wrapup.progress import track


@dataclass(frozen=True)
class Learned:
    # Seeds, then learned patterns in the order of learning, then those that were struck out.
    entries: list[Entry]
    topic: Topic | None
    # Sentences of the corpus, for the user. They are no part of a pipeline.
    examples: dict[Pattern, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class PatternLearner:
    ranker: Ranker
    iterations: int
    alpha: int
    beta: float
    # Whether documents are judged by their words too, and not by matches alone.
    word_model: bool
    # The relevant share of the corpus, where the user knows it.
    share: float | None

    def __post_init__(self) -> None:
        if self.iterations < 0 or self.alpha < 1 or not 0 < self.beta <= 1:
            raise WrapupError(
                "iterations is at least 0, alpha at least 1, and beta above 0 and at most 1."
            )
        if self.share is not None and not (0 < self.share < 1 and self.word_model):
            raise WrapupError(
                "The share lies between 0 and 1, such as 0.05, and needs word_model = true."
            )

    def __call__(self, corpus: Corpus, given: Sequence[Entry], lexicon: Lexicon) -> Learned:
        """`given` holds the seeds, and the patterns that were struck out."""
        seeds = [entry for entry in given if not entry.rejected]
        struck = [entry for entry in given if entry.rejected]
        task = self.task(corpus, given, lexicon)
        learned = [
            Entry(pattern, score=min(round(score, 3), self._most), iteration=iteration)
            for iteration, accepted in track(self.turns(task), "Learning", self.iterations)
            for pattern, score in accepted
        ]
        kept = [*seeds, *respelt(given, corpus), *described(learned, given, task)]
        examples = {entry.pattern: corpus.examples(entry.pattern) for entry in kept}
        return Learned([*kept, *struck], self._topic(corpus, kept), examples)

    def task(self, corpus: Corpus, given: Sequence[Entry], lexicon: Lexicon) -> Task:
        entries = [e for e in (*given, *respelt(given, corpus)) if not e.rejected]
        seeds, topic = [entry.pattern for entry in entries], self._topic(corpus, entries)
        rejected = [entry.pattern for entry in given if entry.rejected]
        return Task(corpus, seeds, lexicon, topic, rejected, self.alpha, self.beta)

    def turns(self, task: Task) -> Iterator[tuple[int, Accepted]]:
        return enumerate(islice(self.ranker(task), self.iterations), 1)

    def _topic(self, corpus: Corpus, entries: Sequence[Entry]) -> Topic | None:
        confidences = {entry.pattern: entry.confidence for entry in entries}
        return fit_topic(corpus, confidences, self.share) if self.word_model else None

    @property
    def _most(self) -> float:
        """The word model knows a seed by its score of 1."""
        return 0.999 if self.word_model else inf


def described(new: Sequence[Entry], given: Sequence[Entry], task: Task) -> list[Entry]:
    """The new entries, each with its nearest seed and the slots that it fills."""
    seeds = [entry for entry in given if not entry.rejected]
    shapes = [Pattern(ANY, p.verb, ANY) if p.is_keyword else p for p in (e.pattern for e in seeds)]
    patterns = [entry.pattern for entry in new]
    nearest = likeness(patterns, shapes, task.lexicon).argmax(axis=0)
    by_verb = likeness(patterns, [Pattern(ANY, seed.verb, ANY) for seed in shapes], task.lexicon)
    roles = Roles(task.corpus, seeds, task.lexicon.classes)
    entries = []
    for entry, place, alike in zip(new, nearest, by_verb.T, strict=True):
        if entry.pattern.is_keyword:
            entries.append(entry)
            continue
        if entry.pattern.verb.endswith(NOUN):
            place = origin(entry.pattern, [seed.pattern for seed in seeds], task)
            slots = noun_slots(entry.pattern, seeds[place])
        else:
            slots = roles.of(entry.pattern, seeds[place], alike[place])
        entries.append(replace(entry, seed=seeds[place].pattern, slots=slots))
    return entries
