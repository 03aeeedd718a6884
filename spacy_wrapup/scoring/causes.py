"""Why each value is wrong or missed, as far as the output and the key can tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from spacy_wrapup.model.folding import folded_pieces
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Record, Value
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.alignment import Address
from spacy_wrapup.scoring.matching import Forms, Matcher
from spacy_wrapup.scoring.scores import ScoredDocument, Scores


class Cause(Enum):
    """A kind of error, with the stage that is likeliest to have made it."""

    NOT_IN_TEXT = "value is not in the text", "answer key"
    IRRELEVANT_DOCUMENT = "records in a document that has none", "slot filtering"
    MISSED_DOCUMENT = "no records in a document that has some", "slot filtering"
    NOT_FOUND = "value not found", "concepts, slot filtering"
    SPURIOUS = "value is not in the key", "slot filtering"
    WRONG_EDGES = "wrong edges", "concepts"
    WRONG_SLOT = "right words in the wrong slot", "slot filtering"
    DUPLICATE = "second mention of a value", "coreference, slot merging"
    WRONG_RECORD = "right value in the wrong record", "slot merging, splitting"
    UNALIGNED_RECORD = "closed value of a missed or extra record", "splitting, inferring records"
    CLOSED_VALUE = "closed value wrong or left out", "inferring values"
    POINTER_END = "pointer from or to a missed or extra record", "earlier stages"
    WRONG_LINK = "pointer wrong or left out between right records", "link creation"

    def __init__(self, description: str, stage: str) -> None:
        self.description = description
        self.stage = stage


class Error(NamedTuple):
    document: str
    # "wrong" is a predicted value, and "missed" one of the key.
    side: Literal["wrong", "missed"]
    address: Address
    slot: str
    value: str
    cause: Cause


class Tally(NamedTuple):
    cause: Cause
    wrong: int
    missed: int


def find_errors(scores: Scores) -> Iterator[Error]:
    """Every wrong and every missed value or pointer, each with one cause."""
    for document in scores.documents:
        if document.alignment.wrong or document.alignment.missed:
            yield from _Diagnosis(scores, document).errors()


def breakdown(errors: Iterable[Error]) -> list[Tally]:
    """The causes that occur, commonest first."""
    counts = Counter((error.cause, error.side) for error in errors)
    tallies = (Tally(cause, counts[cause, "wrong"], counts[cause, "missed"]) for cause in Cause)
    return sorted((t for t in tallies if t.wrong or t.missed), key=lambda t: -t.wrong - t.missed)


class _Item(NamedTuple):
    address: Address
    slot: Slot
    value: Value
    forms: Forms
    # The words of the value and of each alternative.
    wordings: tuple[frozenset[str], ...]


class _Side:
    """The predicted or the gold values of a document, indexed by their forms and their words."""

    def __init__(self, items: list[_Item], errors: set[Address], partners: dict[str, str]) -> None:
        self.items, self.errors, self.partners = items, errors, partners
        self._by_form: dict[str, list[_Item]] = defaultdict(list)
        self._by_word: dict[tuple[str, str], list[_Item]] = defaultdict(list)
        for item in items:
            for form in item.forms:
                self._by_form[form].append(item)
            for word in frozenset().union(*item.wordings):
                self._by_word[item.slot.label, word].append(item)

    def equal_to(self, item: _Item) -> list[_Item]:
        """Values with the same words. Where both have offsets, they must be at the same place."""
        equal = (other for form in item.forms for other in self._by_form.get(form, ()))
        return [other for other in equal if _at_one_place(item.value, other.value) is not False]

    def overlapping(self, item: _Item) -> Iterator[_Item]:
        """Values of the same slot that overlap this one in the text, hold it, or lie inside it."""
        for word in frozenset().union(*item.wordings):
            for other in self._by_word.get((item.slot.label, word), ()):
                if _overlap(item, other):
                    yield other


def _at_one_place(one: Value, other: Value) -> bool | None:
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return None
    return one.start < other.end and other.start < one.end


def _overlap(one: _Item, other: _Item) -> bool:
    if (placed := _at_one_place(one.value, other.value)) is not None:
        return placed
    return any(a <= b or b <= a for a in one.wordings for b in other.wordings if a and b)


class _Diagnosis:
    def __init__(self, scores: Scores, document: ScoredDocument) -> None:
        self.schema, self.document = scores.schema, document
        self.matcher = Matcher(scores.metric, scores.normalisation, document.date)
        alignment = document.alignment
        backwards = {theirs: ours for ours, theirs in alignment.records.items()}
        self.ours = _Side(
            self._items(document.predicted, gold=False), alignment.wrong, alignment.records
        )
        self.theirs = _Side(self._items(document.gold, gold=True), alignment.missed, backwards)

    def errors(self) -> Iterator[Error]:
        for item in self.ours.items:
            if item.address in self.ours.errors:
                yield self._error("wrong", item, self._why_wrong(item))
        for item in self.theirs.items:
            if item.address in self.theirs.errors:
                yield self._error("missed", item, self._why_missed(item))

    def _error(self, side: Literal["wrong", "missed"], item: _Item, cause: Cause) -> Error:
        return Error(self.document.id, side, item.address, item.slot.label, item.value.value, cause)

    def _why_wrong(self, item: _Item) -> Cause:
        if not self.document.gold:
            return Cause.IRRELEVANT_DOCUMENT
        if not item.slot.is_open:
            return self._structural(item, self.ours)
        partner = self.ours.partners.get(item.address[0])
        equal = [other for other in self.theirs.equal_to(item) if other.slot == item.slot]
        if any(other.address[0] == partner for other in equal):
            return Cause.DUPLICATE
        if equal:
            taken = all(other.address not in self.theirs.errors for other in equal)
            return Cause.DUPLICATE if taken and partner is None else Cause.WRONG_RECORD
        overlapping = {other.address for other in self.theirs.overlapping(item)}
        if not overlapping.isdisjoint(self.theirs.errors):
            return Cause.WRONG_EDGES
        if self.theirs.equal_to(item):
            return Cause.WRONG_SLOT
        return Cause.DUPLICATE if overlapping & self.document.alignment.found else Cause.SPURIOUS

    def _why_missed(self, item: _Item) -> Cause:
        if (
            item.slot.is_open
            and self.document.text
            and not item.slot.places(self._locator, item.value)
        ):
            return Cause.NOT_IN_TEXT
        if not self.document.predicted:
            return Cause.MISSED_DOCUMENT
        if not item.slot.is_open:
            return self._structural(item, self.theirs)
        equal = self.ours.equal_to(item)
        partner = self.theirs.partners.get(item.address[0])
        if any(other.slot == item.slot and other.address[0] != partner for other in equal):
            return Cause.WRONG_RECORD
        if any(other.address in self.ours.errors for other in self.ours.overlapping(item)):
            return Cause.WRONG_EDGES
        if any(other.slot != item.slot and other.address in self.ours.errors for other in equal):
            return Cause.WRONG_SLOT
        return Cause.NOT_FOUND

    def _structural(self, item: _Item, side: _Side) -> Cause:
        aligned = item.address[0] in side.partners
        if item.slot.is_closed:
            return Cause.CLOSED_VALUE if aligned else Cause.UNALIGNED_RECORD
        both_ends = aligned and item.value.value in side.partners
        return Cause.WRONG_LINK if both_ends else Cause.POINTER_END

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.document.text, self.document.date)

    def _items(self, records: list[Record], *, gold: bool) -> list[_Item]:
        items = []
        for record in records:
            for name, index, value in record.items():
                slot = self.schema.slot(record.type, name)
                forms: Forms = frozenset()
                wordings: tuple[str, ...] = ()
                if slot.is_open and gold:
                    forms = self.matcher.accepted(slot, value)
                    wordings = value.wordings
                elif slot.is_open:
                    forms, wordings = self.matcher.stated(slot, value.value), (value.value,)
                words = tuple(frozenset(folded_pieces(wording)) for wording in wordings)
                items.append(_Item((record.id, name, index), slot, value, forms, words))
        return items
