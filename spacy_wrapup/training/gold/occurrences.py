"""Which of its occurrences a gold value means, where it has no offsets.

A record's values stand near each other, and near those of the records that it is linked with. Two
records of one type have different anchors, and people often list records in the order of the text.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.records import Place
from spacy_wrapup.training.gold.located import Gold, GoldValue

# What it says for a slot when two records have a value at two places, and when they share one.
_APART, _SHARED = 4, -2
# The places of linked records depend on each other, and settle in so many rounds.
_ROUNDS = 3
# Distances up to about this many characters are much alike.
_NEAR = 60
# Values within this many characters of each other are stated together.
_COMPANY = 150
# What it costs for two records to have the same words as their anchor.
_SHARING = 3.0
# Being listed side by side says half as much as being linked.
_ORDER_WEIGHT = 0.5
# The gold is in the text's order if this share of its records come after the one before.
_IN_ORDER = 0.7
# The assignment takes cubic time. Larger groups are matched in the gold's order.
_LARGEST_GROUP = 300


def with_places_meant(golds: Sequence[Gold]) -> list[Gold]:
    """Each value narrowed to where its record is spoken of.

    In a slot whose gold, as in a protocol's steps, repeats a value each time the text does, that
    is one place.
    """
    likeliest = [_likeliest_places(gold) for gold in golds]
    in_gold: Counter[str] = Counter()
    in_texts: Counter[str] = Counter()
    for gold, places in zip(golds, likeliest, strict=True):
        seen: dict[tuple[str, str], set[Place]] = defaultdict(set)
        for number, place in places.items():
            own = gold.open[number]
            taken = seen[own.slot.label, fold(own.value.value)]
            if taken:
                in_gold[own.slot.label] += _SHARED if place in taken else _APART
            else:
                in_texts[own.slot.label] += len(own.everywhere[1:])
            taken.add(place)
    labels = frozenset(label for label, count in in_gold.items() if count > in_texts[label] / 2 + 1)

    def narrowed(gold: Gold, places: dict[int, Place]) -> Gold:
        meant = _places_in_company(gold)
        meant |= {n: [place] for n, place in places.items() if gold.open[n].slot.label in labels}
        values = [own._replace(places=meant.get(n, own.places)) for n, own in enumerate(gold.open)]
        return replace(gold, open=values, per_mention=labels)

    return list(map(narrowed, golds, likeliest))


def _places_in_company(gold: Gold) -> dict[int, list[Place]]:
    """Each value's places that are near another value of its record, if it has such."""
    starts: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, value in enumerate(gold.open):
        starts[value.record.id] += [(start, number) for start, _ in value.everywhere]
    accompanied = set()
    for line in map(sorted, starts.values()):
        for start, number in line:
            first, stop = (bisect_left(line, (start + d, 0)) for d in (1 - _COMPANY, _COMPANY))
            if any(other != number for _, other in line[first:stop]):
                accompanied.add((start, number))
    return {
        number: near
        for number, value in enumerate(gold.open)
        if (near := [place for place in value.places if (place[0], number) in accompanied])
    }


def _likeliest_places(gold: Gold) -> dict[int, Place]:
    """For each of `gold.open` that the text states, by its number."""
    anchors, places = _Anchors(gold), {}
    for number in range(_ROUNDS):
        anchors.settle(by_order=number > 0)
    for number, value in enumerate(gold.open):
        if value.places:
            [anchor] = anchors.starts[value.record.id]
            after = bisect_left(value.places, (anchor, 0))
            beside = value.places[max(after - 1, 0) : after + 1]
            places[number] = min((abs(place[0] - anchor), place) for place in beside)[1]
    return places


class _Anchors:
    """A record's anchor is its key value, or else its rarest. The others go nearest to that."""

    def __init__(self, gold: Gold) -> None:
        values: dict[str, list[GoldValue]] = defaultdict(list)
        for value in gold.open:
            if value.places:
                values[value.record.id].append(value)
        # Where each anchor may start, as far as is known.
        self.starts: dict[str, np.ndarray] = {}
        self._others: dict[str, list[np.ndarray]] = {}
        self._rivals: dict[tuple[str, tuple[int, ...]], list[str]] = defaultdict(list)
        self._of_type: dict[str, list[str]] = defaultdict(list)
        for record, own in values.items():
            own.sort(key=lambda a: (not gold.schema.is_key(a.slot), len(a.places)))
            self.starts[record], *self._others[record] = (np.array(a.places)[:, 0] for a in own)
            self._rivals[own[0].slot.label, tuple(self.starts[record])].append(record)
            self._of_type[own[0].slot.record].append(record)
        self._linked: dict[str, list[str]] = defaultdict(list)
        for record in values:
            for target in gold.targets(gold.records[record]):
                if target.id in values:
                    self._linked[record].append(target.id)
                    self._linked[target.id].append(record)

    def settle(self, by_order: bool) -> None:
        """Assign each group of rivals to the places that they share, surest groups first."""
        beside = self._listed_beside() if by_order else {}
        for (_, places), records in sorted(self._rivals.items(), key=lambda item: len(item[0][1])):
            starts = np.array(places)
            if len(starts) == 1 or max(len(starts), len(records)) > _LARGEST_GROUP:
                chosen = np.arange(len(records)) * len(starts) // len(records)
            else:
                costs = np.array([self._costs(r, starts, beside.get(r, ())) for r in records])
                # Ties go by order.
                costs -= 1e-3 * np.outer(
                    np.linspace(0, 1, len(records)), np.linspace(0, 1, len(starts))
                )
                copies = range(len(records) // len(starts) + 1)
                shared = np.hstack([costs + _SHARING * copy for copy in copies])
                chosen = linear_sum_assignment(shared)[1] % len(starts)
            for record, number in zip(records, chosen, strict=True):
                self.starts[record] = starts[number : number + 1]

    def _costs(self, record: str, starts: np.ndarray, beside: Iterable[str]) -> np.ndarray:
        near = [*self._others[record], *(self.starts[other] for other in self._linked[record])]
        costs = sum((_distances(starts, places) for places in near), np.zeros(len(starts)))
        return costs + _ORDER_WEIGHT * sum(_distances(starts, self.starts[r]) for r in beside)

    def _listed_beside(self) -> dict[str, list[str]]:
        """The records before and after each one in the gold, where its order seems the text's."""
        beside = {}
        for records in self._of_type.values():
            steps = np.diff([self.starts[record][0] for record in records])
            if len(steps) > 1 and (steps >= 0).mean() >= _IN_ORDER:
                for n, record in enumerate(records):
                    beside[record] = records[max(n - 1, 0) : n] + records[n + 1 : n + 2]
        return beside


def _distances(starts: np.ndarray, places: np.ndarray) -> np.ndarray:
    """From each start to the nearest of the sorted places. Far is much like farther."""
    after = np.searchsorted(places, starts)
    nearest = places[np.clip([after - 1, after], 0, len(places) - 1)]
    return np.log1p(np.abs(nearest - starts).min(axis=0) / _NEAR)
