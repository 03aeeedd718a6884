"""The user's output definition: record types and their slots."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NoReturn

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang import primary
from spacy_wrapup.lang.identifying import language_of, name_of
from spacy_wrapup.model import limits
from spacy_wrapup.model.names import choices, find_name, loose
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.slots import OPEN_KINDS, ClosedSlot, NameSlot, PointerSlot, Slot
from spacy_wrapup.model.slots.base import FLAGS, NAMED_SLOT
from spacy_wrapup.model.slots.name import MOST_LISTED, Entries, NameList
from spacy_wrapup.model.table_layout import TableLayout

# The way from a schema's top to one of its parts, such as ("records", "company", "key").
Route = tuple[str, ...]
# Reads the file that a `list` names, for the slot of that name.
ListReader = Callable[[str, str], Entries]
# The reader's window must leave room for the text.
_LONGEST_QUESTION = 300


@dataclass(frozen=True)
class RecordType:
    name: str
    key: str
    slots: dict[str, Slot]
    # Every document has exactly one such record, even if it is empty.
    per_document: bool = False

    @cached_property
    def holds_several_values(self) -> bool:
        return sum(1 + slot.many for slot in self.slots.values() if not slot.is_pointer) > 1


@dataclass(frozen=True)
class Schema:
    records: dict[str, RecordType]
    table: TableLayout = field(default_factory=TableLayout)

    def slots(self) -> Iterator[Slot]:
        for record_type in self.records.values():
            yield from record_type.slots.values()

    @property
    def language(self) -> str:
        """The code of its texts' language, if that has been named or found."""
        return next((slot.language for slot in self.slots()), "")

    def in_language(self, code: str) -> "Schema":
        """For a base of this language. A region of the schema's own stays, as in es-MX."""
        if self.language and primary(self.language) != primary(code):
            raise WrapupError(
                f"The schema is for {name_of(self.language)}, and the base reads {name_of(code)}. "
                "Give another --base, or change `language` in the schema."
            )
        return self if self.language else self.changed(lambda slot: replace(slot, language=code))

    @property
    def has_questions(self) -> bool:
        return any(slot.ask for slot in self.slots())

    def slot(self, record_type: str, name: str) -> Slot:
        return self.records[record_type].slots[name]

    def key_of(self, record_type: str) -> Slot:
        return self.slot(record_type, self.records[record_type].key)

    def is_key(self, slot: Slot) -> bool:
        return self.records[slot.record].key == slot.name

    @cached_property
    def pointers_between(self) -> dict[tuple[str, str], list[Slot]]:
        """By the types at their two ends."""
        pointers: dict[tuple[str, str], list[Slot]] = {}
        for slot in self.slots():
            for target in slot.to:
                pointers.setdefault((slot.record, target), []).append(slot)
        return pointers

    def adapted(self, gold: Iterable[Document]) -> "Schema":
        """With the habits that these documents' records show."""
        values: dict[tuple[str, str], list[tuple[Document, Value]]] = defaultdict(list)
        gold = list(gold)
        for document in gold:
            for record in document.records or ():
                for name, _, value in record.items():
                    values[record.type, name].append((document, value))
        schema = self.in_language(self.language or language_of([own.text for own in gold]))
        return schema.changed(lambda slot: slot.adapted(values[slot.record, slot.name]))

    def changed(self, change: Callable[[Slot], Slot]) -> "Schema":
        types = {
            name: replace(own, slots={name: change(slot) for name, slot in own.slots.items()})
            for name, own in self.records.items()
        }
        return replace(self, records=types)

    def to_dict(self) -> dict[str, Any]:
        language = "" if self.language == "en" else self.language
        head = {"language": language, "table": self.table.to_dict()}
        return {name: own for name, own in head.items() if own} | {
            "records": {
                name: {
                    **({"per_document": True} if record_type.per_document else {}),
                    "key": record_type.key,
                    "slots": {slot.name: slot.to_dict() for slot in record_type.slots.values()},
                }
                for name, record_type in self.records.items()
            }
        }

    @classmethod
    def from_dict(
        cls,
        data: Any,
        source: str = "schema",
        lines: Mapping[Route, int] | None = None,
        read_list: ListReader | None = None,
    ) -> "Schema":
        """Check and build a schema. Errors name `source`, the field and, from `lines`, its line."""
        return _Builder(source, lines or {}, read_list).schema(data)


@dataclass
class _Builder:
    source: str
    lines: Mapping[Route, int]
    read_list: ListReader | None

    def schema(self, data: Any) -> Schema:
        if not isinstance(data, Mapping) or "records" not in data:
            self.refuse((), "a schema starts with `records:`, with the record types under it.")
        place = ("records",)
        settings = self.settings(data, (), ("language", "table", *place))
        types = self.named(settings["records"], place, limits.RECORD_TYPES)
        schema = Schema({name: self.record_type(name, types) for name in types})
        schema = replace(schema, table=self.table(settings.get("table") or {}, schema))
        return schema.in_language(self.language(settings.get("language") or ""))

    def language(self, spec: Any) -> str:
        code = re.fullmatch(r"(?:([a-z]{2,3})(?:[-_](\w{2,4}))?)?", str(spec).lower())
        if code is None:
            self.refuse(("language",), f"expected a code such as de or es-MX, but found {spec!r}.")
        return "-".join(filter(None, (code[1], code[2] and code[2].upper())))

    def table(self, spec: Any, schema: Schema) -> TableLayout:
        place, taken = ("table",), [slot.name for slot in schema.slots()]
        spec = self.settings(spec, place, ("separators", "id", "text", "date", "suffix", "columns"))
        columns = self.words(spec.pop("columns", ()), (*place, "columns"))
        separators = spec.pop("separators", None) or {}
        if not isinstance(separators, Mapping) or any(
            str(each).strip(" ") not in (",", ";", "\n") for each in separators.values()
        ):
            self.refuse((*place, "separators"), 'give a slot ", ", "; " or "\\n": {tags: ", "}.')
        separators = {find_name(name, taken) or name: each for name, each in separators.items()}
        for name, heading in spec.items():
            spec[name] = ", ".join(self.words(heading, (*place, name)))
            if spec[name] and find_name(spec[name], taken):
                self.refuse((*place, name), f"the heading {heading!r} is taken. Rename one.")
            taken.append(spec[name])
        return TableLayout(columns, separators=separators, **spec)

    def record_type(self, name: str, types: Mapping[str, Any]) -> RecordType:
        place = ("records", name)
        if "." in name:
            self.refuse(place, "a record type's name cannot hold a full stop. Rename it.")
        settings = self.settings(types[name], place, ("per_document", "key", "slots"))
        specs = self.named(settings.get("slots"), (*place, "slots"), limits.SLOTS_PER_TYPE)
        slots = {slot: self.slot(name, slot, spec, types) for slot, spec in specs.items()}
        slots = {own: self.naming_slots(slot, slots) for own, slot in slots.items()}
        key = settings.get("key") or next(iter(slots))
        key = self.one_of(key, slots, (*place, "key"), "slot")
        per_document = self.flag(settings.get("per_document", "no"), (*place, "per_document"))
        return RecordType(name, key, slots, per_document)

    def slot(self, record: str, name: str, spec: Any, types: Mapping[str, Any]) -> Slot:
        place: Route = ("records", record, "slots", name)
        if not spec or isinstance(spec, str):
            spec = {"kind": spec or "text"}
        if isinstance(spec, list | tuple):
            self.refuse(place, "a closed class is written as {values: [new, used]}.")
        spec = self.settings(spec, place, ("kind", "values", "to", "list", "ask", *FLAGS))
        if len(given := [word for word in ("kind", "values", "to") if word in spec]) > 1:
            self.refuse(place, f"a slot cannot have both `{given[0]}` and `{given[1]}`. Keep one.")
        flags: dict[str, Any] = {f: self.flag(spec[f], (*place, f)) for f in FLAGS if f in spec}
        if "ask" in spec:
            flags["ask"] = self.question(spec["ask"], (*place, "ask"))
        if "list" in spec:
            if given and loose(str(spec.get("kind"))) != NameSlot.kind:
                self.refuse(place, "only a slot of `kind: name` can have a `list`. Change one.")
            listed = self.name_list(spec["list"], name, (*place, "list"))
            return NameSlot(record, name, listed=listed, **flags)
        if "values" in spec:
            values = self.closed_class(spec["values"], (*place, "values"))
            return ClosedSlot(record, name, values=values, **flags)
        if "to" in spec:
            place = (*place, "to")
            to = [
                self.one_of(t, types, place, "record type") for t in self.words(spec["to"], place)
            ]
            if not to:
                self.refuse(place, "name the record type that this slot points to.")
            return PointerSlot(record, name, to=tuple(dict.fromkeys(to)), **flags)
        kind = self.one_of(spec.get("kind", "text"), OPEN_KINDS, (*place, "kind"), "kind of slot")
        return OPEN_KINDS[kind](record, name, **flags)

    def question(self, spec: Any, place: Route) -> str:
        if not isinstance(spec, str) or not spec.strip():
            self.refuse(place, 'write one question in quotes, as in ask: "Who is to be paid?".')
        if len(spec) > _LONGEST_QUESTION:
            self.refuse(place, f"a question can have {_LONGEST_QUESTION} characters. Shorten it.")
        if {"{", "}"} & set(NAMED_SLOT.sub("", spec)):
            self.refuse(place, "a brace is not closed or not opened. Name a slot as in {payee}.")
        return " ".join(spec.split())

    def naming_slots(self, slot: Slot, slots: dict[str, Slot]) -> Slot:
        """With the names in its question spelt as the slots are."""
        place = ("records", slot.record, "slots", slot.name, "ask")

        def checked(name: str) -> str:
            other = slots[self.one_of(name, slots, place, f"slot of {slot.record}")]
            if other.is_pointer or other.asks_about:
                self.refuse(
                    place,
                    f"it cannot name {other.name}, which is a pointer or has a question that "
                    "names a slot. Name another slot, or none.",
                )
            return other.name

        return replace(slot, ask=NAMED_SLOT.sub(lambda m: f"{{{checked(m[1])}}}", slot.ask))

    def closed_class(self, spec: Any, place: Route) -> dict[str, tuple[str, ...]]:
        if not spec or not isinstance(spec, Mapping | list | tuple):
            self.refuse(place, "list the values, as in [new, used] or {new: [keyword], used: []}.")
        values = self.words(list(spec), place)
        self.check_distinct(values, place, limits.VALUES_PER_CLASS)
        keywords = spec.values() if isinstance(spec, Mapping) else [()] * len(values)
        return {
            value: self.words(words, (*place, value))
            for value, words in zip(values, keywords, strict=True)
        }

    def name_list(self, spec: Any, slot: str, place: Route) -> NameList:
        if spec and isinstance(spec, str) and self.read_list:
            try:
                spec = self.read_list(spec, slot)
            except WrapupError as error:
                self.refuse(place, str(error))
        if not spec or not isinstance(spec, Mapping | list | tuple):
            remedy = "name a file of names, or " if self.read_list else ""
            self.refuse(place, f"{remedy}list the names, as in {{Norvik Corp.: [NVK], Altek: []}}.")
        names = self.words(list(spec), place)
        others = spec.values() if isinstance(spec, Mapping) else [()] * len(names)
        entries = {name: self.words(own, place) for name, own in zip(names, others, strict=True)}
        if (size := len(entries) + sum(map(len, entries.values()))) > MOST_LISTED:
            self.refuse(place, f"{size:,} spellings are more than the limit of {MOST_LISTED:,}.")
        return NameList(entries)

    def named(self, spec: Any, place: Route, most: int) -> dict[str, Any]:
        """Record types or slots, by their names."""
        if not spec or not isinstance(spec, Mapping):
            self.refuse(place, "expected at least one `name: ...` line, indented under this one.")
        names = self.words(list(spec), place)
        self.check_distinct(names, place, most)
        for name in names:
            if loose(name).startswith("_"):
                self.refuse((*place, name), "names that begin with _ are reserved. Rename it.")
        return dict(zip(names, spec.values(), strict=True))

    def check_distinct(self, names: tuple[str, ...], place: Route, most: int) -> None:
        if len(names) > most:
            self.refuse(place, f"{len(names):,} entries are more than the limit of {most:,}.")
        seen: dict[str, str] = {}
        for name in names:
            if loose(name) in seen:
                problem = f"{name!r} repeats {seen[loose(name)]!r}. Remove or rename one of them."
                self.refuse((*place, name), problem)
            seen[loose(name)] = name

    def settings(self, spec: Any, place: Route, known: tuple[str, ...]) -> dict[str, Any]:
        if not isinstance(spec, Mapping):
            self.refuse(place, f"expected settings such as `{known[-1]}: ...`, but found {spec!r}.")
        return {self.one_of(n, known, (*place, str(n)), "setting"): v for n, v in spec.items()}

    def words(self, spec: Any, place: Route) -> tuple[str, ...]:
        items = spec if isinstance(spec, list | tuple) else [spec] if spec else []
        for item in items:
            if not isinstance(item, str) or not item.strip():
                self.refuse(place, f"expected a word, but found {item!r}. Put words in quotes.")
        return tuple(item.strip() for item in items)

    def one_of(self, name: Any, known: Any, place: Route, what: str) -> Any:
        found = find_name(str(name), known)
        if found is None:
            self.refuse(place, f"{name!r} is not a {what}. {choices(str(name), known)}")
        return found

    def flag(self, spec: Any, place: Route) -> bool:
        word = self.one_of(spec, ("true", "false", "yes", "no"), place, "truth value")
        return word in ("true", "yes")

    def refuse(self, place: Route, problem: str) -> NoReturn:
        outwards = (place[:depth] for depth in range(len(place), -1, -1))
        line = next((f"line {self.lines[p]}" for p in outwards if p in self.lines), "")
        where = ", ".join(filter(None, (self.source, line, ".".join(place))))
        raise WrapupError(f"{where}: {problem}")
