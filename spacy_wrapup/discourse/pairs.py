"""Which pairs a stage weighs: only those within a learned reach, so long documents stay cheap."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spacy_wrapup.discourse.stage import Stage, Taught
from spacy_wrapup.features.scene import Scene, closest, view
from spacy_wrapup.features.syntax import position_in_parse
from spacy_wrapup.features.templates import rough
from spacy_wrapup.model.candidates import CandidateRecord
from spacy_wrapup.model.slots import Slot

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# Reach is counted in neighbours of one type, before and after: at most, and with no training.
_WIDEST = 24
_UNTRAINED = (4, 4)
# One more neighbour is weighed if it is the right one at least this often.
_WORTHWHILE = 0.004
# With no more records than this, it costs little to weigh every pair.
FEW = 20
# These bound the work on records with thousands of mentions.
_MOST_PLACES, _MENTIONS_PER_RANK = 16, 4
# A pair with less chance than this is not asked about.
WORTH_ASKING = 0.03
# The chance of a pair at a position that training never met.
UNSEEN = 0.5


def place_of(scene: Scene, record: CandidateRecord) -> Sequence[int]:
    return record.base.words or view(scene, record).words


class Neighbours:
    """Records in text order."""

    def __init__(self, scene: Scene, records: Sequence[CandidateRecord]) -> None:
        mentions = [(word, record) for record in records for word in place_of(scene, record)]
        mentions.sort(key=lambda mention: mention[0])
        self._words = [word for word, _ in mentions]
        self._records = [record for _, record in mentions]
        self._stand_once = len(mentions) == len(records)

    def ranks(
        self, words: Sequence[int], before: int, after: int
    ) -> Iterable[tuple[CandidateRecord, int]]:
        """-1 for the nearest record before any of the words, 1 for the nearest after, and so on."""
        if len(words) == 1 and self._stand_once:
            middle = bisect_left(self._words, words[0])
            return [
                *zip(self._records[max(middle - before, 0) : middle][::-1], _BACK, strict=False),
                *zip(self._records[middle : middle + after], _ON, strict=False),
            ]
        ranks: dict[CandidateRecord, int] = {}
        for word in words[:_MOST_PLACES]:
            middle = bisect_left(self._words, word)
            earlier = self._records[max(middle - _MENTIONS_PER_RANK * before, 0) : middle][::-1]
            later = self._records[middle : middle + _MENTIONS_PER_RANK * after]
            for records, steps in ((earlier, _BACK[:before]), (later, _ON[:after])):
                for record, rank in zip(dict.fromkeys(records), steps, strict=False):
                    if record not in ranks or abs(rank) < abs(ranks[record]):
                        ranks[record] = rank
        return ranks.items()


_ON, _BACK = range(1, _WIDEST + 1), range(-1, -_WIDEST - 1, -1)


class Search(NamedTuple):
    """Some records' search for partners among those of one type."""

    kind: str
    sources: Sequence[CandidateRecord]
    neighbours: Neighbours
    # The pointers that a partner could fill.
    slots: Sequence[Slot] = ()


# A source, a partner, its rank, and its position: the rank and the distance in sentences, roughly.
# In a dense document the position alone rules out most pairs, before any is described.
Meeting = tuple[CandidateRecord, CandidateRecord, int, str]


class PairStage(Stage):
    def searches(self, scene: Scene) -> Iterator[Search]:
        raise NotImplementedError

    def wanted(self, search: Search, source: CandidateRecord, gold: "Matching") -> set[str]:
        """The gold records that a right partner would stand for."""
        raise NotImplementedError

    def chances(self, taught: Taught) -> dict[str, Any]:
        """How often the pairs within reach are right, by their kind and position."""
        raise NotImplementedError

    def survey(self, taught: Taught) -> dict[str, Any]:
        searches: Counter[str] = Counter()
        found: dict[str, Counter[int]] = defaultdict(Counter)
        for scene, gold in taught:
            for search in self.searches(scene):
                searches[search.kind] += len(search.sources)
                for source in search.sources:
                    if wanted := self.wanted(search, source, gold):
                        near = search.neighbours.ranks(place_of(scene, source), _WIDEST, _WIDEST)
                        for other, rank in near:
                            if other is not source and not wanted.isdisjoint(gold.matches(other)):
                                found[search.kind][rank] += 1

        def reach(kind: str, ranks: range) -> int:
            gains = [found[kind][rank] - _WORTHWHILE * searches[kind] for rank in ranks]
            return int(np.cumsum([0, *gains]).argmax())

        reaches = {
            "reach": {kind: [reach(kind, _BACK), reach(kind, _ON)] for kind in sorted(found)}
        }
        return {**reaches, "chances": replace(self, statistics=reaches).chances(taught)}

    def meetings(self, scene: Scene, search: Search) -> Iterator[Meeting]:
        reach = self.statistics.get("reach", {search.kind: _UNTRAINED}).get(search.kind)
        if reach and len(scene.records) <= FEW:
            reach = FEW, FEW
        sentences, is_by_parse = scene.tokens.sentences, "syntax.v1" in self.templates
        for source in search.sources if reach and any(reach) else ():
            words = place_of(scene, source)
            for other, rank in search.neighbours.ranks(words, *reach):
                if other is not source:
                    here, there = closest(words, other.base.words or place_of(scene, other))
                    apart = sentences[there] - sentences[here]
                    if is_by_parse and not apart:
                        yield source, other, rank, position_in_parse(scene, here, there, rank)
                    else:
                        yield source, other, rank, _position(rank, apart)


@lru_cache(maxsize=4096)
def _position(rank: int, sentences_apart: int) -> str:
    return f"{rough(rank)} {min(abs(sentences_apart), 2)}"


def smoothed(right: float, possible: float) -> float:
    """Laplace's rule: with few examples of a kind, it keeps some chance."""
    return round((right + 1) / (possible + 2), 4)


def rates(outcomes: Iterable[tuple[str, bool, float]]) -> dict[str, float]:
    """From each pair's kind, whether it is right, and how likely its ends are: each kind's rate."""
    right: Counter[str] = Counter()
    possible: dict[str, float] = defaultdict(float)
    for kind, is_right, weight in outcomes:
        right[kind] += is_right
        possible[kind] += weight
    return {kind: smoothed(right[kind], possible[kind]) for kind in sorted(possible)}
