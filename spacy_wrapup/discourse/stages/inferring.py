"""Inferring missing objects: a parent for a draft that nothing of that type points to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views, flags, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import FIRM, Draft, Fill, Question, Story, named
from spacy_wrapup.learners.base import Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.slots import Slot

# An orphan, the parent's pointer to it, and the parent's closed key value or "".
Proposal = tuple[Draft, Slot, str]

_FEWEST_EXAMPLES = 2


class Infer(Stage):
    """Round 1 finds parents for extracted drafts, round 2 for those parents, and so on."""

    name = "infer"
    least = 0.1

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        counts: Counter[tuple[str, str]] = Counter()
        pointed_to: dict[str, list[bool]] = defaultdict(list)
        for story, key in zip(stories, keys, strict=True):
            missing = _Missing(story, key)
            for draft, slot in _children(story):
                if records := key.matches(draft):
                    pointed_to[_pairing(draft, slot)].append(bool(key.parents(records, slot)))
            for orphan, slot, _ in self._orphans(story):
                counts.update((f"{slot.label} {orphan.type}", v) for v in missing(orphan, slot))
        parents = defaultdict(list)
        for (kind, value), count in sorted(counts.items()):
            if count >= _FEWEST_EXAMPLES:
                parents[kind].append(value)
        self.learned["parents"] = dict(parents)
        self.learned["shares"] = {
            pairing: round((sum(seen) + 0.1) / (len(seen) + 1), 2)
            for pairing, seen in sorted(pointed_to.items())
            if parents
        }

    def _orphans(self, story: Story) -> Iterator[tuple[Draft, Slot, dict[str, float]]]:
        """Each with a pointer that could lead to it, and its best link from each type."""
        best: dict[Draft, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for draft in story.drafts:
            for fill in draft.fills:
                if fill.target is not None:
                    best[fill.target][draft.type] = max(best[fill.target][draft.type], fill.score)
        for draft, slot in _children(story):
            if draft.round == self.round - 1 and best[draft][slot.record] < FIRM:
                yield draft, slot, best[draft]

    def questions(self, story: Story) -> list[Question]:
        learned, views, questions = self.learned.get("parents"), Views(story), []
        if learned == {}:
            return []
        firm = Counter(draft.type for draft in story.drafts if draft.strength >= FIRM)
        for orphan, slot, links in self._orphans(story):
            # With no training, only a record that is known by this very pointer is inferred.
            values = [""] * story.schema.is_key(slot)
            if learned is not None:
                values = learned.get(f"{slot.label} {orphan.type}", [])
            share = self.learned.get("shares", {}).get(_pairing(orphan, slot), 0.5)
            for value in values:
                view = views[orphan]
                features = {
                    **view.describe(""),
                    **view.fit(Fill(story.schema.key_of(slot.record), value, 0, 0)),
                    **flags("near ", views.content(story.tokens.sentences[view.words[0]])),
                    **{intern(f"drafts of {name}"): rough(count) for name, count in firm.items()},
                    GUESS: orphan.strength * (1 - max(links.values())) * (share if learned else 1),
                    "share with such a parent": share,
                    "best link to it": links[slot.record],
                    "best link from any type": max(links.values()),
                    "possible parents": rough(firm[slot.record]),
                }
                instance = Instance(intern(f"infer {slot.label} {value}".strip()), features)
                questions.append(Question(instance, (orphan, slot, value)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        missing = _Missing(story, key)
        proposals = (question.about for question in questions)
        return [value in missing(orphan, slot) for orphan, slot, value in proposals]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        adopted = set()
        for question, score in sorted(answers, key=lambda answer: -answer[1]):
            orphan, slot, value = question.about
            decisions = self.decided(story, question, score)
            fills = [Fill(slot, "", score, score, target=orphan, decisions=decisions)]
            if value:
                fills.append(
                    Fill(story.schema.key_of(slot.record), value, score, score, decisions=decisions)
                )
            parent = Draft(slot.record, fills, list(fills), self.round, decisions)
            if self.accepts(score) and (orphan, slot.record) not in adopted:
                adopted.add((orphan, slot.record))
                story.drafts.append(parent)
            elif story.explaining:
                story.passed_over += [(parent, fill) for fill in fills]

    def wording(self, about: Proposal) -> str:
        orphan, slot, value = about
        parent = f"{slot.record} {value!r}" if value else slot.record
        return f"Is {named(orphan)} the {slot.name} of some {parent} that the text does not name?"


def _children(story: Story) -> Iterator[tuple[Draft, Slot]]:
    """Each draft, with each pointer that a parent could be inferred from."""
    by_type = story.drafts_by_type()
    for slot in story.schema.slots():
        # A record that is known by a pointer is inferred from that pointer alone.
        if slot.to and (story.schema.is_key(slot) or not story.schema.key_of(slot.record).to):
            yield from ((draft, slot) for name in slot.to for draft in by_type.get(name, ()))


def _pairing(draft: Draft, slot: Slot) -> str:
    closed = sorted({fill.value for fill in draft.members if fill.slot.is_closed})
    return " ".join([slot.label, draft.type, *closed[:1]])


class _Missing:
    """The key values of an orphan's gold parents that no firm draft stands for."""

    def __init__(self, story: Story, key: Key) -> None:
        self.story, self.key = story, key
        firm = (draft for draft in story.drafts if draft.strength >= FIRM)
        self.present = {record for draft in firm for record in key.matches(draft)}

    def __call__(self, orphan: Draft, slot: Slot) -> set[str]:
        found, key_slot = set(), self.story.schema.key_of(slot.record)
        for parent in self.key.parents(self.key.matches(orphan), slot) - self.present:
            values = self.key.answers.records[parent].values(key_slot.name)
            if key_slot.is_closed and values:
                found.add(values[0].value)
            elif key_slot is slot or not values:
                found.add("")
        return found
