"""brat standoff: a folder in which `NAME.ann` annotates `NAME.txt`.

An entity or an event is a record of its type, with its words in the key slot. Event arguments and
relations are pointers, and attributes are values.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode, files_in, read_folder
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

# The slot of a record's words, where no schema names a key.
WORDS_SLOT = "text"

_LINES = {
    "T": re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,12})\s+(?:\d+;\s*\d+\s+)*(\d{1,12})(?:\s+(.*))?"),
    "E": re.compile(r"(E\S*)\s+(\S+):(\S+)((?:\s+\S+:\S+)*)"),
    "R": re.compile(r"R\S*\s+(\S+)\s+\S+:(\S+)\s+\S+:(\S+)"),
    "*": re.compile(r"\*\s+(\S+)\s+(\S+)((?:\s+\S+)+)"),
    "A": re.compile(r"A\S*\s+(\S+)\s+(\S+)(?:\s+(\S+))?"),
    "M": re.compile(r"M\S*\s+(\S+)\s+(\S+)(?:\s+(\S+))?"),
    # Notes and links to outside databases say nothing about the records.
    "#": re.compile(r"#.*"),
    "N": re.compile(r"N\S*\s+Reference\s.*"),
}


def read_brat(
    folder: Path, schema: Schema | None = None, options: Options | None = None
) -> Iterator[Document]:
    """The documents of a folder, by name. A text with no `.ann` file has not been looked at."""
    options, files = options or Options(), files_in(folder)
    for path in files:
        if path.suffix == ".ann" and not path.with_suffix(".txt").is_file():
            raise WrapupError(f"{path}: its text is missing. Put {path.stem}.txt beside it.")
    for document in read_folder(folder, [path for path in files if path.suffix == ".txt"], options):
        if (path := folder / f"{document.id}.ann").is_file():
            lines = decode(path.read_bytes(), path, options.encoding).splitlines()
            document.records = _Standoff(path, lines, document.text, schema).records
        yield document


class _Standoff:
    """The records of one `.ann` file, whose lines may come in any order."""

    def __init__(self, path: Path, lines: list[str], text: str, schema: Schema | None) -> None:
        self.path, self.text, self.schema = path, text, schema
        self.by_id: dict[str, Record] = {}
        parsed = list(self._parse(lines))
        for self.line, kind, fields in parsed:
            if kind == "T":
                self._add_entity(*fields)
        triggers = [
            self._add_event(line, *fields[:3]) for line, kind, fields in parsed if kind == "E"
        ]
        # An event stands for its trigger, also where a line refers to the trigger.
        for trigger, event in reversed(triggers):
            self.by_id[trigger] = event
        for self.line, kind, fields in parsed:
            self._fill_slots(kind, fields)
        self.records = [record for name, record in self.by_id.items() if record.id == name]

    def _parse(self, lines: list[str]) -> Iterator[tuple[int, str, tuple[str, ...]]]:
        for self.line, line in enumerate(lines, 1):
            if not (line := line.strip()):
                continue
            match = _LINES[line[0]].fullmatch(line) if line[0] in _LINES else None
            if match is None:
                raise self._error(
                    f"{line[:60]!r} is not brat standoff. "
                    "A line looks like 'T1<tab>Company 0 6<tab>Norvik'."
                )
            yield self.line, line[0], match.groups("")

    def _add_entity(self, name: str, kind: str, first: str, last: str, words: str) -> None:
        start, end = int(first), int(last)
        covered = self.text[start:end]
        # Words in fragments are taken with what lies between them.
        edges = words.split()[:1], words.split()[-1:]
        if not words or (covered.split()[:1], covered.split()[-1:]) == edges:
            value = Value(covered, start=start, end=end)
        else:
            # The text was saved again, perhaps with other line ends: the words still hold.
            value = Value(words)
        if not value.value.strip():
            raise self._error(f"{name} covers no words of the text. Correct its offsets.")
        self._add(name, kind, value)

    def _add_event(self, line: int, name: str, kind: str, trigger: str) -> tuple[str, Record]:
        self.line = line
        _, _, words = next(self._record(trigger).items())
        return trigger, self._add(name, kind, words)

    def _add(self, name: str, kind: str, words: Value) -> Record:
        if name in self.by_id:
            raise self._error(f"{name} is defined twice. Give each annotation its own id.")
        record = self.by_id[name] = Record(name, kind)
        record_type = self.schema.records.get(kind) if self.schema else None
        self._put(record, record_type.key if record_type else WORDS_SLOT, words, many=False)
        return record

    def _fill_slots(self, kind: str, fields: tuple[str, ...]) -> None:
        if kind == "E":
            for argument in fields[3].split():
                role, target = argument.rsplit(":", 1)
                # brat numbers a repeated role: Theme, Theme2.
                self._point(fields[0], role.rstrip("0123456789") or role, target)
        elif kind in "R*":
            for target in fields[2].split():
                self._point(fields[1], fields[0], target)
        elif kind in "AM":
            self._put(self._record(fields[1]), fields[0], Value(fields[2] or "true"), many=False)

    def _point(self, source: str, slot: str, target: str) -> None:
        self._put(self._record(source), slot, Value(self._record(target).id), many=True)

    def _put(self, record: Record, name: str, value: Value, *, many: bool) -> None:
        record_type = self.schema.records.get(record.type) if self.schema else None
        if record_type and name in record_type.slots:
            many = record_type.slots[name].many
        held = record.values(name)
        if value not in held:
            record.slots[name] = [*held, value] if many or held else value

    def _record(self, name: str) -> Record:
        if name not in self.by_id:
            raise self._error(f"{name} is not an entity or event of this file. Add or correct it.")
        return self.by_id[name]

    def _error(self, message: str) -> WrapupError:
        return WrapupError(f"{self.path}, line {self.line}: {message}")
