"""Object splitting: whether a record that points to several others is really several records."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, count
from sys import intern
from typing import TYPE_CHECKING

from spacy_wrapup.discourse.stage import Answers, Question, Stage
from spacy_wrapup.features.pairs import Pair
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import (
    CandidateRecord,
    Candidates,
    CandidateValue,
    Foundation,
    best_first,
)

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# Further targets of one slot stay with the best, so that the pairs asked about stay few.
_MOST_TARGETS = 8

Apart = dict[tuple[CandidateValue, CandidateValue], float]


class Split(Stage):
    name = "split"
    least = 0.5

    def questions(self, scene: Scene) -> list[Question]:
        questions = []
        for record in scene.records.values():
            by_slot = defaultdict(list)
            for pointer in (
                record.pointers() if record.round == self.round and not record.is_whole else ()
            ):
                by_slot[pointer.slot.label].append(pointer)
            for label, pointers in by_slot.items():
                for one, other in combinations(best_first(pointers)[:_MOST_TARGETS], 2):
                    ends = scene.records[one.target], scene.records[other.target]
                    pair = Pair(*ends, 0, record, (one, other))
                    questions.append(Question(intern(f"split {label}"), pair))
        return questions

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        labels = []
        for _, pair, _ in questions:
            slot = pair.pointers[0].slot
            records = gold.matches_without(pair.owner, slot)
            one, other = (records & gold.parents(gold.matches(end), slot) for end in pair[:2])
            labels.append(int(bool(one and other) and one.isdisjoint(other)))
        return labels

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        apart: dict[int, Apart] = defaultdict(dict)
        told: dict[CandidateValue, CandidateValue] = {}
        for question, score in answers:
            pair = question.subject
            if decisions := self.decided(scene, question, score):
                weaker = pair.pointers[1]
                told[weaker] = told.get(weaker, weaker).rescored(weaker.score, decisions)
            if self.accepts(score):
                apart[pair.owner.id][pair.pointers] = score
        records, copies = dict(scene.records), defaultdict(list)
        ids = count(scene.candidates.next_id)
        for id, pairs in apart.items():
            records[id], *others = _parts(records[id], pairs)
            for other in others:
                copies[id].append(new_id := next(ids))
                records[new_id] = replace(other, id=new_id)
        for id, record in records.items() if copies or told else ():
            values = [told.get(value, value) for value in record.values]
            values += [
                replace(v, target=c, is_origin=False) for v in values for c in copies[v.target]
            ]
            records[id] = record.holding(values)
        twins = _twins(list(records.values()), self.round) if self.round else set()
        return scene.candidates.updated(
            record.holding(v for v in record.values if v.target not in twins) if twins else record
            for id, record in records.items()
            if id not in twins
        )

    def wording(self, scene: Scene, question: Question) -> str:
        pair = question.subject
        source, one, other = (scene.name(record.id) for record in (pair.owner, *pair[:2]))
        return f"Is {source} two records, one for {one} and one for {other}?"


def _parts(record: CandidateRecord, apart: Apart) -> Iterator[CandidateRecord]:
    """Split on the slot with the surest yes. The first part has the best target."""
    slot = max(apart, key=apart.__getitem__)[0].slot
    groups: list[list[CandidateValue]] = []
    for pointer in record.held(slot):
        group = next((group for group in groups if (group[0], pointer) not in apart), None)
        if group is None:
            groups.append([pointer])
        else:
            group.append(pointer)
    rest = [value for value in record.values if value.slot is not slot]
    founders = [value for value in record.base.values if value.slot is not slot]
    for group in groups:
        base = record.base
        if len(founders) < len(base.values):  # It was inferred from this very slot.
            group = [replace(pointer, is_origin=not n) for n, pointer in enumerate(group)]
            base = Foundation.of([*founders, group[0]])
        yield replace(record, values=(*rest, *group), base=base)


def _twins(records: list[CandidateRecord], round: int) -> set[int]:
    """Two orphans may each get a parent that then links to the other. One parent is enough."""
    claimed: set[object] = set()
    twins = set()
    for record in sorted((r for r in records if r.round == round), key=lambda r: -r.base.strength):
        kind = tuple(value.value for value in record.base.values if not value.target)
        origins = {(kind, v.slot.label, v.target) for v in record.base.values if v.target}
        if origins and origins <= claimed:
            twins.add(record.id)
        else:
            claimed |= {(kind, value.slot.label, value.target) for value in record.pointers()}
    return twins
