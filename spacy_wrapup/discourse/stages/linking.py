"""Link creation: which drafts point to which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views, place_of
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import UNSEEN, WORTH_ASKING, Neighbours, PairStage, Search
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, named
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

Pointer = tuple[Draft, Slot, Draft]


class Link(PairStage):
    """In round 0 links all drafts; in a later one, the newly inferred to and from the others."""

    name = "link"
    least = 0.08

    def searches(self, story: Story) -> Iterator[Search]:
        pointers = _pointers_between(story.schema)
        if not pointers or not any(draft.round == self.round for draft in story.drafts):
            return
        by_type = story.drafts_by_type()
        places = {draft: place_of(draft) for draft in story.drafts}
        everyone = {
            name: Neighbours((draft, places[draft]) for draft in drafts)
            for name, drafts in by_type.items()
        }
        newcomers = {
            name: Neighbours((draft, places[draft]) for draft in new)
            for name, drafts in by_type.items()
            if self.round and (new := [draft for draft in drafts if draft.round == self.round])
        }
        for (source, target), slots in pointers.items():
            kind = f"{source} to {target}"
            for draft in by_type.get(source, ()):
                targets = everyone if draft.round == self.round else newcomers
                if target in targets:
                    yield Search(kind, draft, places[draft], targets[target], slots)

    def wanted(self, search: Search, key: Key) -> set[str]:
        records = key.matches(search.source)
        return {target for slot in search.slots for target in key.targets(records, slot)}

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        """For each kind of pair and position, the chance of each pointer that is ever right."""
        super().prepare(stories, keys)
        right: dict[str, Counter[str]] = defaultdict(Counter)
        possible: dict[tuple[str, str], float] = defaultdict(float)
        for story, key in zip(stories, keys, strict=True):
            for search, target, _, position in self.pairs(story):
                source = search.source
                possible[search.kind, position] += source.strength * target.strength
                for slot in search.slots if key.matches(source) and key.matches(target) else ():
                    if _is_open(source, slot, target) and _is_right(key, source, slot, target):
                        right[search.kind][slot.name] += 1
                        right[f"{search.kind} {position}"][slot.name] += 1
        chances = self.learned["chances"] = {}
        for (kind, position), total in sorted(possible.items()):
            counts = right[f"{kind} {position}"]
            chances.setdefault(kind, {"": dict.fromkeys(sorted(right[kind]), UNSEEN)})
            # With few examples of a position, each pointer keeps some chance.
            shares = {name: (counts[name] + 1) / (total + 2) for name in sorted(right[kind])}
            chances[kind][position] = {
                name: round(share, 4) for name, share in shares.items() if share >= WORTH_ASKING
            }

    def questions(self, story: Story) -> list[Question]:
        views, questions, learned = Views(story), [], self.learned.get("chances")
        for search, target, rank, position in self.pairs(story):
            source, features = search.source, None
            if learned is None:
                chances = {slot.name: UNSEEN for slot in search.slots}
            else:
                by_position = learned.get(search.kind, {"": {}})
                chances = by_position.get(position, by_position[""])
            both_right = source.strength * target.strength
            for name, chance in chances.items():
                if chance * both_right < WORTH_ASKING:
                    continue
                slot = story.schema.slot(source.type, name)
                if _is_open(source, slot, target):
                    features = features or _describe(views, source, target, rank)
                    instance = Instance(intern(f"link {slot.label}"), features)
                    questions.append(Question(instance, (source, slot, target)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        return [_is_right(key, *question.about) for question in questions]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        for question, score in answers:
            source, slot, target = question.about
            if self.accepts(score) or story.explaining:
                decisions = self.decided(story, question, score)
                fill = Fill(slot, "", score, score, target=target, decisions=decisions)
                if self.accepts(score):
                    source.fills.append(fill)
                else:
                    story.passed_over.append((source, fill))

    def wording(self, about: Pointer) -> str:
        return f"Is {named(about[2])} the {about[1].name} of {named(about[0])}?"


def _pointers_between(schema: Schema) -> dict[tuple[str, str], list[Slot]]:
    pointers = defaultdict(list)
    for slot in schema.slots():
        for target in slot.to:
            pointers[slot.record, target].append(slot)
    return pointers


def _is_open(source: Draft, slot: Slot, target: Draft) -> bool:
    """An inferred record already has the pointer that it was inferred from."""
    return not source.round or not any(
        fill.slot is slot and (fill.target is target or not slot.many) for fill in source.members
    )


def _describe(views: Views, source: Draft, target: Draft, rank: int) -> Features:
    features = views.pair(source, target, rank)
    distance = abs(rank) + abs(int(features["sentence distance"]))
    features[GUESS] = min(source.strength, target.strength) / distance
    return features


def _is_right(key: Key, source: Draft, slot: Slot, target: Draft) -> bool:
    return bool(key.targets(key.matches(source), slot) & key.matches(target))
