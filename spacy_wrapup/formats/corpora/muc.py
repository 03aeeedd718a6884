"""Templates in the numbered layout of MUC-3 and MUC-4, and the message files that go with them.

    0.  MESSAGE: ID          NEWS-0001
    1.  MESSAGE: TEMPLATE    1 (OPTIONAL)
    2.  BUYER: NAME          "NORVIK CORP." / "NORVIK"
                             ? "ALDER"
    3.  BUYER: STATUS        CONFIRMED: "NORVIK"

A line is a fill, `/` parts alternatives, `?` marks an optional fill, and `-` or `*` none. What
follows a colon refers to another fill. A template is a record of the schema's first type. Fields
that belong to a type it points to make records of their own, held together by those references.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot, TextSlot

# The type of every record, where there is no schema.
TEMPLATE = "template"

_FIELD = re.compile(r"(\d{1,4})\.\s+(\S+(?: \S+)*)(?:\s+(.*))?")
# A quoted string, a colon before one, a slash that is not inside a date, or any other character.
_TOKEN = re.compile(r'"((?:\\.|[^"\\])*)"|(:(?=[\s(]*(?:"|- /$))|(?<!\d)/|/(?!\d))|(.)')
_MESSAGE_ID = re.compile(r"^([A-Za-z]\w*(?:-\w+)*-\d+)(?: +\([\w ]+\))?[ \t]*$", re.MULTILINE)
_EMPTY = ("-", "*", "")


@dataclass
class _Fill:
    value: Value
    # The folded wordings of the fill that this one refers to; None if it refers to nothing.
    about: frozenset[str] | None


@dataclass
class _Template:
    message: str
    number: str = ""
    fills: dict[str, list[_Fill]] = field(default_factory=dict)


def is_muc(path: Path) -> bool:
    """Whether the file begins as templates do."""
    with path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"")
    return re.search(rb"(?i)(?:^|[\r\n])\W{0,80}0\.\s+MESSAGE:? ID", start) is not None


def read_muc(
    path: Path,
    schema: Schema | None = None,
    options: Options | None = None,
    *,
    fields: Mapping[str, str] | None = None,
) -> Iterator[Document]:
    """The keys of each message, without its text.

    A field fills the slot whose name, or whose type and name, it spells ("BUYER: NAME" fills
    `buyer.name` or `buyer_name`), unless `fields` gives each field's "type.slot".
    """
    options = options or Options()
    templates = list(_templates(path, options))
    names = list(dict.fromkeys(name for template in templates for name in template.fills))
    slots = _slots(path, names, schema, fields)
    if fields is None and (unused := [name for name in names if name not in slots]):
        options.notify(f"{path}: the schema has no slot for these fields: {'; '.join(unused)}.")
    documents: dict[str, list[Record]] = {}
    for template in templates:
        records = documents.setdefault(template.message, [])
        if template.number not in _EMPTY:
            records += _records(template, slots, schema, len(records))
    return (Document(name, records=records) for name, records in documents.items())


def read_messages(path: Path, options: Options | None = None) -> Iterator[Document]:
    """The texts of a file in which each message begins with a line such as `NEWS-0001`."""
    before, *parts = _MESSAGE_ID.split("\n".join(_lines(path, options or Options())))
    if before.strip() or not parts:
        raise WrapupError(
            f"{path}: the name does not tell the format. Save it as .jsonl, .csv, .xlsx, .spacy "
            "or .txt; or begin each MUC message with a line of its id, such as NEWS-0001."
        )
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        yield Document(name, text.strip())


def _lines(path: Path, options: Options) -> list[str]:
    return decode(path.read_bytes(), path, options.encoding).splitlines()


def _templates(path: Path, options: Options) -> Iterator[_Template]:
    template, name = None, None
    for number, line in enumerate(_lines(path, options), 1):
        place, line = f"{path}, line {number}", line.strip().replace("\u00a0", " ")
        if not line or line.startswith(";"):
            continue
        match = _FIELD.fullmatch(line)
        words = (match[3] or "") if match else line
        if match and not words:
            raise WrapupError(
                f"{place}: put a tab or two spaces after the field's name, then a fill or -."
            )
        if match and int(match[1]) == 0:
            if template:
                yield _complete(template, place)
            template, name = _Template(words.split()[0]), None
        elif template and match and int(match[1]) == 1:
            template.number = words
        elif template and (name := match[2] if match else name):
            fills = template.fills.setdefault(name, [])
            if fill := _fill(words, place):
                fills.append(fill)
        else:
            raise WrapupError(
                f"{place}: {line[:60]!r} is in no field. A template begins with "
                "'0.  MESSAGE: ID' and '1.  MESSAGE: TEMPLATE'; a comment begins with ';'."
            )
    if template is None:
        raise WrapupError(f"{path}: there are no templates. One begins with '0.  MESSAGE: ID'.")
    yield _complete(template, f"{path}, at the end")


def _complete(template: _Template, place: str) -> _Template:
    if not template.number:
        raise WrapupError(
            f"{place}: the template before, of {template.message}, has no '1.  MESSAGE: TEMPLATE'."
            " Give it a number, or * if there is nothing to report."
        )
    return template


def _fill(words: str, place: str) -> _Fill | None:
    optional = words.startswith("?")
    if '"' not in words:
        words = words.replace("“", '"').replace("”", '"')
    # The alternatives of the fill, then those of what it refers to.
    groups: list[list[str]] = [[]]
    unquoted = ""
    for quoted, sign, character in _TOKEN.findall(words.removeprefix("?") + " /"):
        if character == '"':
            raise WrapupError(
                f'{place}: a quotation mark is not closed. Write an inner one as \\".'
            )
        unquoted += character
        if quoted:
            groups[-1].append(re.sub(r"\\(.)", r"\1", quoted))
        elif sign:
            groups[-1].append(_unbracketed(unquoted))
            unquoted = ""
            if sign == ":":
                groups.append([])
    choices, *referred = ([w for w in group if w.strip() not in _EMPTY] for group in groups)
    if not choices:
        return None
    value = Value(choices[0], tuple(choices[1:]), optional=optional)
    return _Fill(value, frozenset(map(fold, referred[0])) if referred else None)


def _unbracketed(words: str) -> str:
    """Brackets may group alternatives, `(A / B)`, or be part of one, `LIMA (CITY)`."""
    words = words.strip()
    grouped = words.startswith("(") or "(" not in words
    return words.removeprefix("(").removesuffix(")").strip() if grouped else words


def _slots(
    path: Path, names: list[str], schema: Schema | None, fields: Mapping[str, str] | None
) -> dict[str, Slot]:
    if schema is None:
        return {name: TextSlot(TEMPLATE, name, many=True) for name in names}
    if fields is not None:
        return {name: schema.slot(*label.split(".")) for name, label in fields.items()}

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    fillable = [slot for slot in schema.slots() if not slot.is_pointer]
    known = {letters(slot.name): slot for slot in reversed(fillable)}
    known |= {letters(slot.label): slot for slot in fillable}
    slots = {name: known[letters(name)] for name in names if letters(name) in known}
    if names and not slots:
        example = "_".join(re.findall(r"\w+", names[0].lower()))
        raise WrapupError(
            f"{path}: no field has a slot in the schema. Name slots after fields: {names[0]!r} "
            f"fills a slot {example}."
        )
    return slots


def _records(
    template: _Template, slots: dict[str, Slot], schema: Schema | None, before: int
) -> list[Record]:
    optional = "OPTIONAL" in template.number.upper()
    root_type = next(iter(schema.records)) if schema else TEMPLATE
    root = Record(f"r{before}", root_type, optional=optional)
    records = [root]
    fills = [(slots[n], fill) for n, held in template.fills.items() if n in slots for fill in held]
    # A fill that others may refer to comes before them.
    for slot, fill in sorted(fills, key=lambda pair: pair[1].about is not None):
        owners = [root] if slot.record == root_type else _referred_to(records, slot, fill)
        if not owners:
            owner = Record(f"r{before + len(records)}", slot.record)
            owner.optional = optional or fill.value.optional
            fill = replace(fill, value=replace(fill.value, optional=False))
            records.append(owner)
            owners = [owner]
            for pointer in schema.records[root_type].slots.values() if schema else ():
                if slot.record in pointer.to:
                    _put(root, pointer, Value(owner.id))
                    break
        # Twins take one fill each.
        _put(min(owners, key=lambda owner: len(owner.values(slot.name))), slot, fill.value)
    return records


def _referred_to(records: list[Record], slot: Slot, fill: _Fill) -> list[Record]:
    """The records of the slot's type that the fill's reference fits best."""

    def fit(record: Record) -> float:
        about = fill.about or frozenset()
        wordings = ({*map(fold, (v.value, *v.alternatives))} for _, _, v in record.items())
        return max(len(about & forms) / len(about | forms) for forms in wordings)

    fits = [(fit(record), record) for record in records if record.type == slot.record]
    best = max((score for score, _ in fits), default=0)
    return [record for score, record in fits if score == best > 0]


def _put(record: Record, slot: Slot, value: Value) -> None:
    held = record.values(slot.name)
    if value not in held:
        record.slots[slot.name] = [*held, value] if slot.many or held else value
