"""Why a value or a link was a candidate for its record, and what it is written as."""

from collections.abc import Iterator, Sequence

from spacy_wrapup.discourse.sentences.answers import answers
from spacy_wrapup.discourse.sentences.clues import Clues
from spacy_wrapup.discourse.sentences.phrasing import named, quoted, spelling
from spacy_wrapup.discourse.sentences.roles import relation
from spacy_wrapup.features.scene import Scene, closest, view
from spacy_wrapup.model.candidates import CandidateValue, Decision
from spacy_wrapup.model.decisions import Sentence
from spacy_wrapup.model.nodes import CATEGORY, ConceptNode
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.model.slots.name import NameSlot

# Features of the stages that a reader of the text can check, by how their names begin.
_CHECKABLE = {
    "between ": "the word {name} between them",
    "near ": "the word {name} nearby",
    "own word ": "the word {name} in the record",
    "slot ": "the record's {plain}, {value}",
}
_MOST_CLUES, _LEAST_WEIGHT = 3, 0.1


def grounds(
    scene: Scene,
    value: CandidateValue,
    company: Sequence[CandidateValue],
    is_reported: bool,
    clues: Clues | None,
) -> Iterator[Sentence]:
    """`company` is what its record reports, or else what the record was built from."""
    by_stage = {decision.stage: decision for decision in value.decisions}
    if not company and "attach" in by_stage:
        company = by_stage["attach"].asked[1].subject.owner.base.values
    if value.node:
        yield from answers(scene.tokens, value.slot, [value.node], _nodes(company))
    if value.node and clues:
        yield from clues.of_node(value.node, value.words)
        if "classify" in by_stage and CATEGORY not in value.node.scores:
            yield from clues.of_category(value.slot, value.value)
    if value.node and value.slot.is_open:
        yield from _coding(value.slot, value.value, scene.discourse.date)
    if value.negated or value.hypothetical:
        stance = "denied" if value.negated else "expected or possible, not as a fact"
        yield Sentence(f"The pipeline reads it as {stance}.")
    if _is_words(value) and not scene.schema.records[value.slot.record].per_document:
        yield from _beside(scene, value, company, is_reported)
    if "link" in by_stage:
        yield from _link(by_stage["link"], value, is_reported)
    if "infer" in by_stage:
        yield _inference(by_stage["infer"], is_reported)
    if "default" in by_stage:
        yield _default(by_stage["default"], value)
    if weighed := [d for d in value.decisions if d.stage not in ("merge", "split", "verify")]:
        yield from _learned(weighed[-1])


def _coding(slot: Slot, words: str, date: str | None) -> Iterator[Sentence]:
    value = slot.written(Value(words), date)
    if isinstance(slot, NameSlot) and slot.listed:
        entry = "no one entry" if value.unlisted else f"the entry {quoted(value.cell)}"
        yield Sentence(f"It matches {entry} of the slot's list.")
        return
    if value.normal and value.normal != words:
        is_relative = value.normal != slot.normal(words)
        anchor = f", counting from the document's date of {date}" * is_relative
        yield Sentence(f"It reads as the {slot.kind} {value.normal}{anchor}.")
    if value.coded and value.coded not in (" ".join(words.split()), value.normal):
        yield Sentence(f"In the manner of the training keys, it is written {quoted(value.coded)}.")


def _nodes(values: Sequence[CandidateValue]) -> list[ConceptNode]:
    return [value.node for value in values if value.node]


def _is_words(value: CandidateValue) -> bool:
    return bool(value.node and value.node.start is not None)


def _beside(
    scene: Scene, value: CandidateValue, company: Sequence[CandidateValue], is_reported: bool
) -> Iterator[Sentence]:
    """How it stands to the nearest of the record's other values."""
    others = {word: v for v in filter(_is_words, company) for word in v.words}
    if words := sorted(others.keys() - set(value.words)):
        ours, theirs = closest(value.words, words)
        other = others[theirs]
        names = _called(scene, ours, [value]), _called(scene, theirs, [other])
        tie = relation(scene.tokens, (ours, theirs), names)
        opening = "It is in one record" if is_reported else "It was weighed for a record"
        yield Sentence(
            f"{opening} with the {other.slot.name} {quoted(other.value)}: {tie.text}",
            tie.passages * (len(tie.passages) > 1),
        )


def _called(scene: Scene, word: int, values: Sequence[CandidateValue]) -> str:
    """The words of the value that this word heads, or else the word."""
    nodes = (v.node for v in values if v.node and v.node.start is not None)
    node = next((node for node in nodes if scene.tokens.at(node.head) == word), None)
    return quoted(scene.tokens.text[slice(*node.place)] if node else spelling(scene.tokens, word))


def _link(decision: Decision, value: CandidateValue, is_reported: bool) -> Iterator[Sentence]:
    scene, question = decision.asked
    ends = source, target = question.subject[:2]
    # A record that no words state stands where those that it points to do.
    values = [[v for r in view(scene, end).routes for v in r.base.values] for end in ends]
    words = closest(view(scene, source).words, view(scene, target).words)
    are_stated = all(any(w in v.words for v in own) for w, own in zip(words, values, strict=True))
    verb = "links" if is_reported else "would link"
    yield Sentence(f"It {verb} {named(scene, source)} to {named(scene, target)}.")
    yield from answers(scene.tokens, value.slot, _nodes(target.values), _nodes(source.values))
    if are_stated and words[0] != words[1]:
        names = _called(scene, words[0], values[0]), _called(scene, words[1], values[1])
        yield relation(scene.tokens, words, names)


def _inference(decision: Decision, is_reported: bool) -> Sentence:
    scene, (_, (child, _, member, _), slot) = decision.asked
    kind = f", {quoted(member)}," if member else ""
    return Sentence(
        f"No {slot.record} was clearly found for {named(scene, child)}, so one{kind} "
        f"{'is' if is_reported else 'could be'} inferred with that as its {slot.name}.",
        scene.passages(child)[:1],
    )


def _default(decision: Decision, value: CandidateValue) -> Sentence:
    scene, question = decision.asked
    return Sentence(
        f"No words gave {named(scene, question.subject.record)} its {value.slot.name}, so this "
        "is a default, told from the record and its sentences.",
        value.evidence,
    )


def _learned(decision: Decision) -> Iterator[Sentence]:
    """What the stage that placed it made of such cases in training."""
    reasons, clues = decision.reasons(), []
    if reasons and (counts := reasons[-1].counts) and sum(counts):
        yield Sentence(f"In training, {counts[0]:,} of {sum(counts):,} such cases were right.")
    for feature, own, weight, _ in reasons:
        for start, wording in _CHECKABLE.items():
            is_present = own is True if start != "slot " else isinstance(own, str)
            if feature.startswith(start) and is_present and (weight or 0) >= _LEAST_WEIGHT:
                name = feature.removeprefix(start)
                clues.append(wording.format(name=quoted(name), plain=name, value=quoted(str(own))))
    if clues:
        yield Sentence(f"In favour of that, by training: {'; '.join(clues[:_MOST_CLUES])}.")
