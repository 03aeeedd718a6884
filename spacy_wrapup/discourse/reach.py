"""Which pairs a stage weighs: only those within a learned reach, so long documents stay cheap."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from spacy_wrapup.discourse.features import closest, place_of, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Draft, Story
from spacy_wrapup.model.slots import Slot

# Reach is counted in neighbours of one type, before and after.
_WIDEST = 24
_UNTRAINED = (4, 4)
# One more neighbour is weighed if it is the right one at least this often.
_WORTHWHILE = 0.004
# In a story with no more drafts than this, every pair is weighed.
_FEW = 20
_MOST_PLACES = 16
# A pair with less chance than this is not asked about.
WORTH_ASKING = 0.03
# The chance of a pair at a position that training never met.
UNSEEN = 0.5


class Neighbours:
    """Drafts in text order."""

    def __init__(self, placed: Iterable[tuple[Draft, Sequence[int]]]) -> None:
        line = sorted(
            ((word, draft) for draft, words in placed for word in words), key=lambda p: p[0]
        )
        self._words = [word for word, _ in line]
        self._drafts = [draft for _, draft in line]

    def ranks(self, words: Sequence[int], before: int, after: int) -> dict[Draft, int]:
        """-1 for the nearest draft before any of the words, 1 for the nearest after, and so on."""
        ranks: dict[Draft, int] = {}
        for word in words[:_MOST_PLACES]:
            middle = bisect_left(self._words, word)
            earlier = self._drafts[max(middle - 4 * before, 0) : middle][::-1]
            later = self._drafts[middle : middle + 4 * after]
            for drafts, side, most in ((earlier, -1, before), (later, 1, after)):
                for rank, draft in zip(range(1, most + 1), dict.fromkeys(drafts), strict=False):
                    if rank < abs(ranks.get(draft, rank + 1)):
                        ranks[draft] = side * rank
        return ranks


class Search(NamedTuple):
    """One thing's search for partners among the drafts of one type."""

    kind: str
    source: Any
    words: Sequence[int]
    neighbours: Neighbours
    # The pointers that a partner could fill.
    slots: Sequence[Slot] = ()


class Pair(NamedTuple):
    search: Search
    draft: Draft
    rank: int
    # The rank and the distance in sentences, roughly. In a dense document that alone rules out
    # most pairs, before any is described.
    position: str


class PairStage(Stage):
    def searches(self, story: Story) -> Iterator[Search]:
        raise NotImplementedError

    def wanted(self, search: Search, key: Key) -> set[str]:
        """The gold records that a right partner would stand for."""
        raise NotImplementedError

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        searches: Counter[str] = Counter()
        found: dict[str, Counter[int]] = defaultdict(Counter)
        for story, key in zip(stories, keys, strict=True):
            for search in self.searches(story):
                searches[search.kind] += 1
                if wanted := self.wanted(search, key):
                    for draft, rank in search.neighbours.ranks(
                        search.words, _WIDEST, _WIDEST
                    ).items():
                        if draft is not search.source and wanted & key.matches(draft):
                            found[search.kind][rank] += 1

        def reach(kind: str, side: int) -> int:
            cost = _WORTHWHILE * searches[kind]
            gains = [found[kind][side * rank] - cost for rank in range(1, _WIDEST + 1)]
            return int(np.cumsum([0, *gains]).argmax())

        self.learned["reach"] = {kind: [reach(kind, -1), reach(kind, 1)] for kind in sorted(found)}

    def pairs(self, story: Story) -> Iterator[Pair]:
        learned, is_short = self.learned.get("reach"), len(story.drafts) <= _FEW
        sentences = story.tokens.sentences
        for search in self.searches(story):
            reach = _UNTRAINED if learned is None else learned.get(search.kind)
            if reach and (is_short or any(reach)):
                before, after = (_FEW, _FEW) if is_short else reach
                for draft, rank in search.neighbours.ranks(search.words, before, after).items():
                    if draft is not search.source:
                        here, there = closest(search.words, draft.words or place_of(draft))
                        position = _position(rank, abs(sentences[there] - sentences[here]))
                        yield Pair(search, draft, rank, position)


@lru_cache(maxsize=1024)
def _position(rank: int, sentences_apart: int) -> str:
    return f"{rough(rank)} {min(sentences_apart, 2)}"


def chances(outcomes: Iterable[tuple[str, bool, float]]) -> dict[str, float]:
    """From each pair's kind, whether it is right, and how likely its ends are: each kind's rate."""
    right: Counter[str] = Counter()
    possible: dict[str, float] = defaultdict(float)
    for kind, is_right, weight in outcomes:
        right[kind] += is_right
        possible[kind] += weight
    return {kind: round((right[kind] + 1) / (possible[kind] + 2), 4) for kind in sorted(possible)}
