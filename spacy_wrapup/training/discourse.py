"""Fits the stages in turn, each on what those before it really produce for unseen documents."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_wrapup.discourse.analyser import Analyser, untrained_stages
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.output import choose, to_records
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.stages.reviewing import Review
from spacy_wrapup.discourse.story import Question, Story
from spacy_wrapup.learners.base import Instance, Learner
from spacy_wrapup.learners.folds import NO_FOLD
from spacy_wrapup.model.records import Record
from spacy_wrapup.progress import track
from spacy_wrapup.training.confidence import Reviewed, gold_count, verdicts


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

    assert isinstance(stage, Review)
    thresholds = _calibrate(stage, stories, keys, folds, asked, lesson)
    return FittedDiscourse(
        Analyser(stages, thresholds[NO_FOLD]),
        [to_records(s, choose(s, thresholds[f])) for s, f in zip(stories, folds, strict=True)],
        {name: (counts[name, 1], counts[name, 0]) for name, _ in counts},
    )


def _calibrate(
    review: Review,
    stories: Sequence[Story],
    keys: Sequence[Key],
    folds: np.ndarray,
    asked: list[list[Question]],
    lesson: _Lesson,
) -> dict[int, float]:
    """Turn the fills' scores into confidences, and return the threshold for each fold."""
    numbered = [*np.unique(folds).tolist(), NO_FOLD]
    if review.model.sets_thresholds:
        return dict.fromkeys(numbered, 0.5)
    fills = [question.about[1] for questions in asked for question in questions]
    scores, gold = np.array([f.score for f in fills]), np.array(list(map(gold_count, keys)))
    reviewed = Reviewed(scores, lesson.labels, lesson.folds, folds, gold)
    scored = verdicts(stories, keys, reviewed.threshold(NO_FOLD))
    labels = [scored.get(*pair) for pair in zip(fills, lesson.labels.tolist(), strict=True)]
    reviewed = replace(reviewed, labels=np.array(labels, dtype=int))
    for fold in numbered:
        review.learned["calibration"] = reviewed.calibration(fold)
        rows = np.flatnonzero(lesson.folds == fold)
        for row, confidence in zip(rows, review.confidences(scores[rows].tolist()), strict=True):
            fills[row].score = confidence
    return {fold: reviewed.threshold(fold) for fold in numbered}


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
