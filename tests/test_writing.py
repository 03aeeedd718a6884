"""Output: correcting it in a spreadsheet, and never losing what was there."""

import csv
import errno
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.frames import to_frames
from spacy_wrapup.formats.reading import read_documents, read_keys
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

SLOTS = {"buyer": "text", "targets": {"many": True}, "price": "number"}
SCHEMA = Schema.from_dict({"records": {"deal": {"slots": SLOTS}}})
TEXT = "Norvik bought Altek\nCorp and Brill for $2 million."
BUYER = Value("Norvik", (), 0, 6, 0.9)
TARGETS = [Value("Altek\nCorp", (), 14, 24, 0.8), Value("Brill", (), 29, 34, 0.7)]
PRICE = Value("$2 million", (), 39, 49, 0.9, normal="2000000 USD")
OUTPUT = [
    Document("sure", TEXT, [Record("r1", "deal", {"buyer": BUYER}, 0.9)], reviewed=False),
    Document(
        "unsure",
        TEXT,
        [Record("r1", "deal", {"buyer": BUYER, "targets": TARGETS, "price": PRICE}, 0.9)],
        reviewed=False,
    ),
]


def corrected(path, *changes):
    """Write a workbook, change (row, column, value) in it, and read it again."""
    write_documents(path, OUTPUT, SCHEMA)
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    for row, column, value in changes:
        book.active.cell(row, header.index(column) + 1).value = value
    book.save(path)
    return {document.id: document for document in read_documents(path, SCHEMA, notify=print)}


def test_least_certain_documents_come_first(tmp_path):
    write_documents(tmp_path / "out.xlsx", OUTPUT, SCHEMA)
    rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [row[:7] for row in rows] == [
        ("_document", "_reviewed", "_certainty", "_id", "buyer", "targets", "price"),
        ("unsure", "no", 0.7, "r1", "Norvik", "Altek Corp; Brill", "$2 million"),
        ("sure", "no", 0.9, "r1", "Norvik", None, None),
    ]


def test_a_corrected_value_loses_its_offsets_and_the_others_keep_theirs(tmp_path):
    changes = [(2, "targets", "Brill; Altek"), (2, "price", "$3"), (2, "_reviewed", "Yes")]
    slots = corrected(tmp_path / "out.xlsx", *changes)["unsure"].records[0].slots
    assert slots == {"buyer": BUYER, "targets": [TARGETS[1], Value("Altek")], "price": Value("$3")}
    [gold] = read_keys([tmp_path / "out.xlsx"], SCHEMA, notify=print)
    assert [document.id for document in gold] == ["unsure"]


def test_offsets_go_when_the_text_changes(tmp_path):
    documents = corrected(tmp_path / "out.xlsx", (3, "_text", "Then " + TEXT))
    assert documents["sure"].records[0].slots["buyer"].start is None


def test_rows_can_be_emptied_and_added(tmp_path):
    changes = [(3, "buyer", None), (2, "_reviewed", "x"), (4, "_document", "unsure")]
    documents = corrected(tmp_path / "out.xlsx", *changes, (4, "buyer", "Brill"))
    assert documents["sure"].records == []
    assert documents["unsure"].is_gold
    assert documents["unsure"].records[1] == Record("r2", "deal", {"buyer": Value("Brill")})


def test_a_document_that_is_marked_on_only_some_rows_is_not_gold(tmp_path):
    changes = [(4, "_document", "sure"), (4, "buyer", "Brill"), (4, "_reviewed", "yes")]
    assert not corrected(tmp_path / "out.xlsx", *changes)["sure"].is_gold


@pytest.mark.parametrize("words", ["=1+1", "+49 30", "-5", "@SUM(A1)", "'=A1"])
def test_cells_that_look_like_formulas_stay_text(tmp_path, words):
    documents = [Document(words, words, [Record("r1", "deal", {"buyer": Value(words)})])]
    for name in ("out.csv", "out.xlsx"):
        write_documents(tmp_path / name, documents, SCHEMA)
        assert list(read_documents(tmp_path / name, SCHEMA)) == documents
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["_document"] == row["buyer"] == row["_text"] == f"'{words}"
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.data_type for cell in cells if cell.value == words] == ["s", "s", "s"]


def test_sqlite_joins_pointers_and_lists(tmp_path):
    deal = {"slots": {**SLOTS, "buyer": {"to": "company"}}}
    schema = Schema.from_dict({"records": {"company": {"slots": {"name": "text"}}, "deal": deal}})
    records = [
        Record("c1", "company", {"name": BUYER}),
        Record("d1", "deal", {"buyer": Value("c1"), "targets": TARGETS, "price": PRICE}),
    ]
    write_documents(tmp_path / "out.sqlite", [Document("a", TEXT, records)], schema)
    query = """SELECT c.name, t.value, d."_normal price" FROM deal d
        JOIN company c ON (c._document, c._id) = (d._document, d.buyer)
        JOIN "deal.targets" t ON (t._document, t._id) = (d._document, d._id) WHERE position = 1"""
    with closing(sqlite3.connect(tmp_path / "out.sqlite")) as database:
        assert database.execute(query).fetchall() == [("Norvik", "Brill", "2000000 USD")]
        keys = {row[2:4] for row in database.execute("PRAGMA foreign_key_list(deal)")}
        assert ("company", "buyer") in keys


def test_frames_have_a_column_for_each_slot():
    pytest.importorskip("pandas")
    row = to_frames(OUTPUT, SCHEMA)["deal"].iloc[1]
    assert list(row[:6]) == [
        *("unsure", "r1", "Norvik", ["Altek\nCorp", "Brill"], "$2 million", "2000000 USD")
    ]


def test_our_untouched_json_lines_are_replaced(tmp_path):
    write_documents(tmp_path / "out.jsonl", OUTPUT)
    write_documents(tmp_path / "out.jsonl", OUTPUT[:1])
    assert list(read_documents(tmp_path / "out.jsonl")) == OUTPUT[:1]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("out.jsonl", b'"reviewed": false', b'"reviewed": true'),
        ("out.jsonl", b'"value": "Brill"', b'"value": "Altek"'),
        ("out.jsonl", b'"slots": {', b'"slots": {"note": "mine", '),
        ("out.jsonl", b'"confidence": 0.9', b'"confidence": 1.0'),
        ("out.csv", b"Norvik", b"Altek"),
    ],
)
def test_a_corrected_file_is_replaced_only_on_request(tmp_path, name, old, new):
    path = tmp_path / name
    write_documents(path, OUTPUT, SCHEMA)
    path.write_bytes(edited := path.read_bytes().replace(old, new))
    with pytest.raises(WrapupError, match="--overwrite"):
        write_documents(path, OUTPUT, SCHEMA)
    assert path.read_bytes() == edited
    write_documents(path, OUTPUT, SCHEMA, overwrite=True)
    assert list(read_documents(path, SCHEMA)) == OUTPUT


@pytest.mark.parametrize("emptied", [[], [replace(OUTPUT[1], records=[])]])
def test_a_deletion_is_a_correction_too(tmp_path, emptied):
    path = tmp_path / "out.jsonl"
    write_documents(path, OUTPUT[:2])
    path.write_text("".join(json.dumps(d.to_dict()) + "\n" for d in [OUTPUT[0], *emptied]))
    with pytest.raises(WrapupError, match="--overwrite"):
        write_documents(path, OUTPUT)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "sqlite", "spacy"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), WrapupError)],
)
def test_a_failed_run_leaves_the_earlier_file_and_nothing_else(tmp_path, suffix, fault, seen):
    def failing():
        yield from OUTPUT
        raise fault

    path = tmp_path / f"out.{suffix}"
    path.write_text("earlier")
    with pytest.raises(seen):
        write_documents(path, failing(), SCHEMA, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    def save(name):
        with replacing(tmp_path / "model") as folder:
            folder.mkdir()
            (folder / name).touch()

    def interrupt(*_):
        raise KeyboardInterrupt

    save("first")
    save("second")
    # At the worst moment: the old folder has moved aside, and the new one is not yet in place.
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save("third")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "second"]
