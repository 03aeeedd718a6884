"""Link creation: which drafts point to which."""

from collections.abc import Iterator
from sys import intern

from spacy_wrapup.discourse.features import Views
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import Neighbours, PairStage, Search
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, named
from spacy_wrapup.learners.base import Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.schema import Slot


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

    def questions(self, story: Story) -> list[Question]:
        views, questions, described = Views(story), [], {}
        for search, target, rank in self.pairs(story):
            source, slot = search.source, search.slot
            assert slot is not None
            # A link is right only if both its ends are.
            if views[source].strength * views[target].strength < self.least / 2:
                continue
            if any(fill.slot is slot and fill.target is target for fill in source.members):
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
        return [
            bool(key.targets(key.matches(source), slot) & key.matches(target))
            for source, slot, target in (question.about for question in questions)
        ]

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

    def wording(self, about: tuple[Draft, Slot, Draft]) -> str:
        return f"Is {named(about[2])} the {about[1].name} of {named(about[0])}?"
