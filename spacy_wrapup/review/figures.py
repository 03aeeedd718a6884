"""How good the drafts have been: each against its correction, before it was trained on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.report.entries import as_shown
from spacy_wrapup.review.corrections import with_values
from spacy_wrapup.review.session import Session
from spacy_wrapup.scoring.alignment import addressed, align
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import ScoredDocument, Scores

# A point of a plot covers this many documents, or a tenth of all if that is more.
_WINDOW = 20
_MOST_POINTS = 60
_TRUSTED = 0.95
# With fewer values, 95% right would only mean that no mistake has turned up yet.
_FEWEST_VALUES = 20
# Confidences are judged on the latest drafts, as earlier pipelines are gone.
_LATEST = 100
_Z = 1.96


class Judged(NamedTuple):
    overall: Counts
    per_slot: dict[str, Counts]
    # Each drafted value's confidence, and whether it was right.
    values: list[tuple[float, bool]]

    @property
    def is_unchanged(self) -> bool:
        return self.overall.predicted == self.overall.correct == self.overall.gold


def judge(schema: Schema, key: Document, draft: Sequence[Record]) -> Judged:
    """By their cells: the right words with the wrong code needed a correction too."""
    ours, theirs = (
        [with_values(record, _cell) for record in records] for records in (draft, key.records or [])
    )
    alignment = align(schema, ours, theirs, date=key.date)
    scored = ScoredDocument(key.id, key.text, key.date, ours, theirs, alignment)
    per_slot = Scores(schema, documents=[scored]).per_slot
    values = [
        (value.confidence, address in alignment.correct)
        for address, (_, value) in addressed(schema, ours).items()
        if value.confidence is not None
    ]
    used = {label: counts for label, counts in per_slot.items() if counts != Counts()}
    return Judged(alignment.counts, used, values)


def _cell(value: Value) -> Value:
    return Value(value.cell, confidence=as_shown(value.confidence))


def total(judged: Iterable[Judged]) -> Counts:
    return sum((each.overall for each in judged), Counts())


class Figures:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._judged: dict[tuple[str, str], Judged] = {}

    def to_dict(self) -> dict[str, Any]:
        session = self.session
        with session.lock:
            work = sorted(session.work.items(), key=lambda item: item[1].turn)
            keys = session.output.keys
            unread = [session.drafts[id] for id in session.waiting() if id in session.drafts]
        judged, pipelines, orders = [], [], Counter[str]()
        for id, own in work:
            if own.state == "confirmed" and own.draft and own.draft.pipeline is not None:
                if (id, own.revision) not in self._judged:
                    verdict = judge(session.schema, keys[id], own.draft.records)
                    self._judged[id, own.revision] = verdict
                judged.append(self._judged[id, own.revision])
                pipelines.append(own.draft.pipeline)
                orders[own.order or "file"] += 1
        size, newest = max(_WINDOW, len(judged) // 10), list(accumulate(pipelines, max))
        ends = range(len(judged), 0, -(len(judged) // _MOST_POINTS + 1))[::-1]
        windows = {end: judged[max(end - size, 0) : end] for end in ends}
        drafted = [_confidences(draft.records) for draft in unread]
        return {
            "window": size,
            "points": [_point(end, window) for end, window in windows.items()],
            "slots": [_slot(slot.label, windows) for slot in session.schema.slots()],
            # After how many documents another pipeline took over.
            "trainings": [n for n in range(1, len(judged)) if newest[n] > newest[n - 1]],
            "orders": orders,
            "trust": trust(judged[-_LATEST:], drafted),
        }


def _confidences(records: Sequence[Record]) -> list[float]:
    return [as_shown(v.confidence) or 0 for record in records for _, _, v in record.items()]


def _point(end: int, window: Sequence[Judged]) -> dict[str, Any]:
    unchanged = sum(each.is_unchanged for each in window) / len(window)
    return {"documents": end, "unchanged": unchanged, **total(window).to_dict()}


def _slot(label: str, windows: dict[int, list[Judged]]) -> dict[str, Any]:
    points = []
    for end, window in windows.items():
        counts = sum((j.per_slot[label] for j in window if label in j.per_slot), Counts())
        points.append({"documents": end, **counts.to_dict()})
    return {"label": label, "points": points}


def trust(judged: Sequence[Judged], unread: Sequence[Sequence[float]]) -> dict[str, Any]:
    """The least confidence from which 95% of values were right, and what lies above it."""
    values = sorted((value for each in judged for value in each.values), reverse=True)
    found: dict[str, Any] = {"documents": len(judged), "checked": len(values)}
    right = 0
    for count, (confidence, is_right) in enumerate(values, 1):
        right += is_right
        is_last_of_its_confidence = count == len(values) or values[count][0] < confidence
        if is_last_of_its_confidence and count >= _FEWEST_VALUES and right >= _TRUSTED * count:
            found |= {"threshold": confidence, "right": right, "above": count}
    if "threshold" not in found:
        return found
    least, counts = found["threshold"], total(judged)
    return found | {
        "lowest": _lowest_share(found["right"], found["above"]),
        "missed": counts.gold - counts.found,
        "drafts": len(unread),
        "drafts_above": sum(bool(own) and min(own) >= least for own in unread),
        "values": sum(map(len, unread)),
        "values_above": sum(confidence >= least for own in unread for confidence in own),
    }


def _lowest_share(right: int, count: int) -> float:
    """The lower end of Wilson's 95% interval."""
    spread = _Z * sqrt(right * (count - right) / count + _Z**2 / 4)
    return (right + _Z**2 / 2 - spread) / (count + _Z**2)
