"""Whatever we write, we read back the same."""

import csv
import sqlite3
from contextlib import closing
from dataclasses import replace

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import corpora, rarely, schemas

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.frames import to_frames, to_graph
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.table_layout import TableLayout

few = settings(max_examples=25)
CODED = [
    "2012-01-06",
    "1900-02-28",
    "2023-02-30",
    "-20",
    "0.1",
    "0.00001",
    "2.50",
    "1" * 16,
    "A, B; C",
]
NOTES = Schema.from_dict({"records": {"note": {"slots": {"words": "text"}}}})
DEAL = {"buyer": {"to": "firm"}, "prices": {"kind": "number", "many": True}}
DEALS = Schema.from_dict(
    {"records": {"firm": {"slots": {"name": "text"}}, "deal": {"slots": DEAL}}}
)
DENIED = {
    "buyer": Value("f1", negated=True, evidence=((0, 19),)),
    "prices": [Value("five", normal="5"), Value("six", normal="6", hypothetical=True)],
}
DENIAL = Document(
    "d",
    "Norvik did not pay. It was five, and may be six.",
    [Record("f1", "firm", {"name": Value("Norvik")}), Record("d1", "deal", DENIED)],
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@st.composite
def marked_corpora(draw):
    """Some values are negated or hypothetical, coded, or have evidence; some schemas a layout."""
    schema, documents = draw(corpora())
    names = [slot.name for slot in schema.slots()]
    separators = {name: draw(st.sampled_from([";", ", ", "\n"])) for name in names}
    columns, suffix = (
        ("Notes", *reversed(names), "Ref", "Story"),
        draw(st.sampled_from(["", ".pdf"])),
    )
    own = TableLayout(columns, id="Ref", text="Story", suffix=suffix, separators=separators)
    schema = replace(schema, table=draw(st.sampled_from([own, TableLayout()])))

    def mark(value, text, slot):
        if slot.is_open and draw(st.booleans()):
            coded = draw(st.sampled_from(CODED))
            value = replace(value, coded=coded, page=2, unlisted=draw(rarely))
        evidence = ((0, len(text)),) if text and draw(rarely) else ()
        return replace(value, evidence=evidence, negated=draw(rarely), hypothetical=draw(rarely))

    for document in documents:
        document.pages = draw(st.sampled_from([(), (0, 0)]))
        for record in document.records or ():
            for name, held in record.slots.items():
                slot = schema.slot(record.type, name)
                values = [mark(value, document.text, slot) for value in record.values(name)]
                record.slots[name] = values if isinstance(held, list) else values[0]
    return schema, documents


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
    @given(marked_corpora())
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


@pytest.mark.parametrize("text", ["\r" * 40_000, "_x000D_" * 5_001, "a" + " " * 40_000, "\n"])
def test_texts_that_trouble_a_workbook(tmp_path, text):
    documents = [Document("d", text, [])]
    write_documents(tmp_path / "out.xlsx", documents, NOTES)
    assert list(read_documents(tmp_path / "out.xlsx", NOTES)) == documents


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("text", ["", "Words."])
def test_ids_that_a_person_might_have_meant_otherwise(tmp_path, suffix, text):
    ids = ["1", "001", "1,001", "1001", "a", "A", "x/a", "a; 1", "Total", "-", " b ", "c" * 600]
    documents = [Document(id, text, [Record("r1", "firm", {"name": Value("5")})]) for id in ids]
    write_documents(tmp_path / f"out.{suffix}", documents, DEALS)
    assert list(read_documents(tmp_path / f"out.{suffix}", DEALS)) == documents


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sqlite"])
@pytest.mark.parametrize("ids", [("a", "a"), ("a", "a "), ("a", "")])
def test_documents_that_could_not_be_told_apart_are_refused(tmp_path, suffix, ids):
    with pytest.raises(WrapupError, match="Give each its own"):
        write_documents(tmp_path / f"out.{suffix}", [Document(id, "Rain.") for id in ids], NOTES)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_words_that_look_like_a_mark_are_none(tmp_path, suffix):
    documents = [Document("d", "", [Record("r1", "note", {"words": Value("[negated] it")})])]
    write_documents(tmp_path / f"out.{suffix}", documents, NOTES)
    assert list(read_documents(tmp_path / f"out.{suffix}", NOTES)) == documents


def test_a_sheet_shows_which_value_is_denied(tmp_path):
    for suffix in ("csv", "xlsx"):
        write_documents(tmp_path / f"out.{suffix}", [DENIAL], DEALS)
    *_, row = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    header, cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["deal"].values
    for shown in (row, dict(zip(header, cells, strict=True))):
        assert (shown["buyer"], shown["_negated buyer"]) == ("f1", "f1")
        assert (shown["prices"], shown["_hypothetical prices"]) == ("five; six", "six")


def test_sqlite_shows_which_value_is_denied(tmp_path):
    write_documents(tmp_path / "out.sqlite", [DENIAL], DEALS)
    expected = {
        'SELECT buyer, "_negated buyer", "_hypothetical buyer" FROM deal': [("f1", 1, 0)],
        'SELECT value, hypothetical FROM "deal.prices"': [("five", 0), ("six", 1)],
        "SELECT evidence FROM _values WHERE negated": [('[{"start": 0, "end": 19}]',)],
    }
    with closing(sqlite3.connect(tmp_path / "out.sqlite")) as database:
        assert {query: database.execute(query).fetchall() for query in expected} == expected


def test_frames_and_graph_show_which_value_is_denied():
    pytest.importorskip("pandas")
    pytest.importorskip("networkx")
    graph = to_graph([DENIAL], DEALS)
    assert graph.edges[("d", "d1"), ("d", "f1"), "buyer"]["negated"]
    for fields in (to_frames([DENIAL], DEALS)["deal"].iloc[0], graph.nodes["d", "d1"]):
        assert (fields["_negated buyer"], fields["_hypothetical prices"]) == (True, [False, True])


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
