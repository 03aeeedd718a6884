"""Object splitting: whether a draft that points to several others is really several records."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from sys import intern

from spacy_wrapup.discourse.features import Views, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, best_first, named
from spacy_wrapup.learners.base import Instance
from spacy_wrapup.learners.untrained import GUESS

# Further targets of one slot stay with the best, so that the pairs asked about stay few.
_MOST_TARGETS = 8


class Split(Stage):
    name = "split"
    least = 0.5

    def questions(self, story: Story) -> list[Question]:
        views, questions = Views(story), []
        for draft in story.drafts:
            by_slot = defaultdict(list)
            for fill, _ in draft.pointers() if draft.round == self.round else ():
                by_slot[fill.slot.label].append(fill)
            for label, fills in by_slot.items():
                for one, other in combinations(best_first(fills)[:_MOST_TARGETS], 2):
                    assert one.target and other.target
                    features = views.pair(one.target, other.target, 0) | {
                        **views[draft].describe("source: "),
                        GUESS: 0.0,
                        "targets": rough(len(fills)),
                        "stronger link": one.score,
                        "weaker link": other.score,
                    }
                    instance = Instance(intern(f"split {label}"), features)
                    questions.append(Question(instance, (draft, one, other)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        labels = []
        for draft, *fills in (question.about for question in questions):
            records = key.matches_without(draft, fills[0].slot)
            one, other = (records & key.parents(key.matches(f.target), f.slot) for f in fills)
            labels.append(int(bool(one and other) and one.isdisjoint(other)))
        return labels

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        apart: dict[Draft, dict[tuple[Fill, Fill], float]] = defaultdict(dict)
        for question, score in answers:
            draft, one, other = question.about
            other.decisions += self.decided(story, question, score)
            if self.accepts(score):
                apart[draft][one, other] = score
        copies = {draft: _copies(draft, pairs) for draft, pairs in apart.items()}
        story.drafts += [copy for made in copies.values() for copy in made]
        for draft in story.drafts if copies else ():
            draft.fills += [
                replace(fill, target=copy)
                for fill in draft.fills
                if fill.target in copies
                for copy in copies[fill.target]
            ]
        if self.round:
            _drop_twins(story, self.round)

    def wording(self, about: tuple[Draft, Fill, Fill]) -> str:
        one, other = (named(fill.target) for fill in about[1:] if fill.target)
        return f"Is {named(about[0])} two records, one for {one} and one for {other}?"


def _copies(draft: Draft, apart: dict[tuple[Fill, Fill], float]) -> list[Draft]:
    """Split on the slot with the surest yes. The draft keeps its best target."""
    slot = max(apart, key=apart.__getitem__)[0].slot
    groups: list[list[Fill]] = []
    for fill in draft.held(slot):
        group = next((group for group in groups if (group[0], fill) not in apart), None)
        if group is None:
            groups.append([fill])
        else:
            group.append(fill)
    rest = [fill for fill in draft.fills if fill.slot is not slot]
    members = [fill for fill in draft.members if fill.slot is not slot]
    was_inferred_from_slot = len(members) < len(draft.members)

    def holding(group: list[Fill]) -> tuple[list[Fill], list[Fill]]:
        own = {fill: replace(fill) for fill in rest}
        founders = [own.get(fill, fill) for fill in members] + group[:was_inferred_from_slot]
        return [*own.values(), *group], founders

    draft.fills, founders = holding(groups[0])
    draft.found_on(founders)
    return [
        Draft(draft.type, *holding(group), draft.round, draft.decisions) for group in groups[1:]
    ]


def _drop_twins(story: Story, round: int) -> None:
    """Two orphans may each get a parent that then links to the other. One parent is enough."""
    claimed: set[object] = set()
    twins = set()
    for draft in sorted((d for d in story.drafts if d.round == round), key=lambda d: -d.strength):
        kind = tuple(fill.value for fill in draft.members if fill.target is None)
        origins = {(kind, fill.slot.label, fill.target) for fill in draft.members if fill.target}
        if origins and origins <= claimed:
            twins.add(draft)
        else:
            claimed |= {(kind, fill.slot.label, target) for fill, target in draft.pointers()}
    story.drafts = [draft for draft in story.drafts if draft not in twins]
    for draft in story.drafts if twins else ():
        draft.fills = [fill for fill in draft.fills if fill.target not in twins]
