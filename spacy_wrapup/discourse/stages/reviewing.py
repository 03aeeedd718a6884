"""The review: a last look at every value and link, in the light of all the other decisions.

Its scores are the confidences in the output, so one threshold serves for all of them.
"""

from collections import defaultdict
from collections.abc import Hashable
from sys import intern

import numpy as np

from spacy_wrapup.discourse.features import rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, best_first, named
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS

_RIVALS_WEIGHED = 8


class Review(Stage):
    name = "review"
    least = 0.0

    def questions(self, story: Story) -> list[Question]:
        scene, questions = _Scene(story), []
        for draft in story.drafts:
            for fill in draft.fills:
                features = scene.records[draft] | scene.describe(draft, fill)
                instance = Instance(intern(f"review {fill.slot.label}"), features)
                questions.append(Question(instance, (draft, fill)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        right = key.correct(story.drafts)
        return [question.about[1] in right for question in questions]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        confidences = self.confidences([score for _, score in answers])
        for (question, _), confidence in zip(answers, confidences, strict=True):
            fill = question.about[1]
            fill.score = confidence
            fill.decisions += self.decided(story, question, confidence)

    def confidences(self, scores: list[float]) -> list[float]:
        """How often training found such scores to be right."""
        rates = self.learned.get("calibration", [0, 1])
        return np.interp(scores, np.linspace(0, 1, len(rates)), rates).tolist()

    def wording(self, about: tuple[Draft, Fill]) -> str:
        draft, fill = about
        value = named(fill.target) if fill.target else repr(fill.value)
        return f"All things considered, is {value} the {fill.slot.name} of {named(draft)}?"


class _Scene:
    """Who competes with whom."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self._groups: dict[Hashable, list[tuple[Draft, Fill]]] = defaultdict(list)
        pairs = [(draft, fill) for draft in story.drafts for fill in draft.fills]
        for draft, fill in sorted(pairs, key=lambda pair: -pair[1].score):
            for group in self._groups_of(draft, fill).items():
                self._groups[group].append((draft, fill))
        self._weights = {d: sum(fill.score for fill in d.fills) + 0.0 for d in story.drafts}
        self.records: dict[Draft, Features] = {}
        for drafts in story.drafts_by_type().values():
            stronger: dict[Hashable, list[Draft]] = defaultdict(list)
            for rank, draft in enumerate(sorted(drafts, key=lambda d: -self._weights[d])):
                kin = stronger[self._kind(draft)]
                self.records[draft] = self._describe_record(draft, rank, len(drafts), kin)
                kin.append(draft)

    def _groups_of(self, draft: Draft, fill: Fill) -> dict[str, Hashable]:
        label = fill.slot.label
        groups: dict[str, Hashable] = {"in this slot": (draft, label)}
        if fill.target is not None:
            groups["to this target by this slot"] = label, fill.target
            groups["to this target"] = fill.target
            groups["between these two"] = frozenset((draft, fill.target))
        else:
            groups["for this value"] = label, fill.value.lower()
            groups["in the document"] = label
        if fill.node:
            groups["for this mention"] = label, fill.words
            groups["for these words"] = fill.node.head
        return groups

    def _kind(self, draft: Draft) -> Hashable:
        keys = [fill for fill in draft.fills if self.story.schema.is_key(fill.slot)]
        return (keys and (keys[0].target or keys[0].value.lower())) or None

    def _describe_record(self, draft: Draft, rank: int, count: int, kin: list[Draft]) -> Features:
        """`kin` are the stronger drafts with the same key value."""
        fills = best_first(draft.fills)
        incoming = self._groups.get(("to this target", draft), [])
        features: Features = {
            "record score": draft.strength,
            "record weight": self._weights[draft],
            "record rank": rough(rank),
            "records of this type": rough(count),
            "stronger with this key": rough(len(kin)),
            "record members": rough(len(draft.members)),
            "best link in": incoming[0][1].score if incoming else 0.0,
            "best link out": next((fill.score for fill in fills if fill.target), 0.0),
            "best open value": next((fill.score for fill in fills if fill.slot.is_open), 0.0),
        }
        for fill in reversed(fills):
            if self.story.schema.is_key(fill.slot):
                features["key score"] = fill.score
                if fill.slot.is_closed:
                    features["key"] = fill.value
        # How much of it a stronger draft of its type has too.
        shared: dict[Draft, float] = defaultdict(float)
        for fill in fills:
            name = "to this target by this slot" if fill.target else "for this mention"
            group = name, self._groups_of(draft, fill).get(name)
            for other, theirs in self._groups.get(group, [])[:_RIVALS_WEIGHED]:
                if other in self.records:
                    shared[other] += min(fill.score, theirs.score)
        features["shared with stronger record"] = max(shared.values(), default=0.0)
        features["own evidence"] = self._weights[draft] - max(shared.values(), default=0.0)
        if draft.round:
            features["inferred"] = True
        return features

    def describe(self, draft: Draft, fill: Fill) -> Features:
        features: Features = {GUESS: fill.score, "first score": fill.first_score}
        for name, group in self._groups_of(draft, fill).items():
            contest = [other for _, other in self._groups[name, group][:_RIVALS_WEIGHED]]
            rival = next((other.score for other in contest if other is not fill), 0.0)
            features[intern(f"lead {name}")] = fill.score - rival
            features[intern(f"rank {name}")] = (
                contest.index(fill) if fill in contest else len(contest)
            )
        if fill.target is not None:
            features["target score"] = fill.target.strength
            for name in ("stronger with this key", "record weight", "shared with stronger record"):
                features[intern(f"target's {name}")] = self.records[fill.target][name]
        elif fill.slot.is_closed:
            features["value"] = fill.value
        if fill.node:
            features["sentence number"] = rough(self.story.tokens.sentences[fill.words[0]])
            features["mentions"] = rough(len(fill.words))
            features["document score"] = fill.node.scores.get("document", 0.0)
            features["edge score"] = min(
                fill.node.scores.get(f"{s} edge", 1.0) for s in ("left", "right")
            )
            features |= self._likeness(draft, fill)
        return features

    def _likeness(self, draft: Draft, fill: Fill) -> Features:
        """Whether a stronger value of the slot may be the same thing in other words."""
        assert fill.node
        tokens, words = self.story.tokens, set(fill.value.lower().split())
        head = tokens.at(fill.node.head)
        features: Features = {}
        for _, other in self._groups["in this slot", (draft, fill.slot.label)][:_RIVALS_WEIGHED]:
            if other is fill or other.node is None:
                break
            theirs = tokens.at(other.node.head)
            likenesses = {
                "words": not words.isdisjoint(other.value.lower().split()),
                "head": tokens.lemmas[head] == tokens.lemmas[theirs],
                "span": fill.node.start < other.node.end and other.node.start < fill.node.end,
                "list": tokens.heads[head] == theirs or tokens.heads[theirs] == head,
                "sentence": tokens.sentences[head] == tokens.sentences[theirs],
                "tag": tokens.tags[head] == tokens.tags[theirs],
            }
            for name, alike in likenesses.items():
                if alike:
                    features.setdefault(intern(f"stronger value with its {name}"), other.score)
        return {**features, "word": tokens.lemmas[head], "tag": tokens.tags[head]}
