"""A coder's own table goes in, and rows that can be pasted under it come out."""

import csv
import datetime
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.frames import to_frames
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

SLOTS = {
    "Tenants": {"many": True},
    "Signed": "date",
    "Rent": "number",
    "Use": {"values": ["shop; food", "office"]},
    "Pets": {"values": ["yes", "no"]},
}
COLUMNS = ["Signed", "File", "Checked by", "Tenants", "Rent", "Use", "Pets"]
TABLE = {"columns": COLUMNS, "id": "File", "suffix": ".pdf", "separators": {"Tenants": ", "}}
DEFINITION = {"records": {"lease": {"per_document": True, "slots": SLOTS}}, "table": TABLE}
SCHEMA = Schema.from_dict(DEFINITION)
TEXT = "Altek and Brill may pay $900 from 6 January 2012.\nBread is sold."
VALUES = {
    "Tenants": [Value("Altek", (), 0, 5, coded="ALTEK Oy"), Value("Brill", unlisted=True)],
    "Signed": Value("6 January 2012", (), 34, 48, normal="2012-01-06", coded="2012-01-06", page=1),
    "Rent": Value("$900", coded="900", hypothetical=True),
    "Use": Value("shop; food", evidence=((50, 64),), page=2),
}
FULL = Document("a", TEXT, [Record("r1", "lease", VALUES)], None, None, False, {}, (0, 50))
EMPTY = Document("b", "Rain.", [Record("r1", "lease")], reviewed=False, pages=(0,))
FIRMS = ["Altek", "Brill", "Corvo", "Dunmar", "Eskil", "Fenn", "Galt", "Horn", "Ivo", "Jarl"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, table):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)


def test_the_users_columns_come_first_and_hold_coded_values():
    write_documents("new.csv", [FULL, replace(EMPTY, records=[])], SCHEMA)
    full, empty = rows("new.csv")
    cells = ["2012-01-06", "a.pdf", "", "ALTEK Oy, Brill", "900", "shop; food", ""]
    assert list(full.items())[:7] == list(zip(COLUMNS, cells, strict=True))
    assert list(empty.values())[:7] == ["", "b.pdf", "", "", "", "", ""]
    assert full.items() >= {
        "_words Tenants": "Altek, Brill",
        "_words Signed": "6 January 2012",
        "_unlisted Tenants": "Brill",
        "_hypothetical Rent": "900",
        "_page Use": "2",
        "_evidence Use": "Bread is sold.",
    }.items()  # fmt: skip
    assert list(read_documents("new.csv", SCHEMA)) == [FULL, EMPTY]


@pytest.mark.parametrize(("id", "cell"), [("c", "c"), ("c.pdf", "c.pdf")])
def test_a_document_that_is_no_pdf_is_not_named_as_one(id, cell):
    documents = [replace(EMPTY, id=id, pages=())]
    write_documents("new.csv", documents, SCHEMA)
    assert rows("new.csv")[0]["File"] == cell
    assert list(read_documents("new.csv", SCHEMA)) == documents


def test_a_workbook_has_real_dates_and_numbers_and_a_correction_loses_the_words():
    write_documents("new.xlsx", [FULL], SCHEMA)
    book = openpyxl.load_workbook("new.xlsx")
    assert (book.active["A2"].value, book.active["E2"].value) == (
        datetime.datetime(2012, 1, 6),
        900,
    )
    book.active["E2"] = 950
    book.save("new.xlsx")
    [document] = read_documents("new.xlsx", SCHEMA)
    assert document.records[0].slots == VALUES | {"Rent": Value("950")}


def test_sqlite_and_frames_have_both_sides_of_a_value():
    write_documents("new.sqlite", [FULL, replace(EMPTY, records=[])], SCHEMA)
    columns = ["Signed", "_words Signed", "_page Use", "_evidence Use"]
    expected = ("2012-01-06", "6 January 2012", 2, "Bread is sold.")
    with closing(sqlite3.connect("new.sqlite")) as database:
        found = database.execute(f"SELECT {json.dumps(columns)[1:-1]} FROM lease").fetchall()
        tenants = database.execute('SELECT value, words, unlisted FROM "lease.Tenants"').fetchall()
    assert found == [expected, (None,) * 4]
    assert tenants == [("ALTEK Oy", "Altek", 0), ("Brill", "Brill", 1)]
    pytest.importorskip("pandas")
    assert tuple(to_frames([FULL], SCHEMA)["lease"].loc[0, columns]) == expected


def test_a_long_text_neither_breaks_a_cell_nor_moves_a_column():
    schema = Schema.from_dict(
        DEFINITION | {"table": {"columns": ["Story", "Rent"], "text": "Story"}}
    )
    documents = [EMPTY, replace(FULL, text=TEXT + "A line 🙂.\n" * 30_000)]
    write_documents("new.csv", documents, schema)
    _, row = rows("new.csv")
    assert list(row)[:2] == ["Story", "Rent"]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in row.values()) <= 32_767
    assert list(read_documents("new.csv", schema)) == documents


def test_an_empty_document_can_be_the_least_certain():
    sure, unsure = replace(FULL, extra={"certainty": 0.8}), replace(EMPTY, extra={"certainty": 0.6})
    write_documents("new.xlsx", [sure, unsure], SCHEMA)
    header, first, _ = openpyxl.load_workbook("new.xlsx").active.values
    assert (first[1], first[header.index("_certainty")]) == ("b.pdf", 0.6)


def test_a_document_has_exactly_one_record():
    Path("keys.jsonl").write_text('{"id": "a", "records": []}\n{"id": "b", "text": "Unread."}')
    save("keys.csv", [COLUMNS, ["", "a.pdf", "JS"]])
    assert [d.records for d in read_documents("keys.jsonl", SCHEMA)] == [EMPTY.records, None]
    assert [d.records for d in read_documents("keys.csv", SCHEMA)] == [EMPTY.records]
    save("keys.csv", [COLUMNS, ["", "a.pdf"], ["", "a.pdf", "", "Altek"]])
    with pytest.raises(WrapupError, match=r"row 3: .*second lease record.*`per_document: true`"):
        list(read_documents("keys.csv", SCHEMA))


@pytest.mark.parametrize(("given", "member"), [(True, "yes"), (False, "no"), ("TRUE", "yes")])
def test_truth_values_fit_yes_and_no(given, member):
    Path("keys.jsonl").write_text(json.dumps({"records": [{"slots": {"Pets": given}}]}))
    [document] = read_documents("keys.jsonl", SCHEMA)
    assert document.records[0].slots == {"Pets": Value(member)}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"id": "rent"}, "table.id: the heading 'rent' is taken"),
        ({"separators": {"a": "/"}}, "tags"),
    ],
)
def test_a_layout_that_could_not_be_read_back_is_refused(table, message):
    with pytest.raises(WrapupError, match=message):
        Schema.from_dict(DEFINITION | {"table": table})


def test_a_new_member_is_missed_where_it_is_scored_and_a_typo_where_it_is_learned(wrapup):
    Path("schema.yml").write_text(json.dumps(DEFINITION))
    for name, use in (("known.csv", "office"), ("new.csv", "garage")):
        save(name, [[*COLUMNS, "text"], ["", "a", "", "", "", use, "no", "A desk."]])
    schema = ("--schema", "schema.yml")
    result = wrapup("score", "known.csv", "new.csv", *schema, "--json")
    assert "count as missed, 1 in all: lease.Use 'garage'" in result.err
    assert json.loads(result.out)["overall"]["recall"] == 0.5
    assert wrapup("report", "known.csv", "--gold", "new.csv", *schema).code == 0
    assert wrapup("check", "--train", "known.csv", "--dev", "new.csv", *schema).code == 0
    result = wrapup("train", "--train", "new.csv", "--dev", "known.csv", *schema, "--output", "m")
    assert "new.csv, row 2, column Use: 'garage' is not a value" in result.err


def drafted(wrapup, header, row, *options):
    save("keys.csv", [header, *(row(n, FIRMS[n % 10]) for n in range(30))])
    result = wrapup("init", "keys.csv", *options)
    assert result.code == 0, result.err
    assert wrapup("check", "--schema", "schema.yml", "--train", "keys.csv", *options).err == ""
    return read_schema("schema.yml")


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["Mills; day shift", "Mills; office staff", "Mills", "Docks"], ""),
        (["Oslo, Norway", "Bergen, Norway", "Turku, Finland", "Malta"], ""),
        (["Cut, deep", "Cut, slight", "Burn, deep", "Burn, slight"], ""),
        (["rain; wind", "rain", "wind", "fog; rain"], "; "),
        (["rain, wind", "rain", "wind", "fog, rain"], ", "),
        (["Oslo\nTurku", "Oslo", "Bergen"], "\n"),
        (["Oslo;Turku", "Bergen"], ";"),
        (["Norway; Finland", "Oslo"], ""),
    ],
)
def test_init_tells_lists_from_names_with_a_sign_in_them(wrapup, cells, separator):
    text = "Case {}: Oslo and Bergen and Turku were named, as was the match Norway; Finland."
    schema = drafted(wrapup, ["text", "Tags"], lambda n, _: [text.format(n), cells[n % len(cells)]])
    assert schema.table.separator(schema.slot("keys", "Tags")) == separator


def test_init_finds_the_ids_the_texts_and_a_key_that_the_texts_state(wrapup):
    header = ["Case no", "Code", "Narrative", "Firm"]
    schema = drafted(
        wrapup,
        header,
        lambda n, firm: [n + 100, f"X{n}", f"A worker of {firm} {n} fell.", f"{firm} {n}"],
    )
    assert schema.table.to_dict() == {"columns": header, "id": "Case no", "text": "Narrative"}
    assert (schema.records["keys"].key, schema.records["keys"].per_document) == ("Firm", True)


def test_init_finds_the_column_that_names_the_files(wrapup):
    Path("texts").mkdir()
    for n in range(30):
        Path(f"texts/s{n}.txt").write_text(f"{FIRMS[n % 10]} grew.")
    options = ("--texts", "texts")
    schema = drafted(wrapup, ["Firm", "Scan"], lambda n, f: [f * (n > 2), f"s{n}.txt"], *options)
    assert (schema.table.id, schema.table.suffix) == ("Scan", ".txt")
    assert schema.records["keys"].per_document


def test_two_rows_for_a_document_are_two_records(wrapup):
    schema = drafted(wrapup, ["text", "Firm"], lambda n, firm: [f"Story {n // 2}.", firm])
    assert not schema.records["keys"].per_document


def test_from_a_table_to_a_table_with_nothing_edited(wrapup):
    def row(n, firm):
        event, kind = [("fell off a ladder", "height"), ("touched a live wire", "shock")][n % 2]
        return [f"C-{n}", f"On shift {n}, a worker of {firm} {event}.", kind]

    header = ["Ref", "Narrative", "Kind"]
    drafted(wrapup, header, row)
    data = ("--schema", "schema.yml", "--train", "keys.csv")
    told = wrapup("check", *data).out
    assert "chosen among 2 categories" in told and "reachable" not in told and "--score" in told
    assert "keys.Kind: chosen among 2" in wrapup("check", *data, "--score").out.split("in turn")[1]
    save("later.csv", [header[:2], row(41, "Kolb")[:2]])
    assert wrapup("train", *data, "--output", "model").code == 0
    assert wrapup("extract", "model", "later.csv", "--output", "new.csv").code == 0
    [found] = rows("new.csv")
    assert list(found.items())[:3] == list(zip(header, row(41, "Kolb"), strict=True))


def test_sheets_may_head_their_ids_differently(wrapup):
    Path("keys").mkdir()
    save("keys/documents.csv", [["id", "text"], ["a", "Altek and Brill grew."]])
    save("keys/firm.csv", [["document", "id", "name"], ["a", 1, "Altek"], ["a", 2, "Brill"]])
    assert wrapup("init", "keys").code == 0
    [document] = read_documents("keys", read_schema("schema.yml"))
    assert [record.id for record in document.records] == ["1", "2"]
