"""Output: correcting it in a spreadsheet, and never losing what was there."""

import csv
import errno
import json
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import openpyxl
import pytest
import spacy

from spacy_wrapup.components.saving import saving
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
    assert [row[:6] for row in rows] == [
        ("_document", "buyer", "targets", "price", "_reviewed", "_certainty"),
        ("unsure", "Norvik", "Altek Corp; Brill", "$2 million", "no", 0.7),
        ("sure", "Norvik", None, None, "no", 0.9),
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


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "sqlite", "spacy"])
def test_only_an_empty_file_is_replaced_unasked(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.touch()
    write_documents(path, OUTPUT, SCHEMA)
    first = path.read_bytes()
    with pytest.raises(WrapupError, match="--overwrite"):
        write_documents(path, OUTPUT[:1], SCHEMA)
    assert path.read_bytes() == first
    write_documents(path, OUTPUT[:1], SCHEMA, overwrite=True)
    assert path.read_bytes() != first


def test_a_file_that_is_saved_during_the_run_is_kept(tmp_path):
    def slowly():
        yield from OUTPUT
        (tmp_path / "out.jsonl").write_text("mine")

    with pytest.raises(WrapupError, match="--overwrite"):
        write_documents(tmp_path / "out.jsonl", slowly())
    assert (tmp_path / "out.jsonl").read_text() == "mine"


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


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def save(folder, *components, overwrite=True):
    nlp = spacy.blank("xx")
    for name in components:
        nlp.add_pipe("attribute_ruler", name=name)
    with saving(nlp, folder, overwrite):
        pass


@pytest.mark.parametrize("is_first_release", [False, True])
def test_a_new_pipeline_takes_the_place_of_the_old_ones_files_only(tmp_path, is_first_release):
    model = tmp_path / "model"
    put(model, {".gitignore": b"*"})
    save(model, "kept", "dropped", "emptied", overwrite=False)
    if is_first_release:
        names = json.loads((model / "wrapup_files.json").read_text())
        (model / "wrapup_files.json").unlink()
        (model / "checksums.json").write_text(json.dumps(dict.fromkeys([*names, "../beside"], 0)))
    mine = {
        ".env": b"a",
        ".git/objects/0": b"b",
        "notes.md": b"c",
        "kept/.d": b"d",
        "emptied/e": b"e",
    }
    put(model, {**mine, "../beside": b"f"})
    with pytest.raises(WrapupError, match="--overwrite"):
        save(model, "kept", overwrite=False)

    save(model, "kept")
    save(tmp_path / "fresh", "kept")
    assert contents(model) == {**contents(tmp_path / "fresh"), **mine, ".gitignore": b"*"}
    assert not (model / "dropped").exists() and (tmp_path / "beside").exists()


def test_a_folder_that_is_not_a_pipeline_is_never_replaced(tmp_path):
    put(tmp_path, {"config.cfg": b"mine"})
    with pytest.raises(WrapupError, match="not a pipeline"):
        save(tmp_path)


def test_a_folder_stays_as_it_was_whichever_move_is_interrupted(tmp_path, monkeypatch):
    before = {"a": b"old", "part/b": b"old", "stale": b"old", ".mine": b"mine"}
    after = {"a": b"new", "part/b": b"new", "c": b"new"}
    put(tmp_path, before)
    move = Path.replace
    for fatal in range(6):

        def interrupted(source, destination, moves=count(-fatal)):  # noqa: B008
            if next(moves) == 0:
                raise KeyboardInterrupt
            move(source, destination)

        monkeypatch.setattr(Path, "replace", interrupted)
        with pytest.raises(KeyboardInterrupt), replacing(tmp_path, obsolete=["stale"]) as new:
            put(new, after)
        assert contents(tmp_path) == before
