"""Records from questions, with the smallest real reader. The texts are invented."""

import json
import subprocess
import sys
from unittest import mock

import pytest
import spacy
from conftest import run_wrapup
from tiny import NAMES, values

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.learners.encoder.reader import Reader
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.training.assembly import add_components, load_trainer

READER = "deepset/tinyroberta-squad2"
PAYMENTS = """
records:
  payment:
    slots:
      payee: {ask: "Who is to be paid?"}
      amount: {kind: number, ask: "How much is {PAYEE} to be paid?"}
      note: text
"""
TWO = "Anna Lind and Boris Roe are to be paid. Anna Lind gets $300, and Boris Roe gets $450."


def schema_of(**types):
    return Schema.from_dict({"records": types})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pytest.importorskip("transformers", reason="needs the encoder extra")
    folder = tmp_path_factory.mktemp("asking")
    (folder / "schema.yml").write_text(PAYMENTS)
    result = run_wrapup(
        *("train", "--schema", folder / "schema.yml", "--output", folder / "model"),
        *("--base", "en_core_web_sm", "--encoder", READER),
    )
    if "needs a network" in result.err:
        pytest.skip(f"needs to download {READER}: {result.err}")
    assert result.code == 0, result.err
    assert "payment.note: has no question" in result.out
    return folder / "model"


@pytest.fixture(scope="module")
def paying(model):
    return spacy.load(model)


@pytest.fixture(scope="module")
def fit(paying, tmp_path_factory):
    """Trains one pipeline again and again, with the reader that is loaded already."""
    nlp, reader = (
        add_components(spacy.load("en_core_web_sm")),
        paying.get_pipe("wrapup_concepts").reader,
    )
    with mock.patch("spacy_wrapup.training.trainer.load_reader", lambda *_: reader):
        trainer = load_trainer(cache=str(tmp_path_factory.mktemp("cache")))

    def fitted(schema, *documents):
        trainer.fit(nlp, schema, *documents or [[]])
        return nlp

    return fitted


def cells(doc):
    return [{slot: value.value for slot, _, value in r.items()} for r in doc._.records]


def test_each_answer_founds_a_record_and_is_asked_about(paying):
    doc = paying(TWO)
    assert cells(doc) == [
        {"payee": "Anna Lind", "amount": "$300"},
        {"payee": "Boris Roe", "amount": "$450"},
    ]
    assert all(TWO[v.start : v.end] == v.value for r in doc._.records for *_, v in r.items())


@pytest.mark.parametrize("text", ["", " \n", "The river rose two feet after a week of rain."])
def test_a_text_with_no_answer_gives_no_record(paying, text):
    assert paying(text)._.records == []


def test_a_denied_answer_is_left_out(paying):
    assert paying("Anna Lind is not to be paid.")._.records == []


def test_an_answer_deep_in_a_long_document_is_found(paying):
    text = "The river rose two feet after a week of rain. " * 130 + "Clara Moss is to be paid $90."
    assert cells(paying(text)) == [{"payee": "Clara Moss", "amount": "$90"}]


def test_explain_shows_the_question_as_it_was_put_and_the_passage(model, tmp_path):
    (tmp_path / "two.txt").write_text(TWO)
    said = " ".join(run_wrapup("explain", model, tmp_path / "two.txt").out.split())
    assert "How much is Boris Roe to be paid?" in said
    assert "Boris Roe gets $450" in said


def test_lists_categories_and_yes_or_no(fit):
    slots = {
        "guests": {"many": True, "kind": "name", "ask": "Who attended the dinner?"},
        "dish": {"values": ["roast chicken", "fish soup"], "ask": "What was served?"},
        "music": {"values": ["yes", "no"], "ask": "What music was played?"},
    }
    nlp = fit(schema_of(dinner={"per_document": True, "slots": slots}))
    text = "Anna Lind, Boris Roe and Clara Moss attended the dinner. A soup of fish was served."
    doc = nlp(text)
    assert [v.value for v in values(doc, "guests")] == ["Anna Lind", "Boris Roe", "Clara Moss"]
    [dish] = values(doc, "dish")
    assert (dish.value, text[slice(*dish.evidence[0])]) == (
        "fish soup",
        "A soup of fish was served.",
    )
    assert [v.value for v in values(doc, "music")] == ["no"]
    assert [v.value for v in values(nlp(f"{text} A band played jazz."), "music")] == ["yes"]


def test_a_pointers_question_chooses_among_the_records(fit):
    people = {"name": {"ask": "Who was hired?"}, "by": {"to": "firm", "ask": "Who hired {name}?"}}
    nlp = fit(schema_of(person={"slots": people}, firm={"slots": {"name": "name"}}))
    records = nlp("Boris Roe was hired by Norvik Corp., a rival of Altek Inc.")._.records
    named = {record.id: record.slots["name"].value for record in records}
    assert [(named[r.id], named[r.slots["by"].value]) for r in records if "by" in r.slots] == [
        ("Boris Roe", "Norvik Corp.")
    ]


HIRES = schema_of(hire={"slots": {"person": {"ask": "Who was hired?"}, "town": "text"}})
TOWNS = ["Oslo", "Lima", "Cairo", "Perth"] * 3


def hire(name, town):
    slots = {"person": Value(name), "town": Value(town)}
    return Document(name, f"The mill hired {name} in {town}.", [Record("1", "hire", slots)])


KEYS = list(map(hire, NAMES, TOWNS))
UNSEEN = "After a long search, Erik Dahl was hired by the board."


@pytest.mark.parametrize("count", [1, 3])
def test_a_handful_of_keys_does_not_undo_the_questions(fit, count):
    assert [v.value for v in values(fit(HIRES, KEYS[:count])(UNSEEN), "person")] == ["Erik Dahl"]


def test_a_slot_with_no_question_learns_from_keys_and_nothing_is_read_twice(fit, paying):
    fit(HIRES, KEYS)
    with mock.patch.object(Reader, "_read", side_effect=AssertionError("read again")):
        nlp = fit(HIRES, KEYS)
    for name in ("wrapup_concepts", "wrapup_discourse"):
        part = nlp.get_pipe(name)
        part.restore({n: own for n, own in part.files().items() if "reader" not in n}, 2)
    nlp.get_pipe("wrapup_concepts").reader = paying.get_pipe("wrapup_concepts").reader
    doc = nlp("The mill hired Erik Dahl in Paris.")
    assert cells(doc) == [{"person": "Erik Dahl", "town": "Paris"}]


def test_answers_and_learned_nodes_mix_where_a_category_tells_records_apart(fit):
    kind = {"values": ["hiring", "firing"], "must_match": True, "ask": "What did the mill do?"}
    person = {"many": True, "ask": "Who is named?"}
    keys = [
        Document(
            name,
            f"The mill {verb} {name}. Ivo Quist and Uma Holt spoke of it.",
            [Record("1", "move", {"kind": Value(member), "person": [Value(name)]})],
        )
        for name, (verb, member) in zip(
            NAMES, [("hired", "hiring"), ("fired", "firing")] * 6, strict=True
        )
    ]
    nlp = fit(schema_of(move={"slots": {"kind": kind, "person": person}}), keys)
    doc = nlp("The mill fired Erik Dahl. Ivo Quist and Uma Holt spoke of it.")
    assert cells(doc) == [{"kind": "firing", "person": "Erik Dahl"}]


def test_the_reader_teaches_a_pipeline_that_runs_without_it(fit, tmp_path):
    texts = [Document(key.id, key.text) for key in KEYS]
    secret = Document(
        "s", "The mill gazumped Ivo Quist.", [Record("1", "hire", {"person": Value("Ivo Quist")})]
    )
    fit(HIRES, [secret], texts).to_disk(tmp_path)
    saved = b"".join(file.read_bytes() for file in tmp_path.glob("wrapup_*/*.json*")).lower()
    assert b"gazump" not in saved
    assert b"quist" not in saved
    script = """
import sys
class Absent:
    def find_spec(name, *_):
        if name in ("torch", "transformers"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent)
import spacy
doc = spacy.load(sys.argv[1])("The mill hired Erik Dahl in Paris.")
print(doc._.records[0].slots["person"].value)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip()
        == "Erik Dahl"
    )


def test_texts_with_no_answer_teach_nothing(fit):
    with pytest.raises(WrapupError, match="found no record in the unlabelled texts"):
        fit(HIRES, [], [Document("a", "The river rose two feet after a week of rain.")])


def test_the_english_reader_is_not_put_to_another_language():
    nlp = add_components(spacy.blank("de"))
    with pytest.raises(WrapupError, match=r"only English.*--encoder"):
        load_trainer().fit(nlp, HIRES, [])


def test_with_neither_keys_nor_questions_both_are_offered(tmp_path):
    (tmp_path / "schema.yml").write_text("records: {hire: {slots: {person: text}}}")
    result = run_wrapup("train", "--schema", tmp_path / "schema.yml", "--output", tmp_path / "m")
    assert "--train" in result.err
    assert "ask:" in result.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{PAYEE}", "{payer}", r"line 6.*'payer' is not a slot of payment.*payee"),
        ("{PAYEE}", "{amount}", "line 6.*cannot name amount"),
        ("{PAYEE}", "{payee", "line 6.*brace"),
        ('"Who is to be paid?"', "[a, b]", "line 5.*one question"),
        ("Who is", "Who " * 99, "line 5.*Shorten it"),
    ],
)
def test_a_bad_question_is_refused_with_its_line(tmp_path, old, new, message):
    (tmp_path / "schema.yml").write_text(PAYMENTS.replace(old, new))
    with pytest.raises(WrapupError, match=message):
        read_schema(tmp_path / "schema.yml")


def test_questions_survive_a_round_trip(tmp_path):
    (tmp_path / "schema.yml").write_text(PAYMENTS)
    saved = json.loads(json.dumps(read_schema(tmp_path / "schema.yml").to_dict()))
    assert (
        Schema.from_dict(saved).slot("payment", "amount").ask == "How much is {payee} to be paid?"
    )
