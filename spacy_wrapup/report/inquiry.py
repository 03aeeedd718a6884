"""Questions about one document: why this value or link, and why not that one?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.concepts import ConceptFinder
from spacy_wrapup.components.discourse import RecordBuilder, records
from spacy_wrapup.discourse.explaining import explanations
from spacy_wrapup.discourse.output import to_records
from spacy_wrapup.discourse.sentences.clues import Clues
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.docbin import to_doc
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model import stored
from spacy_wrapup.model.decisions import Explanation
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import choices, find_name
from spacy_wrapup.model.records import Document, Place, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.report.overlooked import NO_LINK, Overlooked, refusal
from spacy_wrapup.report.reply import Reply

FIRST_PASS = (
    "The first pass of `wrapup extract` skips this text as unlikely to give records. "
    "Pass --no-first-pass to have it read."
)


def explain(
    nlp: Language,
    text: str | Doc | Document,
    *,
    value: str | None = None,
    slot: str | None = None,
    threshold: float | None = None,
    most: int = 3,
    details: bool = False,
) -> Reply:
    """Why `nlp` reports what it does of a text, or why it does not.

    With no `value` or `slot` ("type.slot") the answer covers everything reported. With either, it
    covers what is reported of them, and the `most` likeliest candidates that were passed over.
    For a pointer, `value` is words of the record at its far end. With `details`, the printed answer
    has the scores behind its sentences too.
    """
    wanted = None if slot is None else find_slot(schema_of(nlp), slot)
    if value is not None and not fold(value, nlp.lang or ""):
        raise WrapupError("The value to explain is empty. Give some words.")
    inquiry = Inquiry(nlp, text, threshold)
    if value is not None:
        found = inquiry.about_value(Value(value.strip()), wanted)
    elif wanted:
        found = inquiry.about_slot(wanted)
    else:
        found = [each for each in inquiry.explanations if each.reported]
    reported = [each for each in found if each.reported]
    others = [each for each in found if not each.reported]
    notes = [FIRST_PASS] if inquiry.is_skipped else []
    return Reply(inquiry.doc.text, reported + others[:most], len(others[most:]), notes, details)


def builder_of(nlp: Language) -> RecordBuilder:
    for _, component in nlp.pipeline:
        if isinstance(component, RecordBuilder) and component.schema:
            return component
    raise WrapupError(
        "This pipeline makes no records, as it has no wrapup_discourse with a schema. "
        "Give one that `wrapup train` wrote."
    )


def schema_of(nlp: Language) -> Schema:
    schema = builder_of(nlp).schema
    assert schema
    return schema


def find_slot(schema: Schema, label: str) -> Slot:
    """The slot with this label, or with this name if only one record type has it."""
    slots = {slot.label: slot for slot in schema.slots()}
    if known := find_name(label, slots):
        return slots[known]
    named = [slot for slot in slots.values() if find_name(label, [slot.name])]
    if len(named) == 1:
        return named[0]
    remedy = choices(label, [slot.label for slot in named] or slots)
    raise WrapupError(f"{label!r} does not name one slot of the schema. {remedy}")


class Inquiry:
    """One document, run through the pipeline with every decision kept.

    If it comes with records that are still as a pipeline wrote them, their threshold is found.
    """

    def __init__(
        self, nlp: Language, text: str | Doc | Document, threshold: float | None = None
    ) -> None:
        builder, made = builder_of(nlp), None
        if isinstance(text, Document):
            made = None if text.reviewed else text.records
            text = to_doc(nlp, replace(text, records=None))
        if isinstance(text, str) or stored.REFERENTS not in text.user_data:
            text = nlp(text, component_cfg={builder.name: {"threshold": threshold}})
        elif stored.RECORDS in text.user_data:
            made = records(text)
        self.doc, self.schema = text, schema_of(nlp)
        self.is_skipped = bool(builder.first_pass and not builder.first_pass.keeps(text.text))
        # A text that was skipped has no records at any threshold.
        made = None if self.is_skipped and not made else made
        outcomes = builder.deliberate(self.doc, threshold=threshold, made=made)
        self.records = to_records(outcomes.scene, outcomes.chosen)
        finder = next((c for _, c in nlp.pipeline if isinstance(c, ConceptFinder)), None)
        clues = Clues(
            Reading(self.doc, outcomes.scene.tokens),
            self.schema,
            finder.dictionary.entries if finder and finder.dictionary else (),
            finder.scorers if finder else None,
        )
        self.explanations = explanations(outcomes, clues)
        self._overlooked = Overlooked(finder, clues, outcomes.scene.discourse)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.doc.text, self.doc.user_data.get(stored.DOCUMENT, {}).get("date"))

    def about_slot(self, slot: Slot) -> list[Explanation]:
        """The slot's candidates: those reported, then the others, best first."""
        found = [each for each in self.explanations if each.label == slot.label]
        if found or not slot.is_open:
            return found or [self._overlooked.slot(slot)]
        return [self._overlooked.likeliest_word(slot)]

    def about_value(self, value: Value, slot: Slot | None = None) -> list[Explanation]:
        """What became of some words, in one slot or in any. The list is never empty."""
        if slot is None:
            slots = [each for each in self.schema.slots() if not each.is_pointer]
            found = self._in_slots(value, slots)
            return found or self._overlooked.words(
                value.value, self._places(value), [each for each in slots if each.is_open]
            )
        if slot.is_pointer:
            return self._about_link(value, slot)
        if found := self._in_slots(value, [slot]):
            return found
        places = self._places(value, slot)
        if slot.is_closed:
            return [self._overlooked.closed_value(slot, value.value, places)]
        return self._overlooked.words(value.value, places, [slot])

    def links_to(
        self, slot: Slot, places: Sequence[Place], names: Sequence[str]
    ) -> list[Explanation]:
        """The slot's candidate pointers to records at one of these places, or with such a name."""
        return [
            each
            for each in self.explanations
            if each.label == slot.label
            # An inferred record has no place.
            if _meet(each.spans, places)
            or (
                not each.spans
                and any(Locator(each.value).keyword(name, self.doc.lang_) for name in names)
            )
        ]

    def _about_link(self, value: Value, slot: Slot) -> list[Explanation]:
        slots = [s for s in self.schema.slots() if s.record in slot.to and not s.is_pointer]
        ends = self._in_slots(value, slots)
        # A record stands at its founding mention, which may not be the one that was asked about.
        holders = {end.record for end in ends if end.reported}
        ends += [e for e in self.explanations if e.record in holders and not self._is_link(e)]
        places = [*self._places(value), *(span for end in ends for span in end.spans)]
        if found := self.links_to(slot, places, [value.value]):
            return found
        if not holders:
            reason = f"These words are in no {' or '.join(slot.to)} record that is reported."
        elif any(record.type == slot.record for record in self.records):
            reason = NO_LINK
        else:
            reason = f"No {slot.record} record is reported that could hold it."
        unlinked = refusal(slot, value.value, reason, spans=self._places(value))
        if holders:
            return [unlinked]
        open_slots = [each for each in slots if each.is_open]
        return [unlinked, *(ends or self._overlooked.words(value.value, places, open_slots))]

    def _is_link(self, explanation: Explanation) -> bool:
        return bool(self.schema.slot(*explanation.label.split(".", 1)).to)

    def _in_slots(self, value: Value, slots: Sequence[Slot]) -> list[Explanation]:
        """Candidates with these very words, then those whose words overlap them in the text."""
        places = {slot.label: self._places(value, slot) for slot in slots}
        forms = {self._fold(words) for words in value.wordings}
        candidates = [each for each in self.explanations if each.label in places]
        same = [each for each in candidates if self._fold(each.value) in forms]
        others = [each for each in candidates if self._fold(each.value) not in forms]
        return same + [each for each in others if _meet(each.spans, places[each.label])]

    def _fold(self, words: str) -> str:
        return fold(words, self.doc.lang_)

    def _places(self, value: Value, slot: Slot | None = None) -> list[Place]:
        if slot and slot.is_open:
            return slot.places(self.locator, value)
        return self.locator.keyword(value.value, self.doc.lang_)


def _meet(ours: Sequence[Place], theirs: Sequence[Place]) -> bool:
    return any(start < last and first < end for start, end in ours for first, last in theirs)
