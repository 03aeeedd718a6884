"""Inferring missing slot values: a default, given the context, for an empty closed slot."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views, flags
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, named
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.slots import Slot

_MOST_SENTENCES = 3


class Default(Stage):
    name = "default"
    least = 0.1

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for story, key in zip(stories, keys, strict=True):
            for draft, slot in _gaps(story):
                counts[slot.label].update(_gold_values(key, draft, slot))
        self.learned["values"] = {
            label: sorted(v for v, count in values.items() if count >= 0.01 * values.total())
            for label, values in counts.items()
        }

    def questions(self, story: Story) -> list[Question]:
        learned, views, questions = self.learned.get("values", {}), Views(story), []
        if not learned:
            return []
        parents = defaultdict(list)
        for draft in story.drafts:
            closed = [member.value for member in draft.members if member.slot.is_closed]
            for fill, target in draft.pointers():
                parents[target].append(" ".join([fill.slot.label, *closed[:1]]))
        described: dict[Draft, Features] = {}
        for draft, slot in _gaps(story):
            for value in learned.get(slot.label, ()):
                if draft not in described:
                    described[draft] = _describe(views, draft) | flags("from ", parents[draft])
                fill = Fill(slot, value, 0, 0)
                fit = views[draft].fit(fill)
                features = described[draft] | fit if fit else described[draft]
                instance = Instance(intern(f"default {slot.label} {value}"), features)
                questions.append(Question(instance, (draft, fill)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        return [
            fill.value in _gold_values(key, draft, fill.slot) if key.matches(draft) else -1
            for draft, fill in (question.about for question in questions)
        ]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        for question, score in sorted(answers, key=lambda answer: -answer[1]):
            draft, fill = question.about
            # The classifier takes it that the draft is right.
            fill.first_score, fill.score = score, score * draft.strength
            fill.decisions = self.decided(story, question, score)
            if self.accepts(score) and (fill.slot.many or not draft.held(fill.slot)):
                draft.fills.append(fill)
            elif story.explaining:
                story.passed_over.append((draft, fill))

    def wording(self, about: tuple[Draft, Fill]) -> str:
        return f"Is {about[1].value!r} the unstated {about[1].slot.name} of {named(about[0])}?"


def _gaps(story: Story) -> Iterator[tuple[Draft, Slot]]:
    for draft in story.drafts:
        for slot in story.schema.records[draft.type].slots.values():
            if slot.is_closed and not draft.held(slot):
                yield draft, slot


def _gold_values(key: Key, draft: Draft, slot: Slot) -> set[str]:
    records = (key.answers.records[record] for record in key.matches(draft))
    values = (value for record in records for value in record.values(slot.name))
    return {name for value in values for name in value.wordings}


def _describe(views: Views, draft: Draft) -> Features:
    view, tokens = views[draft], views.story.tokens
    features: Features = {GUESS: 0.0, **view.describe("")}
    for sentence in sorted(view.own.sentences)[:_MOST_SENTENCES]:
        features |= flags("near ", views.content(sentence))
    for fill in draft.members:
        words = tokens.covering(fill.node.start, fill.node.end) if fill.node else ()
        features |= flags("own word ", (tokens.lemmas[word] for word in words))
    return features
