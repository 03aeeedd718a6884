"""Whatever we write, we read back the same."""

import sqlite3
from contextlib import closing

import pytest
import yaml
from hypothesis import given, settings
from strategies import corpora, schemas

from spacy_wrapup.formats.frames import to_frames, to_graph
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

few = settings(max_examples=25)
NOTES = Schema.from_dict({"records": {"note": {"slots": {"words": "text"}}}})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


def by_id(documents):
    return {document.id: document for document in documents}


@few
@given(schemas())
def test_schema(folder, schema):
    path = folder / "schema.yml"
    path.write_text(yaml.safe_dump(schema.to_dict(), sort_keys=False), encoding="utf-8")
    assert read_schema(path) == schema


@pytest.mark.parametrize(
    ("suffix", "examples"), [("jsonl", 30), ("csv", 60), ("xlsx", 40), ("spacy", 8)]
)
def test_documents(folder, suffix, examples):
    @settings(max_examples=examples)
    @given(corpora())
    def round_trip(corpus):
        schema, documents = corpus
        path, notices = folder / f"documents.{suffix}", []
        write_documents(path, documents, schema, overwrite=True)
        assert by_id(read_documents(path, schema, notify=notices.append)) == by_id(documents)
        assert notices == []

    round_trip()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_text_longer_than_a_cell(tmp_path, suffix):
    text = "One line 🙂.\r\n" * 12_000 + "The end"
    value = Value("The end", start=len(text) - 7, end=len(text))
    documents = [
        Document("long", text, [Record("r1", "note", {"words": value})]),
        Document("short", "Short.", []),
    ]
    write_documents(tmp_path / f"out.{suffix}", documents, NOTES)
    assert list(read_documents(tmp_path / f"out.{suffix}", NOTES)) == documents


@few
@given(corpora())
def test_sqlite_holds_every_value_and_its_foreign_keys_hold(folder, corpus):
    schema, documents = corpus
    write_documents(folder / "out.sqlite", documents, schema, overwrite=True)
    expected = [
        (d.id, r.id, slot, index, value.value, value.start)
        for d in documents
        for r in d.records or ()
        for slot, index, value in r.items()
    ]
    with closing(sqlite3.connect(folder / "out.sqlite")) as database:
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        rows = database.execute("SELECT _document, _id, slot, position, value, start FROM _values")
        assert set(rows) == set(expected)


@few
@given(corpora())
def test_frames_and_graph_hold_every_record_and_pointer(corpus):
    pytest.importorskip("pandas")
    pytest.importorskip("networkx")
    schema, documents = corpus
    records = [(d.id, r) for d in documents for r in d.records or ()]
    frames, graph = to_frames(documents, schema), to_graph(documents, schema)
    rows = {
        (d, i, n) for n, f in frames.items() for d, i in zip(f["_document"], f["_id"], strict=True)
    }
    assert rows == {(id, record.id, record.type) for id, record in records}
    assert set(graph.nodes) == {(id, record.id) for id, record in records}
    assert set(graph.edges) == {
        ((id, record.id), (id, value.value), slot)
        for id, record in records
        for slot, _, value in record.items()
        if schema.slot(record.type, slot).to
    }
