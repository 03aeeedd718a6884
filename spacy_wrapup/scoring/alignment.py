"""Aligning one document's predicted records with its gold. Training and scoring both use this."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from spacy_wrapup.model.records import Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.matching import Forms, Matcher, Metric, Normalisation, sharing
from spacy_wrapup.scoring.pairing import Graph, Pairing, must_match_pointers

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

    @property
    def counts(self) -> Counts:
        return Counts.of(*map(len, (self.correct, self.wrong, self.found, self.missed)))


def addressed(schema: Schema, records: Iterable[Record]) -> dict[Address, tuple[Slot, Value]]:
    return {
        (record.id, name, index): (schema.slot(record.type, name), value)
        for record in records
        for name, index, value in record.items()
    }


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
    pairs = _without_pointer_clashes(schema, pairs)
    partners = {ours.id: theirs.id for ours, theirs in pairs}
    excused = {record.id for record in gold if record.optional}.difference(partners.values())
    owed = {
        address
        for address, (slot, value) in addressed(schema, gold).items()
        if not (value.optional or address[0] in excused)
        and not (slot.is_pointer and value.value in excused)
    }
    matches = []
    for ours, theirs in pairs:
        for name in filter(theirs.slots.__contains__, ours.slots):
            slot, wanted = schema.slot(ours.type, name), theirs.values(name)
            equal = _equal_values(slot, ours.values(name), wanted, partners, matcher)
            optional = [n for _, n in equal if (theirs.id, name, n) not in owed]
            for one, other in matcher.credited(equal, optional):
                matches.append(((ours.id, name, one), (theirs.id, name, other)))
    correct, found = {one for one, _ in matches}, {other for _, other in matches}
    wrong = addressed(schema, predicted).keys() - correct
    return Alignment(partners, correct, wrong, found, owed - found, matches)


def _content(record: Record) -> tuple[str, list[tuple[str, str]], str]:
    return record.type, sorted((name, value.value) for name, _, value in record.items()), record.id


def _per_document(
    schema: Schema, predicted: Sequence[Record], gold: Sequence[Record]
) -> list[tuple[int, int]]:
    """The two records of each type that a document has once. They need nothing in common."""
    pairs = []
    for name in (name for name, own in schema.records.items() if own.per_document):
        rows, columns = ([n for n, r in enumerate(s) if r.type == name] for s in (predicted, gold))
        # An empty record must not make optional gold count.
        if len(rows) == len(columns) == 1 and (
            any(predicted[rows[0]].items()) or not gold[columns[0]].optional
        ):
            pairs.append((rows[0], columns[0]))
    return pairs


def _pair_records(
    schema: Schema, predicted: Sequence[Record], gold: Sequence[Record], matcher: Matcher
) -> list[tuple[Record, Record]]:
    values = np.zeros((len(predicted), len(gold)), dtype=np.int32)
    allowed = np.ones(values.shape, dtype=bool)
    ours, theirs = _by_slot(predicted), _by_slot(gold)
    for name in ours.keys() & theirs.keys():
        slot, rows, columns = schema.slot(*name), ours[name], theirs[name]
        if slot.is_pointer:
            continue
        block = np.ix_(list(rows), list(columns))
        shared = _shared_values(slot, rows.values(), columns.values(), matcher)
        values[block] += shared
        if slot.must_match:
            allowed[block] &= shared > 0
    for pair in _per_document(schema, predicted, gold):
        values[pair], allowed[pair] = values[pair] + 1, True
    aligned = Pairing(Graph(schema, predicted), Graph(schema, gold), values, allowed).solve()
    return [(predicted[row], gold[column]) for row, column in np.argwhere(aligned).tolist()]


def _by_slot(records: Sequence[Record]) -> dict[tuple[str, str], dict[int, list[Value]]]:
    """For each record type and slot, the values of each record that fills it."""
    found: dict[tuple[str, str], dict[int, list[Value]]] = defaultdict(dict)
    for number, record in enumerate(records):
        for name in record.slots:
            if held := record.values(name):
                found[record.type, name][number] = held
    return found


def _shared_values(
    slot: Slot, ours: Iterable[list[Value]], theirs: Iterable[list[Value]], matcher: Matcher
) -> np.ndarray:
    """For each pair of records, how many predicted and gold values would match in this slot."""
    # Twins, and records with the same closed value, are compared only once.
    stated, rows = _distinct(tuple(matcher.predicted(slot, v) for v in held) for held in ours)
    accepted, columns = _distinct(tuple(matcher.accepted(slot, v) for v in held) for held in theirs)
    shared = np.zeros((len(stated), len(accepted)), dtype=np.int32)
    for row, column in sharing(*(map(chain.from_iterable, side) for side in (stated, accepted))):
        ones, others = zip(*matcher.credited(sharing(stated[row], accepted[column])), strict=True)
        shared[row, column] = len(set(ones)) + len(set(others))
    return shared[rows][:, columns]


def _distinct(items: Iterable[tuple[Forms, ...]]) -> tuple[list[tuple[Forms, ...]], list[int]]:
    """Each item once, and where among those each of the given ones is."""
    numbers: dict[tuple[Forms, ...], int] = {}
    places = [numbers.setdefault(item, len(numbers)) for item in items]
    return list(numbers), places


def _without_pointer_clashes(
    schema: Schema, pairs: list[tuple[Record, Record]]
) -> list[tuple[Record, Record]]:
    """Unpair records whose `must_match` pointers turned out to lead to different records."""
    slots = must_match_pointers(schema)
    partners = {ours.id: theirs.id for ours, theirs in pairs}

    def clash(ours: Record, theirs: Record, slot: Slot) -> bool:
        one, other = ours.values(slot.name), theirs.values(slot.name)
        is_filled = ours.type == slot.record and one and other
        return bool(is_filled) and not _equal_values(slot, one, other, partners, Matcher())

    kept = [pair for pair in pairs if not any(clash(*pair, slot) for slot in slots)]
    return kept if len(kept) == len(pairs) else _without_pointer_clashes(schema, kept)


def _equal_values(
    slot: Slot, ours: list[Value], theirs: list[Value], partners: dict[str, str], matcher: Matcher
) -> list[tuple[int, int]]:
    """A pointer is taken to hold the gold id of its target."""
    stated = [matcher.predicted(slot, value) for value in ours]
    if slot.is_pointer:
        stated = [frozenset(partners[id] for id in ids if id in partners) for ids in stated]
    return sharing(stated, [matcher.accepted(slot, value) for value in theirs])
