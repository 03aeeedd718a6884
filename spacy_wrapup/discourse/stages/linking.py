"""Link creation: which records point to which."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.pairs import (
    FEW,
    UNSEEN,
    WORTH_ASKING,
    Neighbours,
    PairStage,
    Search,
    smoothed,
)
from spacy_wrapup.discourse.stage import Answers, Question, Taught
from spacy_wrapup.features.pairs import Pair
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, CandidateValue
from spacy_wrapup.model.slots import Slot

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# Half of all the time on a dense text goes into links, so there a pair needs more chance.
_LEAST_CHANCE = 0.05


class Link(PairStage):
    """In round 0 links all records; in a later one, the newly inferred to and from the others."""

    name = "link"
    least = 0.08

    def searches(self, scene: Scene) -> Iterator[Search]:
        pointers = scene.schema.pointers_between
        has_new = any(record.round == self.round for record in scene.records.values())
        if not (pointers and has_new and len(scene.tokens)):
            return
        by_type = scene.candidates.by_type()
        new = {name: [r for r in own if r.round == self.round] for name, own in by_type.items()}
        everyone = {name: Neighbours(scene, records) for name, records in by_type.items()}
        for (source, target), slots in pointers.items():
            if source in by_type and target in by_type:
                kind = f"{source} to {target}"
                if self.round and new[target]:
                    old = [record for record in by_type[source] if record.round != self.round]
                    yield Search(kind, old, Neighbours(scene, new[target]), slots)
                yield Search(kind, new[source], everyone[target], slots)

    def wanted(self, search: Search, source: CandidateRecord, gold: "Matching") -> set[str]:
        records = gold.matches(source)
        return {target for slot in search.slots for target in gold.targets(records, slot)}

    def survey(self, taught: Taught) -> dict[str, Any]:
        least = WORTH_ASKING if "syntax.v1" in self.templates else _LEAST_CHANCE
        return {**super().survey(taught), "least chance": least}

    def chances(self, taught: Taught) -> dict[str, Any]:
        """For each kind of pair and position, the chance of each pointer that is ever right."""
        right: dict[str, Counter[str]] = defaultdict(Counter)
        possible: dict[tuple[str, str], float] = defaultdict(float)
        for scene, gold in taught:
            for search in self.searches(scene):
                for source, target, _, position in self.meetings(scene, search):
                    possible[search.kind, position] += source.base.strength * target.base.strength
                    for slot in (
                        search.slots if gold.matches(source) and gold.matches(target) else ()
                    ):
                        if _is_free(source, slot, target) and _is_right(gold, source, slot, target):
                            right[search.kind][slot.name] += 1
                            right[f"{search.kind} {position}"][slot.name] += 1
        chances: dict[str, Any] = {}
        for (kind, position), total in sorted(possible.items()):
            names, counts = sorted(right[kind]), right[f"{kind} {position}"]
            shares = {name: smoothed(counts[name], total) for name in names}
            by_position = chances.setdefault(kind, {"": dict.fromkeys(names, UNSEEN)})
            by_position[position] = {
                n: share for n, share in shares.items() if share >= WORTH_ASKING
            }
        return chances

    def questions(self, scene: Scene) -> list[Question]:
        learned, questions = self.statistics.get("chances"), []
        least = WORTH_ASKING
        if len(scene.records) > FEW:
            least = self.statistics.get("least chance", least)
        for search in self.searches(scene):
            slots = {slot.name: (intern(f"link {slot.label}"), slot) for slot in search.slots}
            by_position = {"": dict.fromkeys(slots, UNSEEN)}
            if learned is not None:
                by_position = learned.get(search.kind, {"": {}})
            for source, target, rank, position in self.meetings(scene, search):
                pair, both_right = None, source.base.strength * target.base.strength
                for name, chance in by_position.get(position, by_position[""]).items():
                    classifier, slot = slots[name]
                    if chance * both_right >= least and _is_free(source, slot, target):
                        pair = pair or Pair(source, target, rank)
                        asked = pair._replace(slot=slot) if slot.ask else pair
                        questions.append(Question(classifier, asked, slot))
        return questions

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [_is_right(gold, pair.first, slot, pair.second) for _, pair, slot in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        added: dict[int, list[CandidateValue]] = defaultdict(list)
        passed_over: list[CandidateValue] = []
        for question, score in answers:
            if (is_accepted := self.accepts(score)) or scene.discourse.explaining:
                (_, pair, slot), decisions = question, self.decided(scene, question, score)
                link = CandidateValue(
                    slot, "", score, score, target=pair.second.id, decisions=decisions
                )
                (added[pair.first.id] if is_accepted else passed_over).append(link)
        records = (
            r.holding([*r.values, *added[id]]) if id in added else r
            for id, r in scene.records.items()
        )
        return scene.candidates.updated(records, passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        _, pair, slot = question
        return f"Is {scene.name(pair.second.id)} the {slot.name} of {scene.name(pair.first.id)}?"


def _is_free(source: CandidateRecord, slot: Slot, target: CandidateRecord) -> bool:
    """An inferred record already has the pointer that it was inferred from."""
    return not source.round or not any(
        value.slot is slot and (value.target == target.id or not slot.many)
        for value in source.base.values
    )


def _is_right(
    gold: "Matching", source: CandidateRecord, slot: Slot, target: CandidateRecord
) -> bool:
    return not gold.targets(gold.matches(source), slot).isdisjoint(gold.matches(target))
