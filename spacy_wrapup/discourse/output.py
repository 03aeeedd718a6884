"""From the chosen candidates to records."""

from bisect import bisect_right
from collections import Counter
from typing import Any

from spacy_wrapup.discourse.choosing import Chosen
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, Discourse
from spacy_wrapup.model.records import Record, Value


def record_ids(chosen: Chosen) -> dict[int, str]:
    counts: Counter[str] = Counter()
    ids = {}
    for record in chosen:
        counts[record.type] += 1
        ids[record.id] = f"{record.type}-{counts[record.type]}"
    return ids


def to_records(scene: Scene, chosen: Chosen) -> list[Record]:
    ids, records = record_ids(chosen), []
    for record, values in chosen.items():
        stated = _stated(scene, chosen, record)
        doubtful = bool(stated) and all(value.negated or value.hypothetical for value in stated)
        slots: dict[str, Any] = {}
        for value in values:
            name, written = value.slot.name, _value(value, ids, scene.discourse)
            if value.slot.many:
                slots.setdefault(name, []).append(written)
            else:
                slots[name] = written
        records.append(
            Record(
                ids[record.id],
                record.type,
                slots,
                confidence=round(max((value.score for value in values), default=1.0), 4),
                inferred=record.round > 0,
                negated=doubtful and all(value.negated for value in stated),
                hypothetical=doubtful and any(value.hypothetical for value in stated),
            )
        )
    return records


def certainty(scene: Scene, chosen: Chosen) -> float:
    """The chance that the least sure decision is right: to report a value, or to leave it out."""
    chances = (
        value.score if value in chosen.get(record, ()) else 1 - value.score
        for record in scene.records.values()
        for value in record.values
    )
    return round(min(chances, default=1.0), 4)


def _stated(scene: Scene, chosen: Chosen, record: CandidateRecord) -> list[CandidateValue]:
    """The record's values that the text speaks of, or those that it was inferred from."""
    found = [value for value in chosen.get(record, ()) if value.node]
    origins = (scene.records.get(value.target) for value in record.base.values)
    earlier = (origin for origin in origins if origin and origin.round < record.round)
    return found or [value for origin in earlier for value in _stated(scene, chosen, origin)]


def _value(value: CandidateValue, ids: dict[int, str], discourse: Discourse) -> Value:
    confidence, node, slot = round(value.score, 4), value.node, value.slot
    if value.target:
        return Value(ids[value.target], confidence=confidence)
    start, end = (node.start, node.end) if node and slot.is_open else (None, None)
    first = value.evidence[0][0] if value.evidence else start
    found = Value(
        value.value,
        start=start,
        end=end,
        confidence=confidence,
        inferred=node is None,
        evidence=value.evidence,
        negated=value.negated,
        hypothetical=value.hypothetical,
        page=None if first is None else bisect_right(discourse.pages, first) or None,
    )
    return slot.written(found, discourse.date)
