"""The second pass of merging: each fill is weighed against whole drafts, and can join several."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sys import intern

from spacy_wrapup.discourse.features import Views, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.reach import (
    UNSEEN,
    WORTH_ASKING,
    Neighbours,
    PairStage,
    Search,
    chances,
)
from spacy_wrapup.discourse.story import (
    Draft,
    Fill,
    Question,
    Story,
    best_first,
    fixed_values,
    named,
)
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.model.folding import fold

# In a draft with this many members, one more or less changes little.
_MANY = 30


class Attach(PairStage):
    name = "attach"
    least = 0.03

    def begin(self, story: Story) -> None:
        """A weak fill founds a draft after all if no draft could take it."""
        used = {fill for draft in story.drafts for fill in draft.members}
        # For each type: how many drafts there are, and how many fix each slot, and each value.
        counts: dict[str, Counter[object]] = defaultdict(Counter)

        def count(draft: Draft) -> None:
            counts[draft.type].update([None, *draft.fixed, *draft.fixed.items()])

        for draft in story.drafts:
            count(draft)
        for fill in best_first([fill for fill in story.fills if fill not in used]):
            own = counts[fill.slot.record]
            clashing = sum(own[item[0]] - own[item] for item in fixed_values([fill]).items())
            if clashing == own[None] or not _has_guests(story, fill.slot.record):
                story.drafts.append(Draft.of([fill]))
                count(story.drafts[-1])

    def searches(self, story: Story) -> Iterator[Search]:
        neighbours = {
            record_type: Neighbours((draft, draft.words) for draft in drafts)
            for record_type, drafts in story.drafts_by_type().items()
            if _has_guests(story, record_type)
        }
        for fill in story.fills:
            if fill.slot.record in neighbours:
                guest = Draft.of([fill])
                yield Search(fill.slot.label, guest, fill.words, neighbours[fill.slot.record])

    def wanted(self, search: Search, key: Key) -> set[str]:
        return key.holders(search.source.members[0])

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        super().prepare(stories, keys)
        self.learned["chances"] = chances(
            (f"{search.kind} {position}", _belongs(key, host, fill), fill.score * host.strength)
            for story, key in zip(stories, keys, strict=True)
            for search, host, _, position in self.pairs(story)
            if (fill := search.source.members[0]).slot.name not in host.fixed
        )

    def questions(self, story: Story) -> list[Question]:
        views, questions, learned = Views(story), [], self.learned.get("chances", {})
        home = {fill: draft for draft in story.drafts for fill in draft.members}
        kinds = Counter(draft.type for draft in story.drafts)
        described = {draft: _describe_host(draft, kinds[draft.type]) for draft in story.drafts}
        best_two: dict[tuple[Draft, str], list[Fill]] = defaultdict(list)
        for fill in best_first(list(home)):
            if len(best := best_two[home[fill], fill.slot.name]) < 2:
                best.append(fill)
        for search, host, rank, position in self.pairs(story):
            guest = search.source
            fill = guest.members[0]
            own, rest = home.get(fill), host
            chance = learned.get(f"{search.kind} {position}", UNSEEN) * fill.score * host.strength
            if fill.slot.name in host.fixed or (own is not host and chance < WORTH_ASKING / 2):
                continue
            # Its own mentions must not pass for evidence that a member belongs.
            if own is host and 1 < len(host.members) <= _MANY:
                rest = Draft.of([member for member in host.members if member is not fill])
            features = views.pair(rest, guest, rank)
            features |= described[host]
            place = "nowhere" if own is None else "here" if own is host else "elsewhere"
            features["merged"] = "alone" if host.members == [fill] else place
            features["best in slot"] = next(
                (rival.score for rival in best_two[host, fill.slot.name] if rival is not fill), 0.0
            )
            if own is not None and own is not host:
                features["own draft"] = own.strength
            features[GUESS] = fill.score * (1.0 if own is host else 0.1)
            instance = Instance(intern(f"attach {fill.slot.label}"), features)
            questions.append(Question(instance, (host, fill)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        return [_belongs(key, *question.about) for question in questions]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        offers: dict[Draft, dict[Fill, Fill]] = defaultdict(dict)
        best_offer: dict[Fill, float] = defaultdict(float)
        for question, score in answers:
            host, fill = question.about
            decisions = fill.decisions + self.decided(story, question, score)
            offers[host][fill] = fill.rescored(score, decisions)
            best_offer[fill] = max(best_offer[fill], score)
        members = {fill for draft in story.drafts for fill in draft.members}
        for draft in story.drafts:
            offered = {fill: fill for fill in draft.members} | offers[draft]
            self._take(story, draft, best_first(list(offered.values())))
        story.drafts = [draft for draft in story.drafts if draft.fills]
        # A weak key value that fits nowhere may be a record of its own.
        story.drafts += [
            Draft.of([fill])
            for fill in story.fills
            if fill not in members and story.schema.is_key(fill.slot) and not fill.slot.must_match
            if best_offer[fill] < fill.score / 2
        ]

    def _take(self, story: Story, draft: Draft, offered: list[Fill]) -> None:
        """Keep each value once, and one value in a slot that takes no more."""
        draft.fills, seen = [], set()
        for fill in offered:
            value = fill.slot.name, fold(fill.value) if fill.slot.many else ""
            if self.accepts(fill.score) and value not in seen:
                draft.fills.append(fill)
                seen.add(value)
            elif story.explaining:
                story.passed_over.append((draft, fill))

    def wording(self, about: tuple[Draft, Fill]) -> str:
        return f"Is {about[1].value!r} the {about[1].slot.name} of {named(about[0])}?"


def _belongs(key: Key, host: Draft, fill: Fill) -> bool:
    return not key.matches(host).isdisjoint(key.holders(fill))


def _has_guests(story: Story, record_type: str) -> bool:
    """Whether such a record can hold more than one value."""
    slots = story.schema.records[record_type].slots.values()
    return sum(1 + slot.many for slot in slots if not slot.is_pointer) > 1


def _describe_host(host: Draft, of_its_type: int) -> Features:
    return {
        "members": rough(len(host.members)),
        "weight of members": sum(member.score for member in host.members),
        "drafts of this type": rough(of_its_type),
        "score of fixed value": max(
            (m.score for m in host.members if m.slot.must_match), default=0.0
        ),
    }
