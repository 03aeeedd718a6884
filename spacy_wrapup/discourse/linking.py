"""Link creation: which drafts point to which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views, closest, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import Neighbours, PairStage, Search
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, named
from spacy_wrapup.learners.base import Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.schema import Slot

Pointer = tuple[Draft, Slot, Draft]

_WORTH_ASKING = 0.015


class Link(PairStage):
    """In round 0 links all drafts; in a later one, the newly inferred to and from the others."""

    name = "link"
    least = 0.04

    def searches(self, story: Story) -> Iterator[Search]:
        slots = [slot for slot in story.schema.slots() if slot.to]
        if not slots or not any(draft.round == self.round for draft in story.drafts):
            return
        views, by_type = Views(story), story.drafts_by_type()
        everyone = {
            name: Neighbours((draft, views[draft].words) for draft in drafts)
            for name, drafts in by_type.items()
        }
        newcomers = {
            name: Neighbours((draft, views[draft].words) for draft in new)
            for name, drafts in by_type.items()
            if (new := [draft for draft in drafts if draft.round == self.round])
        }
        for slot in slots:
            for draft in by_type.get(slot.record, ()):
                if not slot.many and any(fill.slot is slot for fill in draft.members):
                    continue
                targets = everyone if draft.round == self.round else newcomers
                for name in slot.to:
                    if name in targets:
                        kind = f"{slot.label} {name}"
                        yield Search(kind, draft, views[draft].words, targets[name], slot)

    def wanted(self, search: Search, key: Key) -> set[str]:
        assert search.slot is not None
        return key.targets(key.matches(search.source), search.slot)

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        super().prepare(stories, keys)
        right: Counter[str] = Counter()
        possible: dict[str, float] = defaultdict(float)
        for story, key in zip(stories, keys, strict=True):
            for position, both_right, _, about in self._candidates(Views(story)):
                right[position] += _is_right(key, *about)
                possible[position] += both_right
        self.learned["chances"] = {
            position: round((right[position] + 1) / (total + 2), 4)
            for position, total in sorted(possible.items())
        }

    def _candidates(self, views: Views) -> Iterator[tuple[str, float, int, Pointer]]:
        """Each pair's relative position, the chance that both its ends are right, and its rank."""
        sentences = views.story.tokens.sentences
        for search, target, rank in self.pairs(views.story):
            source, slot, one, other = (
                search.source,
                search.slot,
                views[search.source],
                views[target],
            )
            assert slot is not None
            if source.round and any(f.slot is slot and f.target is target for f in source.members):
                continue
            here, there = closest(one.words, other.words)
            apart = min(abs(sentences[there] - sentences[here]), 2)
            position = f"{search.kind} {rough(rank)} {apart}"
            yield position, one.strength * other.strength, rank, (source, slot, target)

    def questions(self, story: Story) -> list[Question]:
        views, questions, described = Views(story), [], {}
        chances = self.learned.get("chances", {})
        for position, both_right, rank, (source, slot, target) in self._candidates(views):
            # Dense documents have thousands of pairs, and most can be ruled out by position alone.
            if chances.get(position, 0.5) * both_right < _WORTH_ASKING:
                continue
            # Several slots may join the same two drafts.
            if (source, target) not in described:
                features = views.pair(source, target, rank)
                distance = abs(rank) + abs(int(features["sentence distance"]))
                features[GUESS] = min(source.strength, target.strength) / distance
                described[source, target] = features
            instance = Instance(intern(f"link {slot.label}"), described[source, target])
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


def _is_right(key: Key, source: Draft, slot: Slot, target: Draft) -> bool:
    return bool(key.targets(key.matches(source), slot) & key.matches(target))
