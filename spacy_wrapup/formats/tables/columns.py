"""Finding a sheet's header, and what each of its columns is for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.csv_files import read_csv
from spacy_wrapup.formats.tables.long_cells import join_pieces
from spacy_wrapup.formats.tables.sheets import Row, Sheet
from spacy_wrapup.model.names import loose, nearest_name, some
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.table_layout import TableLayout

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_DATES = ("date", "fecha", "datum")
_OTHER_DOCUMENTS = ("documento", "archivo", "fichier", "dokument", "datei")
# Each of our columns also goes by these names, unless a slot has taken the name.
_USUAL_NAMES = {
    sheets.TEXT: ("text", "full text", "body", "content", "texto", "texte"),
    sheets.DOCUMENT: tuple(
        f"{word}{ending}"
        for word in ("document", "doc", "article", "story", "file", *_OTHER_DOCUMENTS)
        for ending in ("", " id", "id", " name", "name")
    ),
    sheets.ID: ("id", "record id"),
    sheets.REVIEWED: ("reviewed",),
    sheets.DATE: ("document date", *_DATES),
    sheets.TYPE: ("record type",),
    **dict.fromkeys((sheets.MARKS, *sheets.OUTPUT_COLUMNS), ()),
}
_OPTION = {sheets.TEXT: "--text-column", sheets.DOCUMENT: "--id-column"}
_TEXTS_SHEETS = (sheets.DOCUMENTS_SHEET, "documents", "texts", "articles")
# No heading is longer, and a text may be far too long to compare.
_HEADING_CHARACTERS = 200


@dataclass
class Table:
    name: str
    place: str
    header: list[str]
    rows: list[Row]
    # The column that serves as each of ours, and the columns that are left.
    ours: dict[str, int]
    others: list[int]
    # For each record type that the rows may have, the columns of each slot.
    slots: dict[str, dict[str, list[int]]] = field(default_factory=dict)

    @cached_property
    def names(self) -> set[str]:
        return set(map(loose, self.header))

    @cached_property
    def slot_columns(self) -> set[int]:
        return {i for slots in self.slots.values() for found in slots.values() for i in found}

    @cached_property
    def used(self) -> set[int]:
        """The columns that are read. Where there are no slots, the others become `meta`."""
        return {*self.ours.values(), *(self.slot_columns if self.slots else self.others)}

    @cached_property
    def is_output(self) -> bool:
        """Whether we wrote the table, whatever has been deleted from it since."""
        has_column = any(name in self.header for name in sheets.OUTPUT_COLUMNS)
        return has_column or self.name == sheets.DOCUMENTS_SHEET

    def wrote(self, row: Row) -> bool:
        """Whether we wrote the row, so that it has a document's exact id."""
        ours = (sheets.REVIEWED, *sheets.OUTPUT_COLUMNS)
        return self.is_output and any(self.cell(row, column) for column in ours)

    def cell(self, row: Row, column: str) -> str:
        return row.cells[self.ours[column]] if column in self.ours else ""

    def where(self, row: Row, column: int | None = None) -> str:
        place = f"{self.place}, row {row.number}"
        return place if column is None else f"{place}, column {self.header[column]}"


def read_tables(
    paths: list[Path], schema: Schema | None, options: Options, *, drafting: bool = False
) -> list[Table]:
    """The sheets that hold documents or records. With no schema, and not `drafting`, only texts."""
    headers = _Headers(schema, options, holds_gold=drafting or schema is not None)
    tables = headers.tables(paths)
    usable = [table for table in tables if table.ours.keys() & _OPTION.keys()]
    for table in tables:
        if not table.ours.keys() & _OPTION.keys():
            problem = f"{table.place}: no column names or holds the documents"
            if not usable or headers.names_a_type(table):
                raise WrapupError(
                    f"{problem}. Say which with --id-column or --text-column. "
                    f"The header seems to be: {some(filter(None, table.header), 12):.300}."
                )
            options.notify(f"{problem}, so it was not read.")
    if not usable:
        raise WrapupError(f"{some(map(str, paths))}: there is no table to read. Add a header row.")
    for table in usable:
        if schema:
            headers.find_slots(table, schema, alone=len(usable) == 1)
        [(name, count)] = Counter(loose(table.header[i]) for i in table.used).most_common(1)
        if count > 1:
            raise WrapupError(
                f"{table.place}: {count} columns have the heading {name!r}. Rename one, or for "
                f"the values of a `many` slot, number them: '{name} 1', '{name} 2'."
            )
    return usable


def sole_table(paths: list[Path], options: Options) -> Table | None:
    """The keys' only table, whether or not its headings tell where the documents are."""
    tables = _Headers(None, options, holds_gold=True).tables(paths)
    return tables[0] if len(tables) == 1 else None


def _headings(row: Row) -> dict[int, str]:
    """What the row would name each column, were it a header."""
    names = (cell.strip()[:_HEADING_CHARACTERS].lower() for cell in row.cells)
    return {index: name for index, name in enumerate(names) if name}


def holds_only_texts(table: Table, alone: bool) -> bool:
    return not alone and loose(table.name) in _TEXTS_SHEETS


class _Headers:
    def __init__(self, schema: Schema | None, options: Options, holds_gold: bool) -> None:
        self.options = options
        self.holds_gold = holds_gold
        self.types = list(schema.records) if schema else []
        self.slot_names = {loose(slot.name) for slot in schema.slots()} if schema else set()
        if holds_gold and not schema:
            # Among keys that have no schema yet, this is more likely a slot than the text's date.
            self.slot_names.update(_DATES)
        self.language = schema.language if schema else ""
        self.ignored = {loose(name) for name in options.ignore_columns}
        chosen = {sheets.DOCUMENT: options.id_column, sheets.TEXT: options.text_column}
        self.chosen = {ours: name for ours, name in chosen.items() if name}
        usual = {name for ours, names in _USUAL_NAMES.items() for name in (ours, *names)}
        layout = schema.table if schema else TableLayout()
        self.own = {ours: loose(name) for ours, name in sheets.own_headings(layout).items()}
        self.listed = set(map(loose, layout.columns))
        self.known = {
            *self.slot_names,
            *usual,
            *self.own.values(),
            *map(loose, self.chosen.values()),
        }

    def tables(self, paths: list[Path]) -> list[Table]:
        found = [s for path in paths for s in self.sheets_of(path) if any(map(_headings, s.rows))]
        return [self.table(sheet, alone=len(found) == 1) for sheet in found]

    def sheets_of(self, path: Path) -> list[Sheet]:
        if path.suffix.lower() in (".csv", ".tsv"):
            return [read_csv(path, self.options.encoding, lambda rows: self.best_header(rows)[0])]
        from spacy_wrapup.formats.tables.xlsx_reading import read_xlsx

        return list(read_xlsx(path, self.types, self.options.notify, self.language))

    def best_header(self, rows: list[Row]) -> tuple[tuple[int, int], int]:
        """The rating and index of the first row that has the most names we know, then cells."""
        names = (set(map(loose, _headings(row).values())) for row in rows[: sheets.TITLE_ROWS])
        ratings = [(len(found & self.known), len(found)) for found in names] or [(0, 0)]
        return max(ratings), ratings.index(max(ratings))

    def table(self, sheet: Sheet, alone: bool) -> Table:
        _, top = self.best_header(sheet.rows)
        header = [name.strip() for name in sheet.rows[top].cells]
        table = Table(sheet.name, sheet.place, header, [], {}, [])
        self.find_ours(table)
        if alone or table.ours.keys() & _OPTION.keys():
            above = [str(r.number) for r in sheet.rows[:top] if sum(map(bool, r.cells)) > 1]
            if above:
                self.options.notify(
                    f"{sheet.place}: rows above the header: {some(above)}. Skipped."
                )
            table.rows = list(self.body(table, sheet.rows, top))
            join_pieces(header, table.rows)
        return table

    def body(self, table: Table, rows: list[Row], top: int) -> Iterator[Row]:
        """The rows under the header, less the title and header that each printed page repeats."""
        repeated = [_headings(row) for row in rows[: top + 1]]
        names = set(repeated[-1].values())
        for row in rows[top + 1 :]:
            row.cells += [""] * (len(table.header) - len(row.cells))
            found = _headings(row)
            if found in repeated or not (found or row.faults):
                continue
            is_header = len(names.intersection(found.values())) > max(1, len(found) / 2)
            if is_header and not table.wrote(row):
                raise WrapupError(
                    f"{table.where(row)}: this seems to be the header of a second table, with "
                    "other columns. Move that table to a sheet or file of its own."
                )
            yield row

    def find_ours(self, table: Table) -> None:
        names = {index: loose(name) for index, name in enumerate(table.header)}
        names = {i: name for i, name in names.items() if name and name not in self.ignored}

        def take(ours: str, wanted: set[str]) -> None:
            found = [index for index, name in names.items() if name in wanted]
            if ours in table.ours or not found:
                return
            if len(found) > 1:
                columns = " and ".join(repr(table.header[index]) for index in found)
                raise WrapupError(
                    f"{table.place}: the columns {columns} could each be the {ours[1:]} column. "
                    f"Rename one, or use {_OPTION.get(ours, '--ignore-column')}."
                )
            table.ours[ours] = found[0]
            del names[found[0]]

        for ours in _USUAL_NAMES:
            take(ours, {ours})
        for ours, name in (*self.chosen.items(), *self.own.items()):
            take(ours, {loose(name)})
        if not self.holds_gold:
            take(sheets.DOCUMENT, {"id"})
        for ours, usual in _USUAL_NAMES.items():
            take(ours, set(usual) - self.slot_names)
            if ours == sheets.DOCUMENT:
                take(ours, {"id"} - self.slot_names)
            if ours in self.chosen and ours in table.ours:
                used = table.header[table.ours[ours]]
                if loose(used) not in (ours, self.own.get(ours), loose(self.chosen[ours])):
                    message = f"no column is called {self.chosen[ours]!r}, so {used!r} was used"
                    self.options.notify(f"{table.place}: {message}.")
        table.others = [index for index, name in names.items() if not name.startswith("_")]

    def names_a_type(self, table: Table) -> list[str]:
        title = loose(table.name)
        singular = (title.removesuffix("s"), title.removesuffix("es"), re.sub("ies$", "y", title))
        named = [name for name in self.types if loose(sheets.sheet_name(name)) == title]
        return named or [name for name in self.types if loose(name) in singular]

    def find_slots(self, table: Table, schema: Schema, alone: bool) -> None:
        columns = {name: self.columns_by_slot(table, schema, name) for name in self.types}
        types = self.types if sheets.TYPE in table.ours else self.names_a_type(table)
        if len(types) != 1 and sheets.TYPE not in table.ours:
            if holds_only_texts(table, alone):
                for index in table.others:
                    if loose(table.header[index]) in _DATES:
                        table.ours.setdefault(sheets.DATE, index)
                return
            most = max(map(len, columns.values()))
            types = [name for name in self.types if most and len(columns[name]) == most]
            if len(types) > 1 or not (types or sheets.TEXT in table.ours or not alone):
                raise WrapupError(
                    f"{table.place}: the columns do not tell which record type the rows have. "
                    f"Name the sheet or file after one of {some(types or self.types)}, and the "
                    "columns after its slots."
                )
            if types and not alone:
                self.options.notify(f"{table.place}: the rows were read as {types[0]} records.")
        table.slots = {name: columns[name] for name in types}
        self.report_unused(table, schema)

    def columns_by_slot(
        self, table: Table, schema: Schema, record_type: str
    ) -> dict[str, list[int]]:
        slots = {loose(name): slot for name, slot in schema.records[record_type].slots.items()}
        columns = defaultdict(list)
        for index in table.others:
            name = loose(table.header[index])
            numbered = slots.get(name.rstrip("0123456789").rstrip())
            if slot := slots.get(name) or (numbered if numbered and numbered.many else None):
                columns[slot.name].append(index)
        return dict(columns)

    def report_unused(self, table: Table, schema: Schema) -> None:
        unused = [table.header[index] for index in table.others if index not in table.slot_columns]
        missing = [
            name
            for record_type, found in table.slots.items()
            for name in schema.records[record_type].slots
            if name not in found
        ]
        for name in unused:
            if slot := nearest_name(name, missing):
                raise WrapupError(
                    f"{table.place}: the column {name!r} is not a slot, and the slot {slot!r} has "
                    "no column. Rename the column, or leave it out with --ignore-column."
                )
        if unused := [name for name in unused if loose(name) not in self.listed]:
            self.options.notify(
                f"{table.place}: these columns are not slots, and were not read: {some(unused)}. "
                "--ignore-column says that this is meant."
            )
        if missing:
            self.options.notify(f"{table.place}: these slots have no column: {some(missing)}.")
