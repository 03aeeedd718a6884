import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_wrapup import WrapupError, explain
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.discourse.wording import in_words
from spacy_wrapup.features.templates import rough
from spacy_wrapup.learners.base import Reason

DEMO = Path(__file__).parent.parent / "assets" / "microelectronics"
TEXT = (
    "Larkfield Optics has introduced the Summit stepper for I-line lithography. "
    "The weather was pleasant, and it rained only slightly."
)
SCHEMA = {
    "records": {
        "company": {"slots": {"name": "text"}},
        "deal": {
            "slots": {
                "target": "text",
                "status": {"values": {"agreed": ["agreed"], "ended": ["called off"]}},
                "buyer": {"to": "company"},
            }
        },
    }
}
ENTRIES = [
    {"slot": "company.name", "pattern": "subj-active-buy"},
    {"slot": "deal.target", "pattern": "dobj-active-buy"},
]
DEAL = "Norvik bought the mill. Analysts praised the harbour."


@pytest.fixture(scope="module")
def trained(demo_model):
    return load_pipeline(demo_model)


@pytest.fixture(scope="module")
def written():
    nlp = load_pipeline("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_concepts").initialize(schema=SCHEMA, entries=ENTRIES)
    nlp.add_pipe("wrapup_coref")
    nlp.add_pipe("wrapup_discourse").initialize(schema=SCHEMA)
    return nlp


def first(nlp, text, **question):
    return explain(nlp, text, **question).explanations[0]


def said(explanation):
    return [sentence.text for sentence in explanation.sentences]


def test_a_value_has_its_words_patterns_and_contributions(trained):
    answer = explain(trained, TEXT, value="larkfield  OPTICS", slot="company.name")
    why = answer.explanations[0]
    assert (why.value, why.record, why.spans) == ("Larkfield Optics", "company-1", ((0, 16),))
    assert "subj-active-introduce" in why.patterns
    assert (why.steps[0].stage, why.steps[-1].stage) == ("concepts", "verify")
    assert "[Larkfield Optics] has introduced" in str(answer)
    numbers = re.compile(r"for: .+ \(\+\d\.\d\d\)")
    assert not numbers.search(str(answer))
    assert numbers.search(str(explain(trained, TEXT, value="Larkfield", details=True)))


@pytest.mark.parametrize("threshold", [None, 0.05, 0.9])
def test_explanations_agree_with_the_output_and_each_ends_with_its_cause(trained, threshold):
    for line in (DEMO / "unseen.jsonl").read_text().splitlines()[:6]:
        options = {"wrapup_discourse": {"threshold": threshold}}
        doc = trained(json.loads(line)["text"], component_cfg=options)
        output = {
            (record.id, f"{record.type}.{slot}", index): value.confidence
            for record in doc._.records
            for slot, index, value in record.items()
        }
        reported = explain(trained, doc, threshold=threshold).explanations
        told = {(e.record, e.label, e.index): round(e.steps[-1].score, 4) for e in reported}
        assert told == output
        for each in trained.get_pipe("wrapup_discourse").explain(doc, threshold=threshold):
            deciding = [step for step in each.steps if step.stage not in ("merge", "split")]
            if each.reported:
                assert deciding[-1].accepted
            else:
                assert not all(step.accepted for step in deciding)


def test_a_link_is_asked_about_by_its_far_end(trained):
    made = first(trained, TEXT, value="Larkfield", slot="equipment.manufacturer")
    bought = first(trained, TEXT, value="Larkfield", slot="capability.purchaser")
    assert made.reported
    assert made.value == bought.value == "company 'Larkfield Optics'"
    assert not bought.reported
    assert "the purchaser of capability" in bought.steps[-1].question


def test_a_link_with_no_record_to_hold_it(written):
    text = "Norvik bought."
    assert "No deal record is reported" in str(explain(written, text, value="Norvik", slot="buyer"))


def test_a_text_that_the_first_pass_skips_is_pointed_out(written, monkeypatch):
    assert not explain(written, DEAL).notes
    skipping = SimpleNamespace(keeps=lambda text: False)
    monkeypatch.setattr(written.get_pipe("wrapup_discourse"), "first_pass", skipping)
    assert "--no-first-pass" in str(explain(written, DEAL))


def test_a_higher_threshold_is_named_as_the_cause(trained):
    why = first(trained, TEXT, value="Larkfield Optics", slot="company.name", threshold=1)
    assert not why.reported
    assert "threshold 1.00" in why.steps[-1].question


def test_words_that_became_no_node_are_scored_against_the_floor(trained):
    why = first(trained, TEXT, value="weather", slot="device.size")
    assert why.spans == ((TEXT.index("weather"), TEXT.index(" was")),)
    figures = re.search(r'"weather", scores (\S+), below the (\S+) that', why.steps[0].reasons[0])
    assert float(figures[1]) <= float(figures[2])


@pytest.mark.parametrize(
    ("value", "slot", "cause"),
    [
        ("Zebra Works", "company.name", "not in the text"),
        ("Zebra Works", None, "not in the text"),
        ("slightly", "company.name", '"slightly" is tagged as adverb'),
        ("bonder", "equipment.kind", "None of its keywords (bonder)"),
        ("weather", "equipment.kind", "not one of the slot's values (stepper, etcher"),
        ("weather", "equipment.manufacturer", "in no company record"),
    ],
)
def test_why_not(trained, value, slot, cause):
    answer = explain(trained, TEXT, value=value, slot=slot)
    assert cause in str(answer)
    assert not any(each.reported for each in answer.explanations)


@pytest.mark.parametrize("text", ["", " \n", "Hello"])
def test_every_slot_has_an_answer_in_a_text_with_nothing(trained, text):
    assert "Nothing is reported" in str(explain(trained, text))
    for slot in ("company.name", "equipment.kind", "equipment.status", "capability.process"):
        assert "not reported" in str(explain(trained, text, slot=slot))
        assert "not reported" in str(explain(trained, text, slot=slot, value="Hello"))


def test_a_written_dictionary_shows_the_pattern_that_an_entry_would_need(written):
    assert first(written, DEAL, value="the mill").record == "deal-1"
    why = first(written, DEAL, value="harbour", slot="target")
    assert why.patterns == ("dobj-active-praise",)
    assert said(why) == [
        'It is the object of "praised".',
        "No entry of the dictionary takes these words.",
    ]


def test_most_bounds_the_candidates_passed_over(trained):
    everything = explain(trained, TEXT, value="Larkfield", most=99)
    reported = [each for each in everything.explanations if each.reported]
    short = explain(trained, TEXT, value="Larkfield", most=0)
    assert short.explanations == reported
    assert short.left_out == len(everything.explanations) - len(reported)


def test_text_cannot_drive_the_terminal(written):
    printed = str(explain(written, "Norvik bought the mill. \x1b[2J\x07 Done.", value="mill"))
    assert r"\x1b[2J\x07" in printed
    assert "\x1b" not in printed


def test_bad_questions_are_refused(trained, sm):
    with pytest.raises(WrapupError, match=r"Did you mean 'company\.name'"):
        explain(trained, TEXT, slot="company.nmae")
    with pytest.raises(WrapupError, match="does not name one slot"):
        explain(trained, TEXT, slot="name")
    with pytest.raises(WrapupError, match="empty"):
        explain(trained, TEXT, value=" ")
    with pytest.raises(WrapupError, match="makes no records"):
        explain(sm, TEXT)


def test_banded_counts_are_worded_as_a_range_that_holds_the_count():
    for count in (*range(-300, 300), 5_000):
        words = in_words(Reason("word distance", rough(count)))
        ends = sorted(map(int, re.findall(r"-?\d+", words)))
        assert ends[0] <= count <= ends[-1]


def test_a_feature_with_no_wording_keeps_its_name():
    assert in_words(Reason("moon phase", "full", -0.5)) == "against: moon phase is full (-0.50)"


def test_the_command_shows_an_id3_path_with_its_counts(wrapup, tmp_path):
    keys, model, text = tmp_path / "keys.jsonl", tmp_path / "model", tmp_path / "a.txt"
    keys.write_text("".join((DEMO / "train.jsonl").read_text().splitlines(True)[:25]))
    text.write_text(TEXT)
    options = ("--schema", DEMO / "schema.yml", "--base", "en_core_web_sm", "--config", "id3")
    assert wrapup("train", "--train", keys, "--output", model, *options).code == 0
    question = "--value", "stepper", "--slot", "equipment.kind"
    result = wrapup("explain", model, text, *question, "--details")
    assert re.search(r"In training, \d+ of \d+ such cases were right", result.out)
    assert re.search(r"all training examples \(\d+ yes, \d+ no\)", result.out)


def test_the_command_picks_a_document_by_its_id(wrapup, demo_model, tmp_path):
    texts = tmp_path / "texts.jsonl"
    lines = [{"id": "other", "text": "Nothing."}, {"id": "optics", "text": TEXT}]
    texts.write_text("\n".join(map(json.dumps, lines)))
    result = wrapup("explain", demo_model, texts, "--id", "optics", "--value", "Summit", "--json")
    why = json.loads(result.out)["explanations"][0]
    assert (why["label"], why["value"]) == ("equipment.name", "Summit")
    assert "--id other" in wrapup("explain", demo_model, texts).err
    assert "Did you mean 'optics'?" in wrapup("explain", demo_model, texts, "--id", "optic").err
