"""From the rows of tables to documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.joining import Texts, unformatted
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.cells import split_cell
from spacy_wrapup.formats.tables.columns import Table
from spacy_wrapup.formats.tables.rows import RowRecord, link_records, read_record, stored_json
from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.formats.validation import Line
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import loose, some
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.schema import Schema

_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x", "ok", "done", "\u2713"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0"), False)
_LONGEST_ID = 500


@dataclass
class _Gathered:
    """What the rows say of one document."""

    place: str
    data: dict[str, Any]
    records: list[RowRecord] = field(default_factory=list)
    has_row: bool = False
    # What its `_reviewed` cells say; None for an empty one.
    answers: set[bool | None] = field(default_factory=set)


def table_lines(
    tables: list[Table], schema: Schema | None, texts: Texts | None, options: Options
) -> Iterator[Line]:
    """Documents, in the order of their first rows. With no schema, other columns become `meta`."""
    reader = _Reader(schema, texts, options)
    for table in tables:
        reader.gather_texts(table)
    if tables and not (schema or texts or any(sheets.TEXT in table.ours for table in tables)):
        raise WrapupError(
            f"{tables[0].place}: no column holds the texts. Name it with --text-column, or if "
            f"these are keys, give their schema. The header is: {some(tables[0].header, 12)}."
        )
    inline = Texts(reader.own.values(), "the table")
    for table in tables:
        for row in table.rows:
            reader.gather(table, row, inline)
    for gathered in reader.documents.values():
        yield reader.line(gathered)


class _Reader:
    def __init__(self, schema: Schema | None, texts: Texts | None, options: Options) -> None:
        self.schema = schema
        self.texts = texts
        self.options = options
        # The texts that the tables themselves hold, and ids for those that have none.
        self.own: dict[str, Document] = {}
        self.numbers: dict[str, str] = {}
        self.documents: dict[str, _Gathered] = {}

    def gather_texts(self, table: Table) -> None:
        for row in table.rows:
            if text := table.cell(row, sheets.TEXT):
                id = self.id_of(table, row)
                if self.own.setdefault(id, Document(id, text)).text != text:
                    raise WrapupError(
                        f"{table.where(row)}: an earlier row has another text for document "
                        f"{id!r}. Give each text its own id, or if this column is not the "
                        "document's text, leave it out with --ignore-column."
                    )

    def id_of(self, table: Table, row: Row) -> str:
        if sheets.DOCUMENT not in table.ours:
            # Rows of keys with one text are one document; rows of texts are one each.
            text = table.cell(row, sheets.TEXT)
            if not self.schema:
                return str(row.number)
            if text:
                return self.numbers.setdefault(text, str(len(self.numbers) + 1))
        id = table.cell(row, sheets.DOCUMENT).strip()
        if sheets.ABOUT not in table.ours and not self.texts:
            id = unformatted(id) if any(map(str.isalnum, id)) else ""
        if not id:
            raise WrapupError(
                f"{table.where(row)}: the row names no document. Fill that in on every row "
                "(merged cells fill only their first), or remove the row."
            )
        if len(id) > _LONGEST_ID and sheets.TEXT not in table.ours and not self.texts:
            name = table.header[table.ours[sheets.DOCUMENT]]
            problem = f"the column {name!r} was taken for ids, but seems to hold texts"
            raise WrapupError(f"{table.where(row)}: {problem}. Name it with --text-column.")
        return id

    def cited(self, table: Table, row: Row, inline: Texts) -> list[Document]:
        """The documents that the row is about."""
        place, whole = table.where(row), self.id_of(table, row)

        def find(id: str) -> Document | None:
            return inline.find(id, place) or (self.texts.find(id, place) if self.texts else None)

        exact = self.own.get(whole) or (self.texts.documents.get(whole) if self.texts else None)
        if exact:
            return [exact]
        # In our own tables, a row that lists a document has its exact id, whatever that holds.
        if sheets.ABOUT in table.ours and not self.texts and table.cell(row, sheets.REVIEWED):
            self.own[whole] = Document(whole)
            return [self.own[whole]]
        ids = [id for spellings in split_cell(whole, many=True) for id in spellings] or [whole]
        if len(ids) == 1 and all(find(id.strip()) for id in whole.split(",")):
            ids = [id.strip() for id in whole.split(",")]
        cited = (find(id) or self.unknown(id, place) for id in ids)
        return list({document.id: document for document in cited}.values())

    def unknown(self, id: str, place: str) -> Document:
        return self.texts.require(id, place) if self.texts else Document(id)

    def gather(self, table: Table, row: Row, inline: Texts) -> None:
        place = table.where(row)
        cited = self.cited(table, row, inline)
        record = read_record(table, row, self.schema) if self.schema else None
        shares = [record] * len(cited)
        if record and self.schema and len(cited) > 1:
            shares = list(_share_out(record, cited, self.schema, self.options))
        for document, share in zip(cited, shares, strict=True):
            if document.id not in self.documents:
                data = {"id": document.id, "text": document.text}
                self.documents[document.id] = _Gathered(place, data)
            gathered = self.documents[document.id]
            gathered.data = stored_json(table, row, sheets.ABOUT) | gathered.data
            gathered.has_row |= bool(table.slots)
            if share:
                gathered.records.append(share)
            date = table.cell(row, sheets.DATE).strip()
            if date and gathered.data.setdefault("date", date) != date:
                raise WrapupError(
                    f"{place}: an earlier row has another date for document {document.id!r}. "
                    "If this column is not the document's date, use --ignore-column."
                )
            if sheets.REVIEWED in table.ours:
                gathered.answers.add(_answer(table.cell(row, sheets.REVIEWED), place))
            if not table.slots and table.others and sheets.ABOUT not in table.ours:
                meta = {table.header[i]: row.cells[i] for i in table.others if row.cells[i]}
                gathered.data.setdefault("meta", meta or None)

    def line(self, gathered: _Gathered) -> Line:
        data, answers = gathered.data, gathered.answers
        if answers >= {True, False}:
            self.options.notify(
                f"{gathered.place}: document {data['id']!r} is marked as reviewed on only some of "
                "its rows, so it counts as not reviewed."
            )
        reviewed = True in answers and False not in answers if answers else True
        # `_about` holds `"records": null` for a document that came to us with none.
        unread = "records" in data and not reviewed and not gathered.records
        looked_at = gathered.has_row or answers or self.options.no_row == "nothing"
        if self.schema and looked_at and not unread:
            gathered.records.sort(key=lambda record: record.position)
            link_records(gathered.records, self.schema)
            data |= {"records": [r.to_dict() for r in gathered.records], "reviewed": reviewed}
        else:
            data.pop("records", None)
        return Line(data, gathered.place, [record.place for record in gathered.records])


def _answer(cell: str, place: str) -> bool | None:
    word = loose(cell).removesuffix(".")
    if word and word not in _ANSWERS:
        raise WrapupError(f"{place}: whether a document is reviewed is yes or no, not {cell!r}.")
    return _ANSWERS.get(word)


def _share_out(
    record: RowRecord, cited: list[Document], schema: Schema, options: Options
) -> Iterator[RowRecord]:
    """The record once for each text that its row cites, with just the words that the text states.

    A value that none states stays with the first text, where `wrapup check` will report it.
    """
    shares = [replace(record, slots={}, rest=dict(record.rest), texts=len(cited)) for _ in cited]
    locators = [Locator(document.text, document.date) for document in cited]
    for name, values in record.slots.items():
        slot = schema.slot(record.type, name)
        for value in values:
            stating = [
                share
                for share, locator in zip(shares, locators, strict=True)
                if not (slot.is_open and locator.text)
                or slot.places(locator, Value.from_dict(value))
            ]
            for share in stating or shares[:1]:
                share.slots.setdefault(name, []).append(value)
    words = {name for name in record.slots if schema.slot(record.type, name).is_open}
    for share, document in zip(shares, cited, strict=True):
        if words and words.isdisjoint(share.slots):
            share.rest["optional"] = True
            options.notify(
                f"{record.place}: {document.id} states none of the row's words, so the record is "
                "optional there."
            )
        yield share
