"""From reviewed drafts to the records that are reported."""

from collections import Counter, defaultdict

from spacy_wrapup.discourse.story import Draft, Fill, Story, best_first
from spacy_wrapup.model.records import Record, Value

Chosen = dict[Draft, list[Fill]]


def choose(story: Story, threshold: float) -> Chosen:
    """The drafts to report, in text order, each with its fills. No pointer is left dangling."""
    alive = dict.fromkeys(story.drafts)
    sources = defaultdict(list)
    for draft in story.drafts:
        for fill in draft.fills:
            sources[fill.target].append(draft)
    chosen: Chosen = {}
    waiting = list(story.drafts)
    while waiting:
        draft = waiting.pop()
        if draft in alive:
            chosen[draft] = _reported(story, draft, threshold, alive)
            if not chosen[draft]:
                del alive[draft], chosen[draft]
                waiting += sources[draft]
    order = {name: place for place, name in enumerate(story.schema.records)}
    return {d: chosen[d] for d in sorted(alive, key=lambda d: (order[d.type], _first_word(d)))}


def _reported(story: Story, draft: Draft, threshold: float, alive: dict[Draft, None]) -> list[Fill]:
    slots = story.schema.records[draft.type].slots
    held = defaultdict(list)
    for fill in best_first(draft.fills):
        if fill.target is None or fill.target in alive:
            held[fill.slot.name].append(fill)
    kept = {
        name: [fill for fill in fills[: None if slots[name].many else 1] if fill.score >= threshold]
        for name, fills in held.items()
    }
    # Defaults alone make no record.
    if not any(fill.node or fill.target for fills in kept.values() for fill in fills):
        return []
    key = story.schema.key_of(draft.type)
    has_values = any(fill.node for fills in kept.values() for fill in fills)
    for name, slot in slots.items():
        if not kept.get(name) and (slot.required or (slot is key and not has_values)):
            kept[name] = held[name][:1]
            if slot.required and not kept[name]:
                return []
    return [fill for name in slots for fill in sorted(kept.get(name, ()), key=_place)]


def _first_word(draft: Draft) -> int:
    while not draft.words and (targets := [f.target for f in draft.members if f.target]):
        if targets[0].round >= draft.round:
            break
        draft = targets[0]
    return draft.words[0] if draft.words else 0


def _place(fill: Fill) -> int:
    return fill.node.start if fill.node else _first_word(fill.target) if fill.target else 0


def record_ids(chosen: Chosen) -> dict[Draft, str]:
    counts: Counter[str] = Counter()
    ids = {}
    for draft in chosen:
        counts[draft.type] += 1
        ids[draft] = f"{draft.type}-{counts[draft.type]}"
    return ids


def to_records(story: Story, chosen: Chosen) -> list[Record]:
    ids, records = record_ids(chosen), []
    for draft, fills in chosen.items():
        nodes = _evidence(chosen, draft)
        record = Record(
            ids[draft],
            draft.type,
            confidence=round(max(fill.score for fill in fills), 4),
            inferred=draft.round > 0,
            negated=bool(nodes) and all(negated for negated, _ in nodes),
            hypothetical=bool(nodes) and all(map(any, nodes)) and any(h for _, h in nodes),
        )
        values = defaultdict(list)
        for fill in fills:
            values[fill.slot.name].append(_value(story, fill, ids))
            held = values[fill.slot.name]
            record.slots[fill.slot.name] = held if fill.slot.many else held[0]
        records.append(record)
    return records


def _evidence(chosen: Chosen, draft: Draft) -> list[tuple[bool, bool]]:
    """The modality of each of the record's values, or of those that it was inferred from."""
    found = [fill.modality for fill in chosen.get(draft, ()) if fill.node]
    origins = (fill.target for fill in draft.members if fill.target)
    return found or [m for t in origins if t.round < draft.round for m in _evidence(chosen, t)]


def _value(story: Story, fill: Fill, ids: dict[Draft, str]) -> Value:
    confidence, node = round(fill.score, 4), fill.node
    if fill.target is not None:
        return Value(ids[fill.target], confidence=confidence)
    if node is None:
        return Value(fill.value, confidence=confidence, inferred=True)
    if not fill.slot.is_open:
        return Value(fill.value, confidence=confidence)
    normal = fill.slot.normal(fill.value, story.date)
    return Value(fill.value, start=node.start, end=node.end, confidence=confidence, normal=normal)
