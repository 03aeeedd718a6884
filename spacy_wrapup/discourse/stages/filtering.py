"""Slot filtering: which concept nodes are reliable, and which mention of a referent to report."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.stage import Answers, Question, Stage, Taught
from spacy_wrapup.features.nodes import Subject, referent_nodes, referent_words
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import (
    CandidateRecord,
    Candidates,
    CandidateValue,
    Foundation,
    best_first,
)
from spacy_wrapup.model.nodes import CATEGORY, WRITTEN, ConceptNode

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# Only values this strong found records. Weaker ones can be attached afterwards.
_FOUNDING = 0.2


class Filter(Stage):
    name = "filter"
    least = 0.07

    def survey(self, taught: Taught) -> dict[str, Any]:
        nodes = (node for scene, _ in taught for node in scene.discourse.nodes)
        return {
            "per mention": sorted(taught[0][1].gold.per_mention),
            "written": sorted({_source(node) for node in nodes if WRITTEN in node.scores}),
        }

    def questions(self, scene: Scene) -> list[Question]:
        return [
            Question(intern(f"filter {label}"), Subject(node, scene.tokens.at(node.head), referent))
            for referent in range(len(scene.discourse.referents))
            for label, nodes in referent_nodes(scene, referent).items()
            for node in nodes
            if CATEGORY not in node.scores
            if scene.schema.slot(node.type, node.slot).admits(node.value, scene.discourse.date)
        ]

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        nodes = (question.subject.node for question in questions)
        return list(map(gold.verdict, nodes))

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        per_mention = self.statistics.get("per mention", ())
        things: dict[Hashable, list[CandidateValue]] = defaultdict(list)
        for question, score in answers:
            node, head, referent = question.subject
            # An entry written after training is taken at its word.
            if WRITTEN in node.scores and _source(node) not in self.statistics.get("written", ()):
                score = max(score, node.scores[WRITTEN])
            slot = scene.schema.slot(node.type, node.slot)
            words = (head,) if slot.label in per_mention else referent_words(scene, referent)
            value = CandidateValue(
                *(slot, node.value, score, score, node, words, node.negated, node.hypothetical),
                evidence=() if slot.is_open else node.evidence or (node.place,),
                decisions=self.decided(scene, question, score),
            )
            # A referent may have thousands of mentions, and its ends tell it from the others.
            thing = words[0], words[-1], len(words), node.value if slot.is_closed else ""
            things[slot.label, thing].append(value)
        kept, passed_over = [], []
        for mentions in map(best_first, things.values()):
            accepted = [value for value in mentions if self.accepts(value.score)]
            kept += [_speaking_for(accepted)] if accepted else []
            passed_over += mentions[bool(accepted) :] if scene.discourse.explaining else []
        kept.sort(key=lambda value: value.words)
        whole = [name for name, own in scene.schema.records.items() if own.per_document]
        loose = [value for value in kept if value.slot.record not in whole]
        founders = enumerate((value for value in loose if value.score >= _FOUNDING), 1)
        records = {id: CandidateRecord.of(id, [value]) for id, value in founders}
        for id, name in enumerate(whole, len(records) + 1):
            records[id] = _whole(scene, id, name, [v for v in kept if v.slot.record == name])
        return Candidates(loose, records, passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        return f"Is {question.subject.node.value!r} a reliable {question.subject.node.label}?"


def _whole(scene: Scene, id: int, name: str, values: list[CandidateValue]) -> CandidateRecord:
    """The document's one record of this type, which is certain. It takes each value once."""
    distinct, seen, date = [], set(), scene.discourse.date
    for value in best_first(values):
        if (form := (value.slot.name, value.slot.identity(value.value, date))) not in seen:
            seen.add(form)
            distinct.append(value)
    words = sorted({w for value in distinct if value.score >= _FOUNDING for w in value.words})
    return CandidateRecord(id, name, tuple(distinct), Foundation((), 1.0, words, {}))


def _speaking_for(mentions: list[CandidateValue]) -> CandidateValue:
    """The best mention. It is in doubt only if all the others are too."""
    best = mentions[0]
    if not (best.negated or best.hypothetical):
        return best
    negated = all(mention.negated for mention in mentions)
    return replace(best, negated=negated, hypothetical=all(m.hypothetical for m in mentions))


def _source(node: ConceptNode) -> str:
    return f"{node.label} {node.patterns[0]}"
