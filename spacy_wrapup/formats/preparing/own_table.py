"""What a user's table shows of itself: its columns of ids and texts, and its lists."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath
from statistics import mean, median

from spacy_wrapup.formats.joining import Texts
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.preparing.drafting import draft_schema, open_schema
from spacy_wrapup.formats.reading import Reader
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.columns import Table, read_tables, sole_table
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.model.table_layout import USUAL_SEPARATOR, TableLayout

# A cell of so many words may be a text, and one of so many is too long for a value.
_SHORT_TEXT, _LONG_TEXT = 5, 20
_ID_HEADING = re.compile(r"(\b(id|ref|reference|no|number|nr|nummer|n°|nº|número|numéro)|#)\W*$")
# Enough cells to tell whether they are lists.
_SAMPLE = 50


def read_own_tables(
    keys: Path, paths: list[Path], options: Options
) -> tuple[Schema, list[Document]]:
    """Their columns as a schema of text slots, and their documents."""
    # The tables are read more than once, but the texts and each notice need only come once.
    options = replace(options, notify=cache(options.notify))
    texts = Reader(None, options).texts
    if table := sole_table(paths, options):
        options = _with_columns_found(table, texts, options)

    def read(schema: Schema) -> list[Document]:
        reader = Reader(schema, replace(options, texts=None))
        reader.texts = texts
        documents = list(reader.read(keys)) if schema.records else []
        # In a table of one type, an empty row is the document's row all the same.
        for document in documents if len(schema.records) == 1 else ():
            if document.records == []:
                document.records = [Record("r1", next(iter(schema.records)))]
        return documents + reader.without_keys(keys)

    tables = read_tables(paths, None, options, drafting=True)
    columns = open_schema(tables)
    documents = read(columns)
    columns = replace(columns, table=_layout_of(tables, documents))
    columns = _with_lists_found(columns, tables, documents)
    return columns, read(columns)


def _with_columns_found(table: Table, texts: Texts | None, options: Options) -> Options:
    """The options, naming the columns of ids and of texts that the headings do not give away."""
    columns = {table.header[i]: [row.cells[i].strip() for row in table.rows] for i in table.others}
    if table.is_output or not (columns and table.rows):
        return options
    has_id = sheets.DOCUMENT in table.ours or options.id_column
    own = [table.cell(row, sheets.TEXT) for row in table.rows]

    def are_stated(cells: list[str], texts: list[str]) -> bool:
        pairs = zip(cells, texts, strict=True)
        return mean(bool(cell) and loose(cell) in loose(text) for cell, text in pairs) > 1 / 2

    found = {}
    if not (texts or any(own) or options.text_column):
        words = {name: median(len(c.split()) for c in cells) for name, cells in columns.items()}
        longest = max(words, key=words.__getitem__)
        cells = columns.pop(longest)
        is_needed = not has_id or any(are_stated(other, cells) for other in columns.values())
        if words[longest] >= (_SHORT_TEXT if is_needed else _LONG_TEXT):
            found["text"], own = longest, cells
    for name, cells in () if has_id else columns.items():
        if texts:
            is_id = mean(bool(c and texts.find(c, table.place)) for c in cells) > 1 / 2
        else:
            pairs = set(zip(cells, own, strict=True))
            fits = all(cells) and len(pairs) == len(set(cells)) == len(set(own))
            is_id = bool(fits and _ID_HEADING.search(loose(name))) and not are_stated(cells, own)
        if is_id:
            found.setdefault("id", name)
    for role, name in found.items():
        options.notify(
            f"{table.place}: {name!r} is taken for the {role}s. --{role}-column names another."
        )
    return replace(
        options,
        id_column=options.id_column or found.get("id"),
        text_column=options.text_column or found.get("text"),
    )


def _layout_of(tables: Sequence[Table], documents: Sequence[Document]) -> TableLayout:
    """But for its separators. The names that we give our own columns go without saying."""

    def heading(ours: str) -> str:
        # Where sheets differ, one's heading for it may mean another thing in the next.
        found = {table.header[table.ours[ours]] for table in tables if ours in table.ours}
        return min(found - {ours}, default="") if len(set(map(loose, found))) == 1 else ""

    id, text, date = map(heading, (sheets.DOCUMENT, sheets.TEXT, sheets.DATE))
    cited = {table.cell(row, sheets.DOCUMENT).strip() for table in tables for row in table.rows}
    ids = {document.id for document in documents}
    suffixes = Counter(PurePath(c).suffix if c[: c.rfind(".")] in ids else "" for c in cited - ids)
    suffix = next((s for s, n in suffixes.items() if s[1:2].isalpha() and n > len(cited) / 2), "")
    is_whole = len(tables) == 1 and not tables[0].is_output
    columns = tuple(dict.fromkeys(filter(None, tables[0].header))) if is_whole else ()
    return TableLayout(columns, id, text, date, suffix)


def _with_lists_found(
    columns: Schema, tables: Sequence[Table], documents: Sequence[Document]
) -> Schema:
    """`columns` took every semicolon for a list, and no comma. This has only the real lists."""
    separators, draft = {}, draft_schema(documents[:: len(documents) // _SAMPLE + 1], columns)

    def settled(slot: Slot) -> Slot:
        own = [(t, i) for t in tables for i in t.others if loose(t.header[i]) == loose(slot.name)]
        typed = "\0".join(row.cells[i].strip() for table, i in own for row in table.rows)
        signs = Counter(re.findall("; ?|\n", typed) or re.findall(r", |,(?!\d)", typed))
        separator = max(signs, key=signs.__getitem__, default="")
        cells = [
            (document, [value.cell for value in record.values(slot.name)])
            for document in documents
            for record in document.records or ()
            if record.type == slot.record and slot.name in record.slots
        ]
        guess = draft.slot(slot.record, slot.name)
        if "," in separator and not guess.has_normal_form:
            cells = [(document, re.split(r"\s*,\s*", parts[0])) for document, parts in cells]
        many = _are_lists(cells, separator, guess)
        if many and separator != USUAL_SEPARATOR:
            separators[slot.name] = separator
        return replace(slot, many=many)

    schema = columns.changed(settled)
    return replace(schema, table=replace(schema.table, separators=separators))


def _are_lists(cells: list[tuple[Document, list[str]]], separator: str, slot: Slot) -> bool:
    """Whether most of the parts of cells are values in their own right.

    Such a part is in other cells too, or its text states it but does not state the whole cell.
    """
    uses = Counter(part for cell in {frozenset(map(loose, p)) for _, p in cells} for part in cell)
    sizes = {len(parts) for _, parts in cells}
    # Commas also part a town from its country, and a surname from a given name. Lists vary more.
    is_comma = "," in separator
    trusts_texts = len(sizes) > 2 or not is_comma
    compound = [(document, parts) for document, parts in cells if len(parts) > 1]
    if not compound or (is_comma and len(sizes) < 2):
        return False
    if slot.is_pointer:
        return not is_comma
    free: dict[str, bool] = {}
    for document, parts in compound[:: len(compound) // _SAMPLE + 1]:
        text = Locator(document.text, document.date)
        may_be_apart = trusts_texts and not text.wordings([separator.join(parts)])
        for part in parts:
            stated = text.wordings([part]) or slot.teaching_places(text, Value(part))
            is_apart = bool(stated) if document.text else not (is_comma or slot.is_closed)
            free[loose(part)] = uses[loose(part)] > 1 or (may_be_apart and is_apart)
    share = mean(free.values())
    # In a tie, a semicolon between words of the text means what it usually does.
    return share > 1 / 2 or (share == 1 / 2 and slot.is_open and not is_comma)
