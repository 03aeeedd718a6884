"""When words of a text state a key's value: the sets of their forms meet."""

from spacy_wrapup.model.dates import normal_date
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.numbers import normal_number
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.schema import Kind, Slot


def normal_form(kind: Kind, words: str, date: str | None = None) -> str | None:
    """The normal form of a date or a number, if the words state one. `date` is the document's."""
    if kind == "date":
        return normal_date(words, date)
    return normal_number(words) if kind == "number" else None


def stated_forms(slot: Slot, words: str, date: str | None = None) -> frozenset[str]:
    """The forms of words that were found in a text, or predicted."""
    normal = normal_form(slot.kind, words, date)
    if normal is None:
        return frozenset((fold(words),))
    # A key that gives no unit, such as 1200000, is stated by "$1.2 million".
    return frozenset((fold(words), normal, normal.partition(" ")[0]))


def accepted_forms(slot: Slot, value: Value, date: str | None = None) -> frozenset[str]:
    """The forms that a key's value accepts, with those of its alternatives."""
    wordings = (value.value, *value.alternatives)
    forms = frozenset(map(fold, wordings))
    if slot.kind not in ("date", "number"):
        return forms
    normals = (value.normal, *(normal_form(slot.kind, words, date) for words in wordings))
    return forms.union(normal for normal in normals if normal)
