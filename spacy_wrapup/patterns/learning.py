"""From seeds and a corpus to a pattern file's entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.patterns.bindings import Roles
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import ANY, Pattern
from spacy_wrapup.patterns.pattern_file import Entry
from spacy_wrapup.patterns.rankers import Ranker, Task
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
        patterns = [seed.pattern for seed in seeds]
        topic = fit_topic(corpus, patterns, self.share) if self.word_model else None
        rejected = [entry.pattern for entry in struck]
        task = Task(corpus, patterns, lexicon, topic, rejected, self.alpha, self.beta)
        turns = track(islice(self.ranker(task), self.iterations), "Learning", self.iterations)
        learned = [
            Entry(pattern, score=round(score, 3), iteration=iteration)
            for iteration, accepted in enumerate(turns, 1)
            for pattern, score in accepted
        ]
        new = [entry.pattern for entry in learned]
        nearest = likeness(new, patterns, lexicon).argmax(axis=0)
        by_verb = likeness(new, [Pattern(ANY, seed.verb, ANY) for seed in patterns], lexicon)
        roles = Roles(corpus, seeds, lexicon.classes)
        for entry, seed, alike in zip(learned, nearest, by_verb.T, strict=True):
            entry.seed = patterns[seed]
            entry.slots = roles.of(entry.pattern, seeds[seed], alike[seed])
        examples = {pattern: corpus.examples(pattern) for pattern in (*patterns, *new)}
        return Learned([*seeds, *learned, *struck], topic, examples)
