"""From the rows of tables to documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.joining import Texts, listed_ids, unformatted
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.body import data_rows
from spacy_wrapup.formats.tables.columns import Table
from spacy_wrapup.formats.tables.rows import RowRecord, link_records, read_record, stored_json
from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.formats.validation import RawDocument
from spacy_wrapup.lang import notation
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.schema import Schema

# Longer than any path of a file.
_LONGEST_ID = 500


@dataclass
class _Gathered:
    """What the rows say of one document."""

    place: str
    data: dict[str, Any]
    records: list[RowRecord] = field(default_factory=list)
    has_row: bool = False
    # What its `_reviewed` cells say; None where one is empty or has been deleted.
    answers: set[bool | None] = field(default_factory=set)


def table_documents(
    tables: list[Table], schema: Schema | None, texts: Texts | None, options: Options
) -> Iterator[RawDocument]:
    """Documents, in the order of their first rows. With no schema, other columns become `meta`."""
    if not (schema or texts or any(sheets.TEXT in table.ours for table in tables)):
        raise WrapupError(
            f"{tables[0].place}: no column holds the texts. Name it with --text-column, or if "
            f"these are keys, give their schema. The header is: {some(tables[0].header, 12)}."
        )
    reader = _Reader(tables, schema, texts, options)
    for table, row in reader.rows:
        reader.gather(table, row)
    # Drafts whose documents were deleted from the list have no text left to ask for.
    textless = []
    for id, gathered in reader.documents.items():
        is_bare_draft = not (gathered.data["text"] or any(gathered.answers))
        if texts and is_bare_draft and id not in texts.documents:
            textless.append(id)
        else:
            yield reader.document(gathered)
    if textless:
        options.notify(f"{tables[0].place}: skipped as not reviewed: {some(textless)}.")


def _has_review_sheet(tables: list[Table], schema: Schema | None) -> bool:
    """Whether one sheet says which documents are reviewed, for the records in the others."""
    lists = [t for t in tables if not t.slots and (t.is_output or sheets.REVIEWED in t.ours)]
    types = schema.records if schema and any(t.is_output and t.rows for t in lists) else ()
    if missing := [name for name in types if not any(name in table.slots for table in tables)]:
        raise WrapupError(
            f"{lists[0].place}: the sheet of {some(missing)} records is missing, so the documents "
            "would seem to have none. Put it back, with only its header if that is so. Sheets "
            "that were saved as CSV files go in one folder: give the folder."
        )
    return bool(lists)


class _Reader:
    def __init__(
        self, tables: list[Table], schema: Schema | None, texts: Texts | None, options: Options
    ) -> None:
        self.schema = schema
        self.texts = texts
        self.options = options
        self.suffix = schema.table.suffix if schema else ""
        self.has_review_sheet = _has_review_sheet(tables, schema)
        # Ids for the texts that have none.
        self.numbers: dict[str, str] = {}
        self.documents: dict[str, _Gathered] = {}
        self.rows = [(table, row) for table in tables for row in data_rows(table, texts, options)]
        self.own = Texts(self.own_documents(), "the table")

    def own_documents(self) -> Iterable[Document]:
        """Those whose texts the tables hold, or that our output lists without their texts."""
        found: dict[str, Document] = {}
        for table, row in self.rows:
            text = table.cell(row, sheets.TEXT)
            if text or (not self.texts and table.is_output and table.cell(row, sheets.REVIEWED)):
                id = self.id_of(table, row)
                document = found.setdefault(id, Document(id))
                document.text = document.text or text
                if text and text != document.text:
                    raise WrapupError(
                        f"{table.where(row)}: an earlier row has another text for document "
                        f"{id!r}. Give each text its own id, or if this column is not the "
                        "document's text, leave it out with --ignore-column."
                    )
        return found.values()

    def id_of(self, table: Table, row: Row) -> str:
        if sheets.DOCUMENT not in table.ours:
            # Rows of keys with one text are one document; rows of texts are one each.
            text = table.cell(row, sheets.TEXT)
            if not self.schema:
                return str(row.number)
            if text:
                return self.numbers.setdefault(text, str(len(self.numbers) + 1))
        id = table.cell(row, sheets.DOCUMENT).strip()
        if not (self.texts and id in self.texts.documents):
            id = id.removesuffix(self.suffix)
        if not (table.is_output or self.texts):
            id = unformatted(id) if any(map(str.isalnum, id)) else ""
        if not id:
            problem = "the row names no document. Fill that in, or remove the row"
            raise WrapupError(f"{table.where(row)}: {problem}.")
        has_texts = sheets.TEXT in table.ours or table.is_output or self.texts
        if len(id) > _LONGEST_ID and not has_texts:
            name = table.header[table.ours[sheets.DOCUMENT]]
            problem = f"the column {name!r} was taken for ids, but seems to hold texts"
            raise WrapupError(f"{table.where(row)}: {problem}. Name it with --text-column.")
        return id

    def cited(self, table: Table, row: Row) -> list[Document]:
        """The documents that the row is about."""
        place, whole = table.where(row), self.id_of(table, row)
        sources = [self.own, self.texts] if self.texts else [self.own]

        def exact(id: str) -> Document | None:
            return next((s.documents[id] for s in sources if id in s.documents), None)

        def find(id: str) -> Document | None:
            return exact(id) or next(filter(None, (s.find(id, place) for s in sources)), None)

        ids = [whole] if exact(whole) else listed_ids(whole, find)
        if table.wrote(row) and not all(map(exact, ids)):
            # Either its document was deleted from the list, or a spreadsheet changed the id.
            if near := self.own.find(whole, place):
                raise WrapupError(
                    f"{place}: no document {whole!r} is listed, but {near.id!r} is. If that is "
                    "meant, correct the id. If not, delete the row."
                )
            return [find(whole) or Document(whole)]
        cited = (find(id) or self.unknown(id, place) for id in ids)
        return list({document.id: document for document in cited}.values())

    def unknown(self, id: str, place: str) -> Document:
        return self.texts.require(id, place) if self.texts else Document(id)

    def gather(self, table: Table, row: Row) -> None:
        place = table.where(row)
        cited = self.cited(table, row)
        record = read_record(table, row, self.schema) if self.schema else None
        shares = [record] * len(cited)
        if record and self.schema and len(cited) > 1:
            shares = list(_share_out(record, cited, self.schema, self.options))
        for document, share in zip(cited, shares, strict=True):
            data = {"id": document.id, "text": document.text}
            gathered = self.documents.setdefault(document.id, _Gathered(place, data))
            about = stored_json(table, row, sheets.ABOUT)
            gathered.data = about | gathered.data
            # Cells are read without the suffix and the spaces around them, which an id may have.
            if str(about.get("id", "")).strip().removesuffix(self.suffix) == document.id:
                gathered.data["id"] = about["id"]
            gathered.has_row |= bool(table.slots)
            if share:
                gathered.records.append(share)
            date = table.cell(row, sheets.DATE).strip()
            if date and gathered.data.setdefault("date", date) != date:
                raise WrapupError(
                    f"{place}: an earlier row has another date for document {document.id!r}. "
                    "If this column is not the document's date, use --ignore-column."
                )
            if sheets.REVIEWED in table.ours or table.is_output or self.has_review_sheet:
                gathered.answers.add(_answer(table.cell(row, sheets.REVIEWED), place, self.schema))
            if not table.slots and table.others and not table.is_output:
                meta = {table.header[i]: row.cells[i] for i in table.others if row.cells[i]}
                gathered.data.setdefault("meta", meta or None)

    def document(self, gathered: _Gathered) -> RawDocument:
        data, answers = gathered.data, gathered.answers
        if answers >= {True, False}:
            self.options.notify(
                f"{gathered.place}: document {data['id']!r} is marked as reviewed on only some of "
                "its rows, so it counts as not reviewed."
            )
        reviewed = True in answers and False not in answers if answers else True
        # `_about` holds `"records": null` for a document that came to us with none.
        unread = "records" in data and not (reviewed or any(r.slots for r in gathered.records))
        looked_at = gathered.has_row or answers or self.options.no_row == "nothing"
        if self.schema and looked_at and not unread:
            gathered.records.sort(key=lambda record: record.position)
            link_records(gathered.records, self.schema)
            data |= {"records": [r.to_dict() for r in gathered.records], "reviewed": reviewed}
        else:
            data.pop("records", None)
        return RawDocument(data, gathered.place, [record.place for record in gathered.records])


def _answer(cell: str, place: str, schema: Schema | None) -> bool | None:
    truth = notation(schema.language if schema else None).truth
    if cell.strip() and truth(cell) is None:
        raise WrapupError(f"{place}: whether a document is reviewed is yes or no, not {cell!r}.")
    return truth(cell)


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
