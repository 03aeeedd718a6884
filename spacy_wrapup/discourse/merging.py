"""Slot merging: which fills describe the same record."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from sys import intern

from spacy_wrapup.discourse.features import Views
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import Neighbours, PairStage, Search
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

    def questions(self, story: Story) -> list[Question]:
        views, questions, asked = Views(story), [], set()
        for search, other, rank in self.pairs(story):
            one = search.source
            if (other, one) in asked or clash(one.fixed, other.fixed):
                continue
            asked.add((one, other))
            features = views.pair(one, other, rank) | compare(one.members[0], other.members[0])
            instance = Instance(intern(f"merge {one.type}"), features)
            questions.append(Question(instance, (one, other)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        # Whether a fill is right at all is the filter's question, so only right ones teach this.
        matches = ([key.matches(draft) for draft in question.about] for question in questions)
        return [bool(one & other) if one and other else -1 for one, other in matches]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        """Join the best pair of groups while the average of the scores between them is a yes."""
        number = {draft: place for place, draft in enumerate(story.drafts)}
        groups = {place: draft.members for draft, place in number.items()}
        fixed = [draft.fixed for draft in story.drafts]
        # For each pair of groups: the sum of weighted scores, and the sum of the weights.
        bonds: dict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
        queue = []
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
