"""Fits the stages in turn, each on what those before it really produce for unseen documents."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from spacy_wrapup.discourse.analyser import Analyser, untrained_stages
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.output import choose, to_records
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Story
from spacy_wrapup.learners.base import Instance, Learner
from spacy_wrapup.learners.folds import NO_FOLD
from spacy_wrapup.model.records import Record
from spacy_wrapup.progress import track


class FittedDiscourse(NamedTuple):
    analyser: Analyser
    # Each document's records, from models and a threshold that did not see it.
    records: list[list[Record]]
    # The positive and negative examples of each classifier.
    examples: dict[str, tuple[int, int]]


class _Lesson(NamedTuple):
    instances: list[Instance]
    labels: np.ndarray
    folds: np.ndarray


def fit_discourse(
    stories: Sequence[Story],
    keys: Sequence[Key],
    folds: np.ndarray,
    learner: Learner,
    untrained: Container[str] = (),
) -> FittedDiscourse:
    """Stages named in `untrained` keep their rules of thumb."""
    stages = []
    counts: Counter[tuple[str, int]] = Counter()
    earlier: dict[str, list[_Lesson]] = defaultdict(list)
    for stage in track(untrained_stages(), "Learning the stages"):
        if stage.round and not any(d.round >= stage.round - 1 for s in stories for d in s.drafts):
            continue
        for story, key in zip(stories, keys, strict=True):
            stage.begin(story)
            key.forget()
        stage.prepare(stories, keys)
        asked = [stage.questions(story) for story in stories]
        labels = [stage.labels(*three) for three in zip(stories, asked, keys, strict=True)]
        lesson = _Lesson(
            [question.instance for questions in asked for question in questions],
            np.array([label for own in labels for label in own], dtype=np.int8),
            np.repeat(folds, [len(questions) for questions in asked]),
        )
        counts.update(
            zip((i.classifier for i in lesson.instances), lesson.labels.tolist(), strict=True)
        )
        scores = _fit(
            stage, lesson, earlier[stage.name], None if stage.name in untrained else learner
        )
        if stage.name in ("infer", "link", "split"):
            earlier[stage.name].append(lesson)
        answers = iter(scores.tolist())
        for story, questions in zip(stories, asked, strict=True):
            stage.apply(story, [(question, next(answers)) for question in questions])
        stages.append(stage)

    gold = np.array([_gold_count(key) for key in keys])

    def threshold(left_out: int) -> float:
        if stage.model.sets_thresholds:
            return 0.5
        use = lesson.folds != left_out
        return _best_threshold(scores[use], lesson.labels[use], gold[folds != left_out].sum())

    thresholds = {fold: threshold(fold) for fold in [*np.unique(folds).tolist(), NO_FOLD]}
    return FittedDiscourse(
        Analyser(stages, thresholds[NO_FOLD]),
        [to_records(s, choose(s, thresholds[f])) for s, f in zip(stories, folds, strict=True)],
        {name: (counts[name, 1], counts[name, 0]) for name, _ in counts},
    )


def _fit(
    stage: Stage, lesson: _Lesson, earlier: list[_Lesson], learner: Learner | None
) -> np.ndarray:
    """Give the stage its model, and return the lesson's out-of-fold scores."""
    # A later round has few examples of its own, so it also learns from the earlier rounds'.
    classifiers = {instance.classifier for instance in lesson.instances}
    instances, labels, folds = list(lesson.instances), [lesson.labels], [lesson.folds]
    for past in earlier:
        rows = [
            n for n, instance in enumerate(past.instances) if instance.classifier in classifiers
        ]
        instances += [past.instances[row] for row in rows]
        labels.append(past.labels[rows])
        folds.append(past.folds[rows])
    all_labels, all_folds = np.concatenate(labels), np.concatenate(folds)
    # Within one fold, nothing could be scored by a model that has not seen it.
    if learner is None or len(np.unique(all_folds[all_labels >= 0])) < 2:
        return stage.model.predict(lesson.instances)
    stage.model, scores = learner.fit(instances, all_labels, all_folds)
    return scores[: len(lesson.instances)]


def _gold_count(key: Key) -> int:
    records = (record for record in key.answers.records.values() if not record.optional)
    return sum(not value.optional for record in records for _, _, value in record.items())


def _best_threshold(scores: np.ndarray, labels: np.ndarray, gold: int) -> float:
    """For calibrated scores, F1 is highest at a threshold of half that F1 (Lipton et al. 2014)."""
    correct = labels[np.argsort(-scores)].cumsum()
    f1 = 2 * correct / (np.arange(1, len(scores) + 1) + np.maximum(gold, correct))
    return round(float(np.clip(f1.max(initial=0) / 2, 0.1, 0.5)), 3)
