"""Inferring missing objects: a parent for a record that nothing of that type points to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.stage import Answers, Question, Stage, Taught
from spacy_wrapup.features.records import Proposal, links_to
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import FIRM, CandidateRecord, Candidates, CandidateValue
from spacy_wrapup.model.slots import Slot

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# A kind of parent that training met only once is not proposed.
_FEWEST_EXAMPLES = 2
# Of a record's kind: the share with such a parent where none was seen, and where none has one.
_UNSEEN_SHARE, _LEAST_PARENTS = 0.5, 0.1


class Infer(Stage):
    """Round 1 finds parents for extracted records, round 2 for those parents, and so on."""

    name = "infer"
    least = 0.1

    def survey(self, taught: Taught) -> dict[str, Any]:
        counts: Counter[tuple[str, str]] = Counter()
        pointed_to: dict[str, list[bool]] = defaultdict(list)
        for scene, gold in taught:
            for child, slot in _children(scene):
                if records := gold.matches(child):
                    pointed_to[_pairing(child, slot)].append(bool(gold.parents(records, slot)))
                if self._is_orphan(scene, child, slot):
                    counts.update(
                        (f"{slot.label} {child.type}", v) for v in _missing(gold, child, slot)
                    )
        parents = defaultdict(list)
        for (kind, member), count in sorted(counts.items()):
            if count >= _FEWEST_EXAMPLES:
                parents[kind].append(member)
        shares = {
            pairing: round((sum(seen) + _LEAST_PARENTS) / (len(seen) + 1), 2)
            for pairing, seen in sorted(pointed_to.items())
        }
        return {"parents": dict(parents), "shares": shares if parents else {}}

    def _is_orphan(self, scene: Scene, child: CandidateRecord, slot: Slot) -> bool:
        if child.round != self.round - 1:
            return False
        return links_to(scene, None)[child.id].get(slot.record, 0.0) < FIRM

    def questions(self, scene: Scene) -> list[Question]:
        learned, questions = self.statistics.get("parents"), []
        for child, slot in _children(scene) if learned != {} else ():
            # With no training, only a record that is known by this very pointer is inferred.
            members, share = [""] * scene.schema.is_key(slot), None
            if learned:
                members = learned.get(f"{slot.label} {child.type}", [])
            if members and self._is_orphan(scene, child, slot):
                if learned:
                    share = self.statistics["shares"].get(_pairing(child, slot), _UNSEEN_SHARE)
                for member in members:
                    proposal = Proposal(child, scene.schema.key_of(slot.record), member, share)
                    classifier = intern(f"infer {slot.label} {member}".strip())
                    questions.append(Question(classifier, proposal, slot))
        return questions

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [p.member in _missing(gold, p.record, slot) for _, p, slot in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        parents: dict[tuple[int, str], CandidateRecord] = {}
        passed_over, first = [], scene.candidates.next_id
        for question, score in sorted(answers, key=lambda answer: -answer[1]):
            _, (child, key, member, _), slot = question
            is_new = self.accepts(score) and (child.id, slot.record) not in parents
            if not (is_new or scene.discourse.explaining):
                continue
            told = self.decided(scene, question, score)
            values = [
                CandidateValue(
                    slot, "", score, score, target=child.id, is_origin=True, decisions=told
                )
            ]
            if member:
                evidence = scene.passages(child)
                values.append(
                    CandidateValue(key, member, score, score, evidence=evidence, decisions=told)
                )
            if is_new:
                parent = CandidateRecord.of(first + len(parents), values, self.round)
                parents[child.id, slot.record] = parent
            else:
                passed_over += values
        return scene.candidates.updated([*scene.records.values(), *parents.values()], passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        _, (child, _, member, _), slot = question
        parent = f"{slot.record} {member!r}" if member else slot.record
        orphan = scene.name(child.id)
        return f"Is {orphan} the {slot.name} of some {parent} that the text does not name?"


def _children(scene: Scene) -> Iterator[tuple[CandidateRecord, Slot]]:
    """Each record, with each pointer that a parent could be inferred from."""
    by_type, schema = scene.candidates.by_type(), scene.schema
    for slot in schema.slots() if len(scene.tokens) else ():
        if schema.records[slot.record].per_document:
            continue
        # A record that is known by a pointer is inferred from that pointer alone.
        if slot.to and (schema.is_key(slot) or not schema.key_of(slot.record).to):
            yield from ((record, slot) for name in slot.to for record in by_type.get(name, ()))


def _pairing(record: CandidateRecord, slot: Slot) -> str:
    closed = sorted({value.value for value in record.base.values if value.slot.is_closed})
    return " ".join([slot.label, record.type, *closed[:1]])


def _missing(gold: "Matching", orphan: CandidateRecord, slot: Slot) -> set[str]:
    """The key values of an orphan's gold parents that no firm record stands for."""
    found, key = set(), gold.schema.key_of(slot.record)
    for parent in gold.parents(gold.matches(orphan), slot) - gold.found:
        values = gold.gold.records[parent].values(key.name)
        if key.is_closed and values:
            found.add(values[0].value)
        elif key is slot or not values:
            found.add("")
    return found
