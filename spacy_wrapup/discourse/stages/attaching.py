"""The second pass of merging: each value is weighed against whole records, and can join several."""

from collections import defaultdict
from collections.abc import Iterator
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.pairs import UNSEEN, WORTH_ASKING, Neighbours, PairStage, Search, rates
from spacy_wrapup.discourse.stage import Answers, Question, Taught
from spacy_wrapup.features.pairs import Pair, homes
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, CandidateValue, best_first
from spacy_wrapup.model.folding import fold

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# In a record founded on this many values, one more or less changes little.
_MANY = 30


class Attach(PairStage):
    name = "attach"
    least = 0.03

    def searches(self, scene: Scene) -> Iterator[Search]:
        hosts = {
            name: Neighbours(scene, records)
            for name, records in scene.candidates.by_type().items()
            if scene.schema.records[name].holds_several_values and not records[0].is_whole
        }
        for value in scene.candidates.values:
            if value.slot.record in hosts:
                guest = CandidateRecord.of(0, [value])
                yield Search(value.slot.label, [guest], hosts[value.slot.record])

    def wanted(self, search: Search, source: CandidateRecord, gold: "Matching") -> set[str]:
        return gold.holders(source.values[0])

    def _offers(self, scene: Scene) -> Iterator[tuple[Pair, str, float]]:
        """Each host and guest, with their kind and the chance that both are right."""
        for search in self.searches(scene):
            for guest, host, rank, position in self.meetings(scene, search):
                if guest.values[0].slot.name not in host.base.fixed:
                    both = guest.values[0].score * host.base.strength
                    yield Pair(host, guest, rank, host), f"{search.kind} {position}", both

    def chances(self, taught: Taught) -> dict[str, Any]:
        return rates(
            (kind, _belongs(gold, pair), both)
            for scene, gold in taught
            for pair, kind, both in self._offers(scene)
        )

    def questions(self, scene: Scene) -> list[Question]:
        chances, questions = self.statistics.get("chances", {}), []
        for pair, kind, both in self._offers(scene):
            founders, value = pair.first.base.values, pair.second.values[0]
            if homes(scene, None).get(value) is not pair.first:
                # Half the usual, as a value that is attached nowhere is lost.
                if chances.get(kind, UNSEEN) * both < WORTH_ASKING / 2:
                    continue
            elif 1 < len(founders) <= _MANY:
                # Its own mentions must not pass for evidence that a founder belongs.
                rest = CandidateRecord.of(0, [other for other in founders if other is not value])
                pair = pair._replace(first=rest)
            questions.append(Question(intern(f"attach {value.slot.label}"), pair))
        return questions

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [_belongs(gold, question.subject) for question in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        offers: dict[int, dict[CandidateValue, CandidateValue]] = defaultdict(dict)
        best_offer: dict[CandidateValue, float] = defaultdict(float)
        for question, score in answers:
            host, value = question.subject.owner, question.subject.second.values[0]
            offers[host.id][value] = value.rescored(score, self.decided(scene, question, score))
            best_offer[value] = max(best_offer[value], score)
        records, passed_over = [r for r in scene.records.values() if r.is_whole], []
        for record in (r for r in scene.records.values() if not r.is_whole):
            offered = best_first(({v: v for v in record.values} | offers[record.id]).values())
            # Each value is kept once, and one value in a slot that takes no more.
            kept: dict[tuple[str, str], CandidateValue] = {}
            for value in offered:
                place = value.slot.name, fold(value.value) if value.slot.many else ""
                if self.accepts(value.score) and place not in kept:
                    kept[place] = value
                elif scene.discourse.explaining:
                    passed_over.append(value)
            if kept:
                records.append(record.holding(kept.values()) if offers[record.id] else record)
        # A weak key value that fits nowhere may be a record of its own.
        alone = [
            value
            for value in scene.candidates.values
            if value not in homes(scene, None) and best_offer[value] < value.score / 2
            if scene.schema.is_key(value.slot) and not value.slot.must_match
        ]
        first = scene.candidates.next_id
        records += [CandidateRecord.of(id, [value]) for id, value in enumerate(alone, first)]
        return scene.candidates.updated(records, passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        host, value = question.subject.owner, question.subject.second.values[0]
        return f"Is {value.value!r} the {value.slot.name} of {scene.name(host.id)}?"


def _belongs(gold: "Matching", pair: Pair) -> bool:
    assert pair.owner
    return not gold.matches(pair.owner).isdisjoint(gold.holders(pair.second.values[0]))
