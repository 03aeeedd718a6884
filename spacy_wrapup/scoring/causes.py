"""Why each value is wrong or missed, as far as the output and the gold can tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Literal, NamedTuple

from spacy_wrapup.model.folding import folded_pieces
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.alignment import Address, addressed
from spacy_wrapup.scoring.matching import Forms, Matcher, sharing
from spacy_wrapup.scoring.scores import ScoredDocument, Scores

# "wrong" is a predicted value, and "missed" one of the gold.
Side = Literal["wrong", "missed"]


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
    side: Side
    address: Address
    slot: str
    value: str
    cause: Cause


# A cause, and how many values are wrong and missed for it.
Tally = tuple[Cause, int, int]


def find_errors(scores: Scores) -> Iterator[Error]:
    """Every wrong and every missed value or pointer, each with one cause."""
    for document in scores.documents:
        if document.alignment.wrong or document.alignment.missed:
            yield from _errors(scores, document)


def breakdown(errors: Iterable[Error]) -> list[Tally]:
    """The causes that occur, commonest first."""
    counts = Counter((error.cause, error.side) for error in errors)
    tallies = ((cause, counts[cause, "wrong"], counts[cause, "missed"]) for cause in Cause)
    return sorted((t for t in tallies if any(t[1:])), key=lambda t: -sum(t[1:]))


class _Item(NamedTuple):
    address: Address
    slot: Slot
    value: Value
    is_error: bool
    # The id of the record that its own is aligned with.
    partner: str | None
    forms: Forms
    # The words of the value and of each alternative.
    wordings: list[frozenset[str]]

    @property
    def handles(self) -> set[object]:
        """One of these is shared by all values that are equal to this one, or overlap it."""
        return {*self.forms, *((self.slot.label, w) for words in self.wordings for w in words)}


def _errors(scores: Scores, document: ScoredDocument) -> Iterator[Error]:
    alignment, locator = document.alignment, Locator(document.text, document.date)
    matcher = Matcher(scores.metric, scores.normalisation, document.date)
    partners = {"wrong": alignment.records, "missed": {b: a for a, b in alignment.records.items()}}
    items: dict[Side, list[_Item]] = {"wrong": [], "missed": []}
    for side, records in zip(items, (document.predicted, document.gold), strict=True):
        for address, (slot, value) in addressed(scores.schema, records).items():
            if side == "wrong":
                forms, wordings = matcher.predicted(slot, value), value.wordings[:1]
            else:
                forms, wordings = matcher.accepted(slot, value), value.wordings
            words = [frozenset(folded_pieces(each)) for each in wordings if slot.is_open]
            is_error, partner = address in getattr(alignment, side), partners[side].get(address[0])
            forms = forms if slot.is_open else frozenset()
            items[side].append(_Item(address, slot, value, is_error, partner, forms, words))

    for side, others in zip(items, reversed(items.values()), strict=True):
        errors, near = [item for item in items[side] if item.is_error], defaultdict(list)
        for one, other in sharing((e.handles for e in errors), (o.handles for o in others)):
            near[one].append(others[other])
        for number, item in enumerate(errors):
            slot, value = item.slot, item.value
            if (
                side == "missed"
                and slot.is_open
                and locator.text
                and not slot.places(locator, value)
            ):
                cause = Cause.NOT_IN_TEXT
            elif not (document.gold and document.predicted):
                cause = Cause.MISSED_DOCUMENT if document.gold else Cause.IRRELEVANT_DOCUMENT
            elif slot.is_closed:
                cause = Cause.UNALIGNED_RECORD if item.partner is None else Cause.CLOSED_VALUE
            elif slot.is_pointer:
                both_ends = item.partner is not None and value.value in partners[side]
                cause = Cause.WRONG_LINK if both_ends else Cause.POINTER_END
            elif side == "wrong":
                cause = _why_wrong(item, near[number], alignment.found)
            else:
                cause = _why_missed(item, near[number])
            yield Error(document.id, side, item.address, slot.label, value.value, cause)


def _why_wrong(item: _Item, gold: list[_Item], found: set[Address]) -> Cause:
    equal = [other for other in gold if _are_equal(item, other)]
    in_slot = [other for other in equal if other.slot == item.slot]
    if any(other.address[0] == item.partner for other in in_slot):
        return Cause.DUPLICATE
    if in_slot:
        is_taken = not any(other.is_error for other in in_slot)
        return Cause.DUPLICATE if is_taken and item.partner is None else Cause.WRONG_RECORD
    overlapping = [other for other in gold if _overlap(item, other)]
    if any(other.is_error for other in overlapping):
        return Cause.WRONG_EDGES
    if equal:
        return Cause.WRONG_SLOT
    return Cause.DUPLICATE if any(o.address in found for o in overlapping) else Cause.SPURIOUS


def _why_missed(item: _Item, predicted: list[_Item]) -> Cause:
    equal = [other for other in predicted if _are_equal(item, other)]
    if any(other.slot == item.slot and other.address[0] != item.partner for other in equal):
        return Cause.WRONG_RECORD
    if any(other.is_error and _overlap(item, other) for other in predicted):
        return Cause.WRONG_EDGES
    if any(other.is_error and other.slot != item.slot for other in equal):
        return Cause.WRONG_SLOT
    return Cause.NOT_FOUND


def _are_equal(one: _Item, other: _Item) -> bool:
    """Where both have offsets, they must be at the same place too."""
    return bool(one.forms & other.forms) and _at_one_place(one.value, other.value) is not False


def _overlap(one: _Item, other: _Item) -> bool:
    """Whether two values of one slot overlap in the text, or else one holds the other's words."""
    if (placed := _at_one_place(one.value, other.value)) is None:
        placed = any(a <= b or b <= a for a in one.wordings for b in other.wordings if a and b)
    return placed and one.slot == other.slot


def _at_one_place(one: Value, other: Value) -> bool | None:
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return None
    return one.start < other.end and other.start < one.end
