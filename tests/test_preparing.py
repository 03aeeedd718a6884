"""The commands that come before training: convert, init and check."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest
import yaml
from weasel.cli.run import project_run

from spacy_wrapup.cli import main
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema

DEMO = Path(__file__).parent.parent / "assets" / "microelectronics"
SCHEMA = ("--schema", DEMO / "schema.yml")
NAMES = ["Altek", "Brill", "Corvo", "Dunmar", "Eskil", "Fenn", "Galt", "Horn", "Ivo", "Jarl"]


@pytest.fixture
def analyst(tmp_path, monkeypatch):
    """A folder of articles, and a file of keys for each of two record types."""
    monkeypatch.chdir(tmp_path)
    Path("my articles").mkdir()
    Path("keys").mkdir()
    companies, deals = ["Ref,Name"], ["Ref,Buyer,Sites,Price,Closed,Stage,Comment"]
    for n, name in enumerate(NAMES, 1):
        text = f"{name} paid {n * 1100} dollars for Plant {n} and Mill {n} on {n} March 2024."
        Path(f"my articles/{n}.txt").write_text(text)
        companies.append(f"{n},{name}")
        stage = ("agreed", "Done", "done")[n % 3]
        deals.append(f"{n},{name},Plant {n}; Mill {n},{n * 1100},2024-03-{n:02},{stage},seen")
    Path("keys/company.csv").write_text("\n".join(companies))
    Path("keys/deal.csv").write_text("\n".join(deals))
    return ("--texts", "my articles", "--id-column", "Ref", "--ignore-column", "Comment")


def test_init_drafts_the_kinds_of_slot(wrapup, analyst):
    assert wrapup("init", "keys", *analyst).code == 0
    assert read_schema("schema.yml").to_dict()["records"] == {
        "company": {"per_document": True, "key": "Name", "slots": {"Name": "name"}},
        "deal": {
            "per_document": True,
            "key": "Sites",
            "slots": {
                "Buyer": {"to": "company"},
                "Sites": {"kind": "name", "many": True},
                "Price": "number",
                "Closed": "date",
                "Stage": {"values": ["Done", "agreed"]},
            },
        },
    }


def test_init_offers_questions_that_work_once_uncommented(wrapup, tmp_path):
    rows = [
        f"{name} sold it.,{name},{('yes', 'no')[n % 2]},2024-03-0{n}"
        for n, name in enumerate(NAMES[1:] * 2, 1)
        if n < 10
    ]
    header = 'text,Seller_{name},Is it final?,"Closing ""day"""'
    (tmp_path / "deal.csv").write_text("\n".join([header, *rows]))
    assert wrapup("init", tmp_path / "deal.csv", "-o", tmp_path).code == 0
    path = tmp_path / "schema.yml"
    assert not read_schema(path).has_questions
    path.write_text(path.read_text().replace("  # ask:", "  ask:"))
    assert [slot.ask for slot in read_schema(path).slots()] == [
        "Who or what is the seller name?",
        "Is it final?",
        'When is the closing "day"?',
    ]


def test_a_spreadsheet_s_day_numbers_are_dates_if_the_texts_state_them(wrapup, tmp_path):
    rows = [
        f"Opened on {n} May 2024 for ${45500 + n * 7}.,{45412 + n},{45500 + n * 7}"
        for n in range(1, 9)
    ]
    (tmp_path / "shop.csv").write_text("\n".join(["text,Opened,Cost", *rows]))
    wrapup("init", tmp_path / "shop.csv", "-o", tmp_path)
    assert [slot.kind for slot in read_schema(tmp_path / "schema.yml").slots()] == [
        "date",
        "number",
    ]
    data = ("--schema", tmp_path / "schema.yml", "--train", tmp_path / "shop.csv")
    assert "Values that are not in their text: none" in wrapup("check", *data).out


def test_convert_says_nothing_of_a_table_that_lies_among_documents(wrapup, tmp_path):
    (tmp_path / "news.html").write_text("<p>Altek opened a plant in March.</p>")
    (tmp_path / "keys.csv").write_text("id,name\nnews,Altek")
    result = wrapup("convert", tmp_path)
    assert "Altek opened" in result.out and "only the texts of a table" not in result.err


def test_the_drafted_project_reads_the_keys_as_init_did(wrapup, analyst, monkeypatch):
    wrapup("init", "keys", *analyst, "--output", "project")
    monkeypatch.chdir("project")
    [line] = yaml.safe_load(Path("project.yml").read_text())["commands"][0]["script"]
    result = wrapup(*shlex.split(line)[3:])
    assert (result.code, result.err) == (0, "")
    assert "10 documents, 20 records" in result.out


def test_the_drafted_project_runs_twice_and_spares_corrections(wrapup, analyst, monkeypatch):
    def run(words, **_):
        result = wrapup(*words[3:])
        if result.code:
            raise RuntimeError(result.err)

    monkeypatch.setattr("weasel.cli.run.run_command", run)
    wrapup("init", "keys", *analyst)
    for _ in range(2):
        project_run(Path.cwd(), "all")
    Path("records.xlsx").write_text("corrections")
    with pytest.raises(RuntimeError, match=r"records\.xlsx exists"):
        project_run(Path.cwd(), "all")


def test_init_keeps_an_existing_schema(wrapup, analyst):
    Path("schema.yml").write_text("mine")
    assert "--overwrite" in wrapup("init", "keys", *analyst).err
    assert Path("schema.yml").read_text() == "mine"


def test_init_finds_the_demos_pointers_and_classes(wrapup, tmp_path):
    def shape(schema):
        return {s.label: (set(s.to), set(s.values)) for s in schema.slots() if not s.is_open}

    assert wrapup("init", DEMO / "train.jsonl", "--output", tmp_path).code == 0
    assert shape(read_schema(tmp_path / "schema.yml")) == shape(read_schema(DEMO / "schema.yml"))


def test_init_needs_records(wrapup, analyst):
    assert "no records to draft a schema from" in wrapup("init", "my articles").err


def test_check_reports_missing_values_rare_slots_and_duplicates(wrapup, tmp_path):
    def keys(name, *documents):
        lines = [
            json.dumps({"id": id, "text": text, "records": [{"slots": {"name": value}}]})
            for id, text, value in documents
        ]
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    (tmp_path / "schema.yml").write_text("records: {firm: {slots: {name: text}}}")
    train = keys(
        "train.jsonl",
        ("a", "Shares of Norvik\nCorporation rose.", "Norvic Corporation"),
        ("b", "ZÜRICH RE fell.", "Zurich Re"),
        ("c", "Altek grew.", "Altek"),
        ("d", "Brill grew.", "Brill"),
    )
    dev = keys("dev.jsonl", ("e", "altek  grew.", "Altek"))
    out = wrapup("check", "--schema", tmp_path / "schema.yml", "--train", train, "--dev", dev).out
    assert "Best reachable recall: 75.0%" in out
    assert "a, firm.name: 'Norvic Corporation'; nearest: 'Norvik Corporation'" in out
    assert "Too few examples to learn from: 1\n  firm.name: 3" in out
    assert "c (train), e (dev)" in out


def test_convert_parts_texts_from_keys_and_joins_them_again(wrapup, tmp_path):
    keys, texts, back = tmp_path / "keys.xlsx", tmp_path / "texts", tmp_path / "back.jsonl"
    assert (
        wrapup("convert", DEMO / "train.jsonl", *SCHEMA, "-o", keys, "--texts-to", texts).code == 0
    )
    assert wrapup("convert", keys, *SCHEMA, "--texts", texts, "-o", back) == (0, "", "")
    schema = read_schema(DEMO / "schema.yml")
    assert list(read_documents(back, schema)) == list(read_documents(DEMO / "train.jsonl", schema))


def test_an_id_cannot_lead_a_text_out_of_its_folder(wrapup, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": "../out", "text": "a"}')
    result = wrapup("convert", tmp_path / "in.jsonl", "--texts-to", tmp_path / "texts")
    assert "cannot name a file" in result.err
    assert [path.name for path in tmp_path.rglob("*")] == ["in.jsonl"]


def test_merging_prefers_the_reviewed_document_and_refuses_two_that_disagree(wrapup, tmp_path):
    draft, gold, other = (tmp_path / f"{name}.jsonl" for name in ("draft", "gold", "other"))
    draft.write_text('{"id": "a", "text": "Gold ", "records": [], "reviewed": false}')
    gold.write_text('{"id": "a", "text": "Gold", "records": []}')
    other.write_text('{"id": "a", "text": "Gold", "records": [], "meta": 1}')
    assert json.loads(wrapup("convert", draft, gold).out)["text"] == "Gold"
    assert "disagree on document 'a'" in wrapup("convert", gold, other).err


def test_the_same_name_in_several_folders_gives_documents_that_read_back(wrapup, tmp_path):
    folders = [tmp_path / name for name in ("a", "2023/b", "2024/b")]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "001.txt").write_text(f"From {folder}.")
    assert "'b/001'" in wrapup("convert", *folders, "-o", tmp_path / "all.xlsx").err
    documents = read_documents(tmp_path / "all.xlsx")
    assert {d.id: d.text for d in documents} == dict(
        zip(["001", "b/001", "b/001#3"], [f"From {folder}." for folder in folders], strict=True)
    )


def test_check_names_the_documents_in_another_language(wrapup, analyst):
    wrapup("init", "keys", *analyst)
    Path("my articles/7.txt").write_text(
        "La empresa anunció ayer que venderá su fábrica más antigua, porque nadie quiere "
        "comprar las máquinas y los precios siguen bajando cada semana."
    )
    result = wrapup("check", "--schema", "schema.yml", "--train", "keys", *analyst)
    assert "not in English: 1\n  7 (train)" in result.out


def test_a_standard_output_that_lacks_a_character_does_not_stop_a_command(tmp_path, monkeypatch):
    keys = tmp_path / "keys.jsonl"
    keys.write_text('{"records": [{"type": "firm", "slots": {"\\u0141\\u00f3d\\u017a": "a"}}]}')
    monkeypatch.setattr(sys, "argv", ["wrapup", "init", str(keys), "-o", str(tmp_path)])
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    with pytest.raises(SystemExit) as stop:
        main()
    assert (
        not stop.value.code and "Łódź" in read_schema(tmp_path / "schema.yml").records["firm"].slots
    )


def test_the_drafted_project_is_quoted_for_windows_there(wrapup, analyst, monkeypatch):
    wrapup("init", "keys", *analyst)
    monkeypatch.setattr(sys, "platform", "win32")
    wrapup("init", "keys", *analyst, "--overwrite")
    assert '--texts "my articles"' in Path("project.yml").read_text()
