"""What holds for any schema, any text and any way of running a pipeline."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from conftest import DEMO
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from strategies import corpora, texts

from spacy_wrapup import to_line
from spacy_wrapup.learners.boosted import BoostedLearner
from spacy_wrapup.learners.id3.learner import ID3Learner
from spacy_wrapup.training.assembly import add_components
from spacy_wrapup.training.trainer import Trainer

UNSEEN = [json.loads(line)["text"] for line in (DEMO / "unseen.jsonl").read_bytes().splitlines()]
EVERYTHING = {"wrapup_discourse": {"threshold": 0}}


def check_fit(schema, text, line):
    assert (line["text"], line["reviewed"]) == (text, False)
    types = {record["id"]: record["type"] for record in line["records"]}
    assert len(types) == len(line["records"])
    for record in line["records"]:
        slots = schema.records[record["type"]].slots
        assert record["slots"] and 0 <= record["confidence"] <= 1
        assert all(name in record["slots"] for name, slot in slots.items() if slot.required)
        for name, held in record["slots"].items():
            slot = slots[name]
            assert isinstance(held, list) == slot.many
            values = held if slot.many else [held]
            assert values and len({value["value"] for value in values}) == len(values)
            for value in values:
                assert 0 <= value["confidence"] <= 1
                if slot.is_open:
                    assert text[value["start"] : value["end"]] == value["value"] != ""
                elif slot.to:
                    assert types[value["value"]] in slot.to
                else:
                    assert value["value"] in slot.values


@pytest.fixture(scope="module")
def trainable():
    return add_components(spacy.load("en_core_web_sm"))


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(corpora(gold=True), st.sampled_from([BoostedLearner(0.1, 10), ID3Learner()]))
def test_output_fits_any_schema(trainable, corpus, learner):
    schema, documents = corpus
    assume(any(d.records and any(map(str.isalnum, d.text)) for d in documents))
    Trainer(None, None, learner).fit(trainable, schema, documents)
    for text in (document.text for document in documents):
        check_fit(schema, text, to_line(trainable(text, component_cfg=EVERYTHING)))


@settings(max_examples=60)
@given(st.lists(st.sampled_from(UNSEEN) | texts, max_size=4), st.sampled_from([0, 0.2, 0.7]))
def test_output_fits_its_schema_in_any_script(demo, pieces, threshold):
    text = " ".join(pieces)
    doc = demo(text, component_cfg={"wrapup_discourse": {"threshold": threshold}})
    check_fit(demo.get_pipe("wrapup_discourse").schema, text, to_line(doc))


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t",
        "stepper",
        "\0Quolm\0 sold a stepper 🙂 to 東京 Corp.",
        "| maker | tool |\n|---|---|\n| Quolm | stepper |",
        ", ".join(f"Quolm{n} Corp." for n in range(500)) + " and Zyrbek ordered a stepper.",
        "Quolm sold an I-line stepper to Zyrbek and " * 300,
    ],
    ids=["empty", "blank", "word", "odd", "table", "list", "endless"],
)
def test_awkward_texts_give_a_whole_line(demo, text):
    check_fit(demo.get_pipe("wrapup_discourse").schema, text, to_line(demo(text)))


def test_results_do_not_depend_on_batches_order_threads_or_saving(demo):
    expected = [to_line(demo(text)) for text in UNSEEN]
    assert any(line["records"] for line in expected)
    docs = list(demo.pipe(UNSEEN[::-1], batch_size=7))[::-1]
    assert list(map(to_line, docs)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(map(to_line, pool.map(demo, UNSEEN))) == expected
    assert [to_line(Doc(demo.vocab).from_bytes(doc.to_bytes())) for doc in docs] == expected
    saved = DocBin(store_user_data=True, docs=docs).to_bytes()
    restored = list(DocBin().from_bytes(saved).get_docs(demo.vocab))
    assert [[r.to_dict() for r in doc._.records] for doc in restored] == [
        line["records"] for line in expected
    ]
    assert [to_line(demo.get_pipe("wrapup_discourse")(doc)) for doc in restored] == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_do_not_depend_on_processes(demo, demo_model, tmp_path, method):
    script = tmp_path / "run.py"
    script.write_text(
        "import json, multiprocessing, sys, spacy\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method(sys.argv[1])\n"
        "    docs = spacy.load(sys.argv[2]).pipe(sys.argv[3:], n_process=2, batch_size=2)\n"
        "    print(json.dumps([[r.to_dict() for r in doc._.records] for doc in docs]))\n"
    )
    command = [sys.executable, script, method, demo_model, *UNSEEN[:4]]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    assert json.loads(output) == [to_line(demo(text))["records"] for text in UNSEEN[:4]]
