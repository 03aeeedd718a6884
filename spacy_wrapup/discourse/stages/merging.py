"""Slot merging: which values describe the same record."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.pairs import UNSEEN, WORTH_ASKING, Neighbours, PairStage, Search, rates
from spacy_wrapup.discourse.stage import Answers, Question, Taught
from spacy_wrapup.features.pairs import Pair
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import (
    CandidateRecord,
    Candidates,
    CandidateValue,
    best_first,
    clash,
)
from spacy_wrapup.model.schema import Schema

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching


class Merge(PairStage):
    name = "merge"
    least = 0.5

    def searches(self, scene: Scene) -> Iterator[Search]:
        for record_type, records in scene.candidates.by_type().items():
            if not records[0].is_whole:
                yield Search(record_type, records, Neighbours(scene, records))

    def wanted(self, search: Search, source: CandidateRecord, gold: "Matching") -> set[str]:
        return gold.matches(source)

    def chances(self, taught: Taught) -> dict[str, Any]:
        return rates(
            (kind, label == 1, 1.0)
            for scene, gold in taught
            for pair, kind in self._pairs(scene)
            if (label := _label(gold, pair)) >= 0
        )

    def _pairs(self, scene: Scene) -> Iterator[tuple[Pair, str]]:
        """Each pair once, with its kind."""
        met = set()
        for search in self.searches(scene):
            for one, other, rank, position in self.meetings(scene, search):
                if (other, one) not in met and not clash(one.base.fixed, other.base.fixed):
                    met.add((one, other))
                    kind = f"{one.values[0].slot.label} {other.values[0].slot.name} {position}"
                    yield Pair(one, other, rank), kind

    def questions(self, scene: Scene) -> list[Question]:
        chances = self.statistics.get("chances", {})
        return [
            Question(intern(f"merge {pair.first.type}"), pair)
            for pair, kind in self._pairs(scene)
            if chances.get(kind, UNSEEN) >= WORTH_ASKING
        ]

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [_label(gold, question.subject) for question in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        # Pairs that were ruled out unasked count as a no, and keep their neighbours apart.
        scores = {pair[:2]: 0.0 for pair, _ in (self._pairs(scene) if answers else ())}
        told = {value: value for value in scene.candidates.values}
        for question, score in answers:
            scores[question.subject[:2]] = score
            for value in (r.values[0] for r in question.subject[:2] if scene.discourse.explaining):
                told[value] = told[value].rescored(
                    value.score, self.decided(scene, question, score)
                )
        groups = [[told[value] for value in group] for group in self._groups(scene, scores)]
        grouped = {value for group in groups for value in group}
        weak = best_first(value for value in told.values() if value not in grouped)
        records = [CandidateRecord.of(id, group) for id, group in enumerate(groups, 1)]
        records += _homeless(scene.schema, records, weak)
        whole = [record for record in scene.records.values() if record.is_whole]
        records += [replace(r, id=id) for id, r in enumerate(whole, len(records) + 1)]
        by_id = {record.id: record for record in records}
        return Candidates(list(told.values()), by_id, scene.candidates.passed_over)

    def _groups(self, scene: Scene, scores: dict[Any, float]) -> list[list[CandidateValue]]:
        """Join the best pair of groups while the average of the scores between them is a yes."""
        groups = {id: list(r.values) for id, r in scene.records.items() if not r.is_whole}
        fixed = {id: record.base.fixed for id, record in scene.records.items()}
        # For each pair of groups: the sum of weighted scores, and the sum of the weights.
        bonds: dict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
        queue = []
        for (one, other), score in scores.items():
            weight = one.base.strength * other.base.strength
            bond = bonds[one.id][other.id] = bonds[other.id][one.id] = score * weight, weight
            queue.append((-score, one.id, other.id, bond))
        heapq.heapify(queue)
        while queue and self.accepts(-queue[0][0]):
            _, a, b, bond = heapq.heappop(queue)
            if bonds[a].get(b) != bond or clash(fixed[a], fixed[b]):
                continue
            # The smaller joins the larger, or a record with thousands of values would be slow.
            if len(groups[a]) + len(bonds[a]) < len(groups[b]) + len(bonds[b]):
                a, b = b, a
            groups[a] += groups.pop(b)
            fixed[a] = fixed[a] | fixed[b]
            for c, (total, weight) in bonds.pop(b).items():
                del bonds[c][b]
                if c != a:
                    before = bonds[a].get(c, (0.0, 0.0))
                    bond = bonds[a][c] = bonds[c][a] = before[0] + total, before[1] + weight
                    heapq.heappush(queue, (-bond[0] / bond[1], a, c, bond))
        return list(groups.values())

    def wording(self, scene: Scene, question: Question) -> str:
        one, other = (scene.name(record.id) for record in question.subject[:2])
        return f"Do {one} and {other} describe one record?"


def _label(gold: "Matching", pair: Pair) -> int:
    # Whether a value is right at all is the filter's question, so only right ones teach this.
    ours, theirs = gold.matches(pair.first), gold.matches(pair.second)
    return int(not ours.isdisjoint(theirs)) if ours and theirs else -1


def _homeless(
    schema: Schema, records: Sequence[CandidateRecord], weak: Sequence[CandidateValue]
) -> list[CandidateRecord]:
    """A weak value founds a record after all if no record could take it."""
    # For each type: how many records there are, and how many fix each slot, and each value.
    counts: dict[str, Counter[object]] = defaultdict(Counter)
    founded: list[CandidateRecord] = []

    def count(record: CandidateRecord) -> None:
        counts[record.type].update([None, *record.base.fixed, *record.base.fixed.items()])

    for record in records if weak else ():
        count(record)
    for value in weak:
        record = CandidateRecord.of(len(records) + len(founded) + 1, [value])
        own = counts[record.type]
        clashing = sum(own[item[0]] - own[item] for item in record.base.fixed.items())
        if clashing == own[None] or not schema.records[record.type].holds_several_values:
            founded.append(record)
            count(record)
    return founded
