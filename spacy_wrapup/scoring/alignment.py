"""Aligning one document's predicted records with its key. Training and scoring both use this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from spacy_wrapup.model.records import Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.matching import Forms, Matcher, Metric, Normalisation, Pair, best_pairs
from spacy_wrapup.scoring.pairing import Graph, Pairing, in_order

# A record's id, a slot's name, and the value's place in that slot.
Address = tuple[str, str, int]


@dataclass(slots=True)
class Alignment:
    # The gold id of each aligned predicted record.
    records: dict[str, str] = field(default_factory=dict)
    # Predicted values and pointers that are right, and those that are not.
    correct: set[Address] = field(default_factory=set)
    wrong: set[Address] = field(default_factory=set)
    # Gold values and pointers that are matched, and those that are neither matched nor optional.
    found: set[Address] = field(default_factory=set)
    missed: set[Address] = field(default_factory=set)
    # Each credited pair of a predicted and a gold value.
    matches: list[tuple[Address, Address]] = field(default_factory=list)
    per_slot: dict[str, Counts] = field(default_factory=dict)

    @property
    def counts(self) -> Counts:
        correct, found = len(self.correct), len(self.found)
        return Counts(correct, correct + len(self.wrong), found, found + len(self.missed))


def align(
    schema: Schema,
    predicted: Sequence[Record],
    gold: Sequence[Record],
    *,
    date: str | None = None,
    metric: Metric = "strict",
    normalisation: Normalisation = "default",
) -> Alignment:
    """Pair records one to one for the most matching values, then judge every value and pointer."""
    matcher = Matcher(metric, normalisation, date)
    # Ties must not fall by the order of a file.
    predicted, gold = sorted(predicted, key=_content), sorted(gold, key=_content)
    pairs = _pair_records(schema, predicted, gold, matcher) if predicted and gold else []
    alignment = Alignment({predicted[row].id: gold[column].id for row, column in pairs})
    _drop_pointer_clashes(schema, alignment.records, predicted, gold)
    _judge(schema, alignment, predicted, gold, matcher)
    return alignment


def _content(record: Record) -> tuple[str, list[tuple[str, str]], str]:
    return record.type, sorted((name, value.value) for name, _, value in record.items()), record.id


def _pair_records(
    schema: Schema, predicted: Sequence[Record], gold: Sequence[Record], matcher: Matcher
) -> list[Pair]:
    values = np.zeros((len(predicted), len(gold)), dtype=np.int32)
    offsets, allowed = np.zeros_like(values), np.ones(values.shape, dtype=bool)
    pointers = []
    gold_fills = _fills(gold)
    for key, ours in _fills(predicted).items():
        slot, theirs = schema.slot(*key), gold_fills.get(key)
        if theirs is None:
            continue
        if slot.is_pointer:
            pointers.append(slot)
            continue
        if slot.must_match:
            block = np.ix_(list(ours), list(theirs))
            before = values[block]
        _count_values(slot, ours, theirs, matcher, values)
        if slot.must_match:
            allowed[block] &= values[block] > before
        _count_offsets(ours, theirs, offsets)
    if not pointers:
        needed = np.broadcast_to([not record.optional for record in gold], values.shape)
        return best_pairs(in_order(values, offsets, needed) * (allowed & (values > 0)))
    pairing = Pairing(Graph(schema, predicted), Graph(schema, gold), values, offsets, allowed)
    for slot in pointers:
        if slot.must_match:
            pairing.require(slot.label)
    return pairing.solve()


def _fills(records: Sequence[Record]) -> dict[tuple[str, str], dict[int, list[Value]]]:
    """For each record type and slot, the values of each record that fills it."""
    fills: dict[tuple[str, str], dict[int, list[Value]]] = defaultdict(dict)
    for number, record in enumerate(records):
        for name in record.slots:
            if held := record.values(name):
                fills[record.type, name][number] = held
    return fills


def _count_values(
    slot: Slot,
    ours: dict[int, list[Value]],
    theirs: dict[int, list[Value]],
    matcher: Matcher,
    shared: np.ndarray,
) -> None:
    """Add to `shared` the predicted and the gold values that each pair of records would match."""
    holders: dict[str, list[Pair]] = defaultdict(list)
    for column, held in theirs.items():
        for index, value in enumerate(held):
            for form in matcher.accepted(slot, value):
                holders[form].append((column, index))
    # Twins, and records with the same closed value, are compared with the key only once.
    groups: dict[tuple[Forms, ...], list[int]] = defaultdict(list)
    for row, held in ours.items():
        groups[tuple(matcher.stated(slot, value.value) for value in held)].append(row)
    for stated, rows in groups.items():
        equal: dict[int, set[Pair]] = defaultdict(set)
        for index, forms in enumerate(stated):
            for form in forms:
                for column, gold_index in holders.get(form, ()):
                    equal[column].add((index, gold_index))
        gains = [_gain(pairs, len(theirs[column]), matcher) for column, pairs in equal.items()]
        if len(rows) == len(gains) == 1:
            shared[rows[0], next(iter(equal))] += gains[0]
        elif gains:
            shared[np.ix_(rows, list(equal))] += np.array(gains, dtype=shared.dtype)


def _gain(equal: set[Pair], gold_values: int, matcher: Matcher) -> int:
    if len(equal) == 1:
        return 2
    pairs = matcher.credited(list(equal), [False] * gold_values)
    return len({index for index, _ in pairs}) + len({index for _, index in pairs})


def _count_offsets(
    ours: dict[int, list[Value]], theirs: dict[int, list[Value]], shared: np.ndarray
) -> None:
    """Add to `shared` the edges in the text that each pair of records has in common."""
    holders: dict[tuple[str, int], list[int]] = defaultdict(list)
    for column, held in theirs.items():
        for edge in _edges(held):
            holders[edge].append(column)
    if holders:
        for row, held in ours.items():
            for edge in _edges(held):
                for column in holders.get(edge, ()):
                    shared[row, column] += 1


def _edges(values: list[Value]) -> set[tuple[str, int]]:
    edges = (edge for value in values for edge in (("start", value.start), ("end", value.end)))
    return {(side, offset) for side, offset in edges if offset is not None}


def _drop_pointer_clashes(
    schema: Schema, aligned: dict[str, str], predicted: Sequence[Record], gold: Sequence[Record]
) -> None:
    """Unpair records whose `must_match` pointers turned out to lead to different records."""
    slots = [slot for slot in schema.slots() if slot.must_match and slot.is_pointer]
    by_id = {record.id: record for record in gold}

    def clashes(record: Record, slot: Slot) -> bool:
        ours = {aligned.get(value.value) for value in record.values(slot.name)}
        theirs = _targets(by_id[aligned[record.id]].values(slot.name))
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    while clashing := {
        record.id
        for slot in slots
        for record in predicted
        if record.type == slot.record and record.id in aligned and clashes(record, slot)
    }:
        for record_id in clashing:
            del aligned[record_id]


def _targets(pointers: Iterable[Value]) -> Forms:
    return frozenset(target for value in pointers for target in value.wordings)


def _judge(
    schema: Schema,
    alignment: Alignment,
    predicted: Sequence[Record],
    gold: Sequence[Record],
    matcher: Matcher,
) -> None:
    by_id = {record.id: record for record in gold}
    excused = {record.id for record in gold if record.optional} - set(alignment.records.values())

    def is_optional(slot: Slot, value: Value) -> bool:
        return value.optional or (slot.is_pointer and value.value in excused)

    for record in predicted:
        if record.id not in alignment.records:
            continue
        partner = by_id[alignment.records[record.id]]
        for name in record.slots:
            if theirs := partner.values(name):
                slot = schema.slot(record.type, name)
                equal = _equal_values(slot, record.values(name), theirs, alignment.records, matcher)
                optional = [is_optional(slot, value) for value in theirs]
                for ours, index in matcher.credited(equal, optional):
                    alignment.matches.append(((record.id, name, ours), (partner.id, name, index)))
    alignment.correct = {address for address, _ in alignment.matches}
    alignment.found = {address for _, address in alignment.matches}

    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for record in predicted:
        for name, index, _ in record.items():
            if (record.id, name, index) in alignment.correct:
                tallies[record.type, name]["correct"] += 1
            else:
                alignment.wrong.add((record.id, name, index))
            tallies[record.type, name]["predicted"] += 1
    for record in gold:
        for name, index, value in record.items():
            if (record.id, name, index) in alignment.found:
                tallies[record.type, name]["found"] += 1
            elif record.id in excused or is_optional(schema.slot(record.type, name), value):
                continue
            else:
                alignment.missed.add((record.id, name, index))
            tallies[record.type, name]["gold"] += 1
    alignment.per_slot = {schema.slot(*key).label: Counts(**n) for key, n in tallies.items()}


def _equal_values(
    slot: Slot, ours: list[Value], theirs: list[Value], aligned: dict[str, str], matcher: Matcher
) -> list[Pair]:
    holders: dict[str, list[int]] = defaultdict(list)
    for index, value in enumerate(theirs):
        for form in _targets([value]) if slot.is_pointer else matcher.accepted(slot, value):
            holders[form].append(index)
    equal: set[Pair] = set()
    for index, value in enumerate(ours):
        if not slot.is_pointer:
            forms: Iterable[str] = matcher.stated(slot, value.value)
        else:
            forms = [aligned[value.value]] if value.value in aligned else []
        equal.update((index, theirs) for form in forms for theirs in holders.get(form, ()))
    return sorted(equal)
