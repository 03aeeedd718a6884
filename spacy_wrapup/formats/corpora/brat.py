"""brat standoff: a folder in which `NAME.ann` annotates `NAME.txt`.

An entity or an event is a record of its type, with its words in the key slot. Event arguments and
relations are pointers, and attributes are values.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.corpora.brat_labels import BratLabels
from spacy_wrapup.formats.documents.files import read_folder
from spacy_wrapup.formats.documents.texts import decode, files_in
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

# Only a line feed ends a line, or a carriage return before an id: the words of a span may hold
# any other character.
_LINE_END = re.compile(r"\n|\r(?=(?:[TERAMN#]\d+|\*)\t)")
_ARGUMENT, _TAIL = r"\s+(\S+):(\S+)", r"(?: *\t.*)?"
# By the first character of the id.
_LINES = {
    "T": r"(\S+)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:;\s*\d{1,12}\s+\d{1,12})*)(?:\s+(.*))?",
    "E": r"(\S+)\s+(\S+):(\S+)((?:\s+\S+:\S+)*)" + _TAIL,
    "R": r"(\S+)\s+(\S+)" + 2 * _ARGUMENT + _TAIL,
    "*": r"\*\s+(\S+)\s+(\S+(?: +\S+)+)" + _TAIL,
    **dict.fromkeys("AM", r"\S+\s+(\S+)\s+(\S+)(?: +([^\t]+))?" + _TAIL),
    # Notes and links to outside databases say nothing about the records.
    "#": r"#.*",
    "N": r"\S+\s+\S+\s+\S+\s+\S+:.*",
}


def is_brat(files: list[Path]) -> bool:
    return any(file.suffix == ".ann" for file in files)


def read_brat(
    folder: Path, schema: Schema | None = None, options: Options | None = None
) -> Iterator[Document]:
    """The documents of a folder, by name. A text with no `.ann` file has not been looked at."""
    options, files, labels = options or Options(), files_in(folder), BratLabels(schema)
    for path in files:
        if path.suffix == ".ann" and not path.with_suffix(".txt").is_file():
            raise WrapupError(f"{path}: its text is missing. Put {path.stem}.txt beside it.")
    for document in read_folder(folder, [path for path in files if path.suffix == ".txt"], options):
        with options.one_document():
            if (path := folder / f"{document.id}.ann").is_file():
                document.records = _Standoff(path, document.text, labels, options).records()
            yield document


class _Standoff:
    """One `.ann` file, whose lines may come in any order."""

    def __init__(self, path: Path, text: str, labels: BratLabels, options: Options) -> None:
        self.path, self.text, self.labels, self.notify = path, text, labels, options.notify
        self.by_id: dict[str, Record] = {}
        self.lines: list[tuple[int, str, tuple[str, ...]]] = []
        lines = _LINE_END.split(decode(path.read_bytes(), path, options.encoding))
        for number, line in enumerate(map(str.strip, lines), 1):
            if line[:1] in _LINES and (match := re.fullmatch(_LINES[line[0]], line)):
                self.lines.append((number, line[0], match.groups("")))
            elif line:
                example = "A line looks like 'T1<tab>Company 0 6<tab>Norvik'."
                raise self._error(number, f"{line[:60]!r} is not brat standoff. {example}")

    def records(self) -> list[Record]:
        for line, (id, label, offsets, words) in self._of_kind("T"):
            self._add(line, id, label, self._words(line, id, offsets, words))
        events: dict[str, Record] = {}
        for line, (id, label, trigger, _) in self._of_kind("E"):
            _, _, value = next(self._record(line, trigger).items())
            events.setdefault(trigger, self._add(line, id, label, value))
        # An event stands for its trigger, also where a line refers to the trigger.
        self.by_id |= events
        for line, kind, fields in self.lines:
            if kind == "E":
                self._add_arguments(line, fields[0], fields[3])
            elif kind == "R":
                self._add_relation(line, *fields[1:])
            elif kind in "AM":
                self._add_attribute(line, *fields)
        self._add_equivalences()
        return [record for id, record in self.by_id.items() if record.id == id]

    def _of_kind(self, wanted: str) -> list[tuple[int, tuple[str, ...]]]:
        return [(line, fields) for line, kind, fields in self.lines if kind == wanted]

    def _words(self, line: int, id: str, offsets: str, words: str) -> Value:
        """Words in fragments are taken with what lies between them."""
        edges = [int(offset) for offset in re.findall(r"\d+", offsets)]
        fragments = (self.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        found, given = " ".join(fragments).split(), words.split()
        if not given or (found[:1], found[-1:]) == (given[:1], given[-1:]):
            value = Value(self.text[min(edges) : max(edges)], start=min(edges), end=max(edges))
        else:
            # The text was saved again, perhaps with other line ends: the words still hold.
            value = Value(words)
        if not value.value.strip():
            raise self._error(line, f"{id} covers no words of the text. Correct its offsets.")
        return value

    def _add(self, line: int, id: str, label: str, words: Value) -> Record:
        if id in self.by_id:
            raise self._error(line, f"{id} is defined twice. Give each annotation its own id.")
        record = self.by_id[id] = Record(id, self.labels.record_type(label))
        self._put(record, self.labels.words_slot(record.type), words, many=False)
        return record

    def _add_arguments(self, line: int, id: str, arguments: str) -> None:
        event, pairs = self.by_id[id], re.findall(_ARGUMENT, arguments)
        roles = {role for role, _ in pairs}
        for role, target in pairs:
            slot = self.labels.role_slot(event.type, role, roles)
            self._put(event, slot, Value(self._record(line, target).id), many=True)

    def _add_relation(self, line: int, label: str, *arguments: str) -> None:
        source, target = (self._record(line, id) for id in arguments[1::2])
        if self.labels.is_reversed(label, *arguments[::2]):
            source, target = target, source
        self._put(source, self.labels.pointer_slot(source.type, label), Value(target.id), many=True)

    def _add_attribute(self, line: int, label: str, id: str, value: str) -> None:
        if id not in self.by_id and any(fields[0] == id for _, fields in self._of_kind("R")):
            self.notify(f"{self.path}, line {line}: left out, as a pointer has no attributes.")
            return
        record = self._record(line, id)
        slot = self.labels.attribute_slot(record.type, label)
        self._put(record, slot, Value(value.strip() or "true"), many=False)

    def _add_equivalences(self) -> None:
        """These are symmetric and transitive, so each member of a set points to all the others."""
        sets: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        written = set()
        for line, (label, members) in self._of_kind("*"):
            ids = [self._record(line, id).id for id in members.split()]
            written |= {(label, ids[0], id) for id in ids}
            whole = {other: None for id in ids for other in [*sets[label, id], id]}
            sets |= {(label, id): whole for id in whole}
        for (label, id), whole in sets.items():
            source = self.by_id[id]
            slot = self.labels.pointer_slot(source.type, label)
            for target in (self.by_id[other] for other in whole if other != id):
                # What is only implied need not have a place in the schema.
                if (label, id, target.id) in written or self.labels.fits(source, slot, target):
                    self._put(source, slot, Value(target.id), many=True)

    def _put(self, record: Record, name: str, value: Value, *, many: bool) -> None:
        slot, held = self.labels.in_schema(record.type, name), record.values(name)
        if value not in held:
            record.slots[name] = [*held, value] if held or (slot.many if slot else many) else value

    def _record(self, line: int, id: str) -> Record:
        if id not in self.by_id:
            problem = f"{id} is not an entity or event of this file. Add or correct it."
            raise self._error(line, problem)
        return self.by_id[id]

    def _error(self, line: int, message: str) -> WrapupError:
        return WrapupError(f"{self.path}, line {line}: {message}")
