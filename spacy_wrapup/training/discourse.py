"""Fits the stages in turn, each on what those before it really produce for unseen documents."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from spacy_wrapup.discourse.analyser import Analyser, by_parse, untrained_stages
from spacy_wrapup.discourse.choosing import choose
from spacy_wrapup.discourse.output import to_records
from spacy_wrapup.discourse.pairs import PairStage
from spacy_wrapup.discourse.stage import Answers, Stage
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.learners.base import Instance, Learner
from spacy_wrapup.learners.folds import NO_FOLD
from spacy_wrapup.learners.leaning import LeaningLearner
from spacy_wrapup.model.candidates import Candidates, Discourse
from spacy_wrapup.model.records import Record
from spacy_wrapup.progress import track
from spacy_wrapup.training.gold.located import Gold, seldom_several
from spacy_wrapup.training.gold.matching import Matching
from spacy_wrapup.training.policy import fit_policies

# Pairs that a few keys happen to lack are still weighed, where questions may join them.
_FEWEST_TO_RULE_OUT = 20


class FittedDiscourse(NamedTuple):
    analyser: Analyser
    # Each document's records, from models and a policy that did not see it.
    records: list[list[Record]]
    # The positive and negative examples of each classifier.
    examples: dict[str, tuple[int, int]]


class _Lesson(NamedTuple):
    instances: list[Instance]
    labels: np.ndarray
    folds: np.ndarray


def fit_discourse(
    discourses: Sequence[Discourse],
    golds: Sequence[Gold],
    folds: np.ndarray,
    learner: Learner,
    untrained: Container[str] = (),
) -> FittedDiscourse:
    """Stages named in `untrained` keep their rules of thumb."""
    stages, states = [], [Candidates()] * len(discourses)
    counts: Counter[tuple[str, int]] = Counter()
    earlier: dict[str, list[_Lesson]] = defaultdict(list)
    has_questions = golds[0].schema.has_questions
    # Where there are several records, the same words elsewhere may belong to another.
    are_single = all(seldom_several(golds, name) for name in golds[0].schema.records)
    planned = untrained_stages(are_single and not golds[0].per_mention, has_questions)
    if discourses[0].tokens.language != "en":
        planned = list(map(by_parse, planned))
    learner = LeaningLearner(learner) if has_questions else learner
    are_few = has_questions and len(golds) < _FEWEST_TO_RULE_OUT
    for stage in track(planned, "Learning the stages"):
        rounds = (record.round for state in states for record in state.records.values())
        if stage.round and max(rounds, default=0) < stage.round - (stage.name == "infer"):
            continue
        scenes = list(map(Scene, discourses, states))
        matchings = list(map(Matching, golds, scenes))
        if not (are_few and isinstance(stage, PairStage)):
            taught = list(zip(scenes, matchings, strict=True))
            stage = replace(stage, statistics=stage.survey(taught))
        asked = list(map(stage.questions, scenes))
        labels = list(map(stage.labels, asked, matchings))
        lesson = _Lesson(
            _without_private_words(list(map(stage.instances, scenes, asked)), golds),
            np.array([label for own in labels for label in own], dtype=np.int8),
            np.repeat(folds, list(map(len, asked))),
        )
        classifiers = (instance.classifier for instance in lesson.instances)
        counts.update(zip(classifiers, lesson.labels.tolist(), strict=True))
        teacher = None if stage.name in untrained else learner
        stage, scores = _fit(stage, lesson, earlier[stage.name], teacher)
        if any(other.round and other.name == stage.name for other in planned):
            earlier[stage.name].append(lesson)
        flat = iter(scores.tolist())
        answers: list[Answers] = [
            list(zip(own, islice(flat, len(own)), strict=True)) for own in asked
        ]
        states = list(map(stage.apply, scenes, answers))
        stages.append(stage)

    # The last stage is applied again, with scores calibrated on the other folds.
    verified = list(map(Scene, discourses, states))
    fitted = fit_policies(verified, golds, folds, labels, calibrate=not stage.model.sets_thresholds)
    last = {
        fold: replace(stage, statistics={"calibration": own.rates}) for fold, own in fitted.items()
    }
    records = []
    for scene, own, fold in zip(scenes, answers, folds, strict=True):
        final = Scene(scene.discourse, last[fold].apply(scene, own))
        records.append(to_records(final, choose(final, fitted[fold].policy)))
    return FittedDiscourse(
        Analyser([*stages[:-1], last[NO_FOLD]], fitted[NO_FOLD].policy),
        records,
        {name: (counts[name, 1], counts[name, 0]) for name, _ in counts},
    )


def _without_private_words(
    documents: list[list[Instance]], golds: Sequence[Gold]
) -> list[Instance]:
    """What only one document says teaches nothing of others, and must not be saved in a model."""
    parts = [{id(part): part for instance in own for part in instance.parts} for own in documents]
    words = [
        {item for part in own.values() for item in part.items() if type(item[1]) in (str, bool)}
        for own in parts
    ]
    # A document that is taught several times is still one.
    counts = Counter(item for own in dict(zip(golds, words, strict=True)).values() for item in own)
    instances = []
    for own, distinct, items in zip(documents, parts, words, strict=True):
        private = {item for item in items if counts[item] == 1}
        shareable = {
            number: part
            if private.isdisjoint(part.items())
            else dict(filterfalse(private.__contains__, part.items()))
            for number, part in distinct.items()
        }
        instances += [Instance(i.classifier, *(shareable[id(p)] for p in i.parts)) for i in own]
    return instances


def _fit(
    stage: Stage, lesson: _Lesson, earlier: list[_Lesson], learner: Learner | None
) -> tuple[Stage, np.ndarray]:
    """The stage with its model, and the lesson's out-of-fold scores."""
    # A later round has few examples of its own, so it also learns from the earlier rounds'.
    classifiers = {instance.classifier for instance in lesson.instances}
    instances, labels, folds = list(lesson.instances), [lesson.labels], [lesson.folds]
    for past in earlier:
        rows = [n for n, other in enumerate(past.instances) if other.classifier in classifiers]
        instances += [past.instances[row] for row in rows]
        labels.append(past.labels[rows])
        folds.append(past.folds[rows])
    all_labels, all_folds = np.concatenate(labels), np.concatenate(folds)
    # Within one fold, nothing could be scored by a model that has not seen it.
    if learner is None or len(np.unique(all_folds[all_labels >= 0])) < 2:
        return stage, stage.model.predict(lesson.instances)
    model, scores = learner.fit(instances, all_labels, all_folds)
    return replace(stage, model=model), scores[: len(lesson.instances)]
