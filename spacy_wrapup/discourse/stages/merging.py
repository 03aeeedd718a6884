"""Slot merging: which fills describe the same record."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import (
    UNSEEN,
    WORTH_ASKING,
    Neighbours,
    PairStage,
    Search,
    chances,
)
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, clash, named
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS


class Merge(PairStage):
    name = "merge"
    least = 0.5

    def searches(self, story: Story) -> Iterator[Search]:
        for record_type, drafts in story.drafts_by_type().items():
            neighbours = Neighbours((draft, draft.words) for draft in drafts)
            for draft in drafts:
                yield Search(record_type, draft, draft.words, neighbours)

    def wanted(self, search: Search, key: Key) -> set[str]:
        return key.matches(search.source)

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        super().prepare(stories, keys)
        self.learned["chances"] = chances(
            (kind, label == 1, 1.0)
            for story, key in zip(stories, keys, strict=True)
            for one, other, _, kind in self._candidates(story)
            if (label := _label(key, one, other)) >= 0
        )

    def _candidates(self, story: Story) -> Iterator[tuple[Draft, Draft, int, str]]:
        """Each pair once, with its rank and its kind."""
        met = set()
        for search, other, rank, position in self.pairs(story):
            one = search.source
            if (other, one) not in met and not clash(one.fixed, other.fixed):
                met.add((one, other))
                slots = one.members[0].slot.label, other.members[0].slot.name
                yield one, other, rank, f"{slots[0]} {slots[1]} {position}"

    def questions(self, story: Story) -> list[Question]:
        views, questions, learned = Views(story), [], self.learned.get("chances", {})
        story.strangers = []
        for one, other, rank, kind in self._candidates(story):
            if learned.get(kind, UNSEEN) < WORTH_ASKING:
                story.strangers.append((one, other))
                continue
            features = views.pair(one, other, rank)
            features |= compare(one.members[0], other.members[0])
            questions.append(
                Question(Instance(intern(f"merge {one.type}"), features), (one, other))
            )
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        return [_label(key, *question.about) for question in questions]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        """Join the best pair of groups while the average of the scores between them is a yes."""
        number = {draft: place for place, draft in enumerate(story.drafts)}
        groups = {place: draft.members for draft, place in number.items()}
        fixed = [draft.fixed for draft in story.drafts]
        # For each pair of groups: the sum of weighted scores, and the sum of the weights.
        bonds: dict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
        queue = []
        while story.strangers:
            one, other = story.strangers.pop()
            a, b = number[one], number[other]
            bonds[a][b] = bonds[b][a] = 0.0, one.strength * other.strength
        for question, score in answers:
            one, other = question.about
            a, b, weight = number[one], number[other], one.strength * other.strength
            bonds[a][b] = bonds[b][a] = score * weight, weight
            queue.append((-score, a, b, bonds[a][b]))
            for draft in question.about:
                draft.members[0].decisions += self.decided(story, question, score)
        heapq.heapify(queue)
        while queue and self.accepts(-queue[0][0]):
            _, a, b, bond = heapq.heappop(queue)
            if bonds[a].get(b) != bond or clash(fixed[a], fixed[b]):
                continue
            # The smaller joins the larger, or a record with thousands of values would be slow.
            if len(groups[a]) + len(bonds[a]) < len(groups[b]) + len(bonds[b]):
                a, b = b, a
            groups[a] += groups.pop(b)
            fixed[a] |= fixed[b]
            for c, (total, weight) in bonds.pop(b).items():
                del bonds[c][b]
                if c != a:
                    before = bonds[a].get(c, (0.0, 0.0))
                    bond = bonds[a][c] = bonds[c][a] = before[0] + total, before[1] + weight
                    heapq.heappush(queue, (-bond[0] / bond[1], a, c, bond))
        story.drafts = list(map(Draft.of, groups.values()))

    def wording(self, about: tuple[Draft, Draft]) -> str:
        return f"Do {named(about[0])} and {named(about[1])} describe one record?"


def _label(key: Key, one: Draft, other: Draft) -> int:
    # Whether a fill is right at all is the filter's question, so only right ones teach this.
    ours, theirs = key.matches(one), key.matches(other)
    return int(not ours.isdisjoint(theirs)) if ours and theirs else -1


def compare(one: Fill, other: Fill) -> Features:
    """How two fills of one record type stand to each other."""
    ours, theirs = set(one.value.lower().split()), set(other.value.lower().split())
    overlap = len(ours & theirs) / len(ours | theirs)
    if one.slot is not other.slot:
        relation, guess = "other slot", 0.8
    elif overlap == 1:
        relation, guess = "same value", 0.9
    else:
        relation, guess = "other value", 0.6 if one.slot.many else 0.1
    return {
        GUESS: guess,
        "slots": intern(" & ".join(sorted((one.slot.name, other.slot.name)))),
        "relation": relation,
        "word overlap": overlap,
    }
