"""Whatever is deleted from our tables, a draft becomes gold only where a cell says yes."""

import csv
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

FIRM, PLACE = {"slots": {"name": "text"}}, {"slots": {"town": "text"}}
SCHEMA = Schema.from_dict({"records": {"firm": FIRM, "place": PLACE}})
FLAT = Schema.from_dict({"records": {"firm": FIRM}})
NORVIK = Record("r1", "firm", {"name": Value("Norvik", (), 0, 6, 0.9)}, 0.9)
GOLD = Document("gold", "Norvik grew.", [NORVIK])
DRAFTS = [
    Document("draft", "Norvik shrank.", [NORVIK], reviewed=False),
    Document("empty", "Rain.", [], reviewed=False),
]


def edited(folder, edit, schema=SCHEMA, documents=(GOLD, *DRAFTS)):
    write_documents(folder / "out.xlsx", documents, schema, overwrite=True)
    book = openpyxl.load_workbook(folder / "out.xlsx")
    edit(book)
    book.save(folder / "out.xlsx")
    return folder / "out.xlsx"


def gold(path, schema=SCHEMA, **options):
    return [d for d in read_documents(path, schema, notify=print, **options) if d.is_gold]


def delete_drafts(book):
    book["_documents"].delete_rows(2, 2)


def test_deleted_rows_leave_the_reviewed_documents(tmp_path):
    assert gold(edited(tmp_path, delete_drafts)) == [GOLD]


def test_a_deleted_draft_needs_no_text(tmp_path):
    (tmp_path / "texts.csv").write_text("id,text\nother,Sun.\n")
    assert gold(edited(tmp_path, delete_drafts), texts=tmp_path / "texts.csv") == [GOLD]


def test_a_deleted_draft_does_not_join_a_document_with_a_like_id(tmp_path):
    documents = [Document("007", "Norvik.", [NORVIK], reviewed=False), Document("7", "Rain.", [])]
    path = edited(tmp_path, lambda book: book["_documents"].delete_rows(2), documents=documents)
    with pytest.raises(WrapupError, match="no document '007' is listed, but '7' is"):
        gold(path)


def test_without_the_sheet_or_the_column_nothing_is_gold(tmp_path):
    assert gold(edited(tmp_path, lambda book: book.remove(book["_documents"]))) == []
    assert gold(edited(tmp_path, lambda book: book["_documents"].delete_cols(2))) == []
    assert gold(edited(tmp_path, lambda book: book.active.delete_cols(3), FLAT), FLAT) == []


@pytest.mark.parametrize("name", ["_documents", "firm"])
def test_our_sheets_count_though_hidden(tmp_path, name):
    def hide(book):
        book[name].sheet_state = "hidden"

    assert gold(edited(tmp_path, hide)) == [GOLD]


def test_sheets_saved_one_by_one(tmp_path):
    (tmp_path / "sheets").mkdir()
    for sheet in openpyxl.load_workbook(edited(tmp_path, delete_drafts)):
        with (tmp_path / "sheets" / f"out - {sheet.title}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(sheet.values)
    assert gold(tmp_path / "sheets") == [GOLD]
    assert gold(tmp_path / "sheets" / "out - firm.csv") == []
    with pytest.raises(WrapupError, match="the sheet of firm, place records is missing"):
        gold(tmp_path / "sheets" / "out - _documents.csv")


DELETIONS = st.tuples(
    st.integers(0, 2), st.sampled_from(["row", "column", "cell"]), *[st.integers(1, 6)] * 2
)


@settings(max_examples=60)
@given(st.sampled_from([SCHEMA, FLAT]), st.lists(DELETIONS, min_size=1, max_size=4))
def test_no_deletion_makes_gold(tmp_path_factory, schema, deletions):
    def delete(book):
        for index, what, row, column in deletions:
            sheet = book.worksheets[index % len(book.worksheets)]
            if what == "cell":
                sheet.cell(row, column).value = None
            else:
                sheet.delete_rows(row) if what == "row" else sheet.delete_cols(column)

    try:
        found = gold(edited(tmp_path_factory.getbasetemp(), delete, schema, DRAFTS), schema)
    except WrapupError:
        return
    assert found == []


def test_a_workbook_of_the_first_release_opens_whole():
    """Its text is long enough to be cut, and one cut falls inside the escape of a line's end."""
    long = Document("long", "Norvik" + "." * 15_991 + "\r\nThe end.", [NORVIK], reviewed=False)
    found = read_documents(Path(__file__).parent / "data" / "release-0.1.xlsx", SCHEMA)
    assert list(found) == [long, GOLD]
