"""From brat's labels, which can be anything, to names that a schema can hold."""

from collections.abc import Container
from string import digits

from spacy_wrapup.model.names import find_name, loose
from spacy_wrapup.model.records import Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

# The slot of a record's words, where no schema names a key.
WORDS_SLOT = "text"


class BratLabels:
    """The names for one folder: those of the schema, or else the first spelling of each label."""

    def __init__(self, schema: Schema | None) -> None:
        self._types = schema.records if schema else {}
        self._type_names = {loose(name): name for name in self._types}
        # By record type and loose name: the spelling, and what sort of label had it first.
        self._slots: dict[tuple[str, str], tuple[str, str]] = {}
        self._first_roles: dict[tuple[str, frozenset[str]], str] = {}

    def record_type(self, label: str) -> str:
        name = _allowed(label.replace(".", "-"))
        return self._type_names.setdefault(loose(name), name)

    def words_slot(self, type: str) -> str:
        return self._types[type].key if type in self._types else WORDS_SLOT

    def attribute_slot(self, type: str, label: str) -> str:
        return self._slot(type, label, "attribute")

    def pointer_slot(self, type: str, label: str) -> str:
        return self._slot(type, label, "relation")

    def role_slot(self, type: str, role: str, roles: Container[str]) -> str:
        """brat numbers a repeated role, as in Theme and Theme2. Org1 and Org2 are two roles."""
        bare = role.rstrip(digits) or role
        own, shared = self.in_schema(type, role), self.in_schema(type, bare)
        if own:
            is_repeat = bare in roles and bool(shared and shared.many)
        else:
            is_repeat = bare in roles or bool(shared)
        return self.pointer_slot(type, bare if is_repeat else role)

    def is_reversed(self, label: str, first: str, second: str) -> bool:
        """A relation leads from Arg1 to Arg2, or between other roles as it was first written."""
        if first.rstrip(digits) == second.rstrip(digits):
            return first > second
        return self._first_roles.setdefault((label, frozenset((first, second))), first) != first

    def fits(self, source: Record, name: str, target: Record) -> bool:
        slot = self.in_schema(source.type, name)
        return target.type in slot.to and slot.many if slot else not self._types

    def in_schema(self, type: str, name: str) -> Slot | None:
        slots = self._types[type].slots if type in self._types else {}
        return slots.get(find_name(name, slots) or "")

    def _slot(self, type: str, label: str, sort: str) -> str:
        """A label whose name another sort has taken is told apart, as in `poss-attribute`."""
        name = _allowed(label)
        longer = f"{name}-{sort}"
        if slot := self.in_schema(type, longer) or self.in_schema(type, name):
            return slot.name
        spelling, owner = self._slots.setdefault((type, loose(name)), (name, sort))
        is_taken = owner != sort or loose(name) == WORDS_SLOT
        return self._slot(type, longer, sort) if is_taken else spelling


def _allowed(label: str) -> str:
    """Names that begin with an underscore are ours."""
    return label.lstrip("_") or "blank"
