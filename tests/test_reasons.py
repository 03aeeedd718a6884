"""Reasons as sentences: each must be true of the text, of the keys and of the output."""

import json
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
import spacy
from conftest import DEMO
from hypothesis import given
from hypothesis import strategies as st
from tiny import NAMES, trained

from spacy_wrapup import explain
from spacy_wrapup.components.results import to_document
from spacy_wrapup.discourse.sentences.phrasing import beside
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ANSWER, ConceptNode
from spacy_wrapup.model.records import Value
from spacy_wrapup.report.inquiry import Inquiry
from spacy_wrapup.report.reasons import Reasons
from spacy_wrapup.scoring.alignment import addressed

STORIES = [json.loads(line)["text"] for line in (DEMO / "unseen.jsonl").read_bytes().splitlines()]
FORMAT_1 = Path(__file__).parent / "data" / "format-1"
LAUNCH = "Larkfield Optics has introduced the Summit stepper for I-line lithography."
SALES = """{sale: {per_document: true, slots: {
  buyer: text,
  seller: {kind: name, list: [NORVIK Inc., Halden Ltd]},
  day: date,
  reason: {values: [debt, age]}}}}"""
REASONS = {"debt": "The bank had called the loan.", "age": "The owner wished to retire."}


def said(nlp, text, **question):
    return [each.text for each in explain(nlp, text, **question).explanations[0].sentences]


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    """Of its 24 subjects of "bought", the keys have 21 as the buyer."""
    lines = []
    for number, (name, reason) in enumerate(product(NAMES, REASONS)):
        seller, entry = ("Norvik", "NORVIK Inc.") if number % 3 else ("Halden", "Halden Ltd")
        slots = {"seller": entry, "day": f"{number + 1:02}/03/2020", "reason": reason}
        text = f"{name} bought the mill from {seller} on {number + 1} March 2020. {REASONS[reason]}"
        lines.append(
            {"text": text, "records": [{"slots": slots | {"buyer": name} if number > 2 else slots}]}
        )
    return trained(tmp_path_factory.mktemp("sales"), SALES, lines)


SALE = "David Roe bought the mill from Norvik on 25 March 2021. The bank had called the loan."


def test_words_have_their_role_and_its_count_in_training(sales):
    sentences = said(sales, SALE, slot="buyer")
    assert sentences[0] == (
        'It is the subject of "bought", which marked this slot in 21 of 24 training cases.'
    )
    assert "The same words filled this slot in 2 training documents." in sentences
    assert any(re.match('In its favour, by training: .*"bought" after it', s) for s in sentences)


def test_a_name_has_its_entry_and_a_date_its_reading(sales):
    listed = """It matches the entry "NORVIK Inc." of the slot's list."""
    assert listed in said(sales, SALE, slot="seller")
    unlisted = said(sales, SALE.replace("Norvik", "Quolm"), slot="seller", value="Quolm")
    assert "It matches no one entry of the slot's list." in unlisted
    assert said(sales, SALE, slot="day")[-3:-1] == [
        "It reads as the date 2021-03-25.",
        'In the manner of the training keys, it is written "25/03/2021".',
    ]


def test_a_category_has_its_rank_its_words_and_its_passage(sales):
    rank, words, passage, *_ = explain(sales, SALE, slot="reason").explanations[0].sentences
    assert "the likeliest of the slot's 2 categories" in rank.text
    assert set(re.findall('"(.*?)"', words.text)) == {"bank", "called", "loan"}
    assert [SALE[start:end] for start, end in passage.passages] == [REASONS["debt"]]
    assert "number 2 of the slot's 2" in said(sales, SALE, slot="reason", value="age")[0]


def test_links_defaults_and_inferred_records(demo):
    assert said(demo, LAUNCH, slot="equipment.manufacturer")[:2] == [
        'It links the equipment with "Summit" to the company with "Larkfield Optics".',
        '"Summit" goes with "stepper", the object of "introduced", and "Larkfield Optics" is the '
        'subject of "introduced".',
    ]
    assert said(demo, LAUNCH, slot="equipment.kind")[0].startswith('The text has "stepper", a key')
    assert "so this is a default" in said(demo, LAUNCH, slot="equipment.status")[0]
    assert said(demo, LAUNCH, slot="capability.process")[0] == (
        'No capability was clearly found for the lithography with "I-line", so one is inferred '
        "with that as its process."
    )
    passed_over = said(demo, LAUNCH, slot="capability.purchaser", value="Larkfield")
    assert passed_over[0].startswith("It would link the capability")


def untrained(schema, entries, base="en_core_web_sm"):
    nlp = spacy.load(base)
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_concepts").initialize(schema=schema, entries=entries)
    nlp.add_pipe("wrapup_coref")
    nlp.add_pipe("wrapup_discourse").initialize(schema=schema)
    return nlp


ROLES = [
    ("subj-active-buy", "Norvik bought the mill.", 'is the subject of "bought"'),
    ("subj-active-buy", "Halden and Norvik bought it.", 'is the subject of "bought"'),
    ("subj-passive-sell", "Norvik was sold.", 'is the subject of the passive "sold"'),
    ("dobj-active-take_over", "They took over Norvik.", 'is the object of "took over"'),
    ("pp-passive-buy-by", "It was bought by Norvik.", 'is the object of "bought by"'),
    ("pp-active-buy-from", "We bought it from Norvik.", 'is the object of "bought ... from"'),
    ("pp-noun-stake-in", "He has a stake in Norvik.", 'is the object of "stake in"'),
    ("poss-noun-mill", "They saw Norvik's mill.", 'is the possessor of "mill"'),
    (
        "subj-verb-infinitive-agree-pay",
        "Norvik agreed to pay.",
        'is the subject of "pay" after the verb "agree"',
    ),
    (
        "subj-aux-be-winner",
        "Norvik is the winner.",
        'is the subject of "be" with "winner" as its object',
    ),
    (
        "subj-active-strike",
        "Members of Norvik struck the town.",
        'goes with "Members", the subject of "struck"',
    ),
]


@pytest.fixture(scope="module")
def written():
    slots = {"party": {"many": True}, "price": {"ask": "What was paid?"}, "agent": {"to": "firm"}}
    schema = {"records": {"deal": {"slots": slots}, "firm": {"slots": {"name": "text"}}}}
    entries = [{"slot": "deal.party", "pattern": name} for name in {row[0] for row in ROLES}]
    return untrained(schema, entries)


@pytest.mark.parametrize(("pattern", "text", "role"), ROLES)
def test_each_shape_of_pattern_has_its_words(written, pattern, text, role):
    answer = explain(written, text, value="Norvik", slot="party", most=9)
    sentence = f"It {role}, which a written entry of the dictionary takes for this slot."
    assert sentence in [each.sentences[0].text for each in answer.explanations]


def test_an_answer_has_its_question_and_its_passage(written):
    text = "It rained. Norvik bought the mill for ten crowns through Halden. Then it cleared."
    doc = written(text, disable=["wrapup_coref", "wrapup_discourse"])

    def answer(label, words, *replies):
        start, scores = text.index(words), {ANSWER: replies[0][-1]}
        place = start, start + len(words), start
        node = ConceptNode(*label.split("."), words, *place, (), False, False, 0.9, scores)
        doc.user_data[stored.NODES]["nodes"].append(list(node._replace(replies=replies)))

    norvik = text.index("Norvik")
    other = "deal.price", "What did Quolm pay?", 3, 0.9
    answer("deal.price", "crowns", other, ("deal.price", "What did Norvik pay?", norvik, 0.82))
    answer("firm.name", "Halden", ("deal.agent", "Who acted for Norvik?", norvik, 0.999))
    doc = written.get_pipe("wrapup_coref")(doc)
    printed = str(explain(written, doc, slot="price"))
    assert (
        '  Asked "What did Norvik pay?", the reader gave it a chance of 82% as the answer.\n'
        "    > Norvik bought the mill for ten [crowns] through Halden.\n"
    ) in printed
    assert "Quolm" not in printed
    unanswered = 'The question "What was paid?" gave no answer with these words.'
    assert said(written, doc, slot="price", value="mill")[0] == unanswered
    assert '"Who acted for Norvik?", the reader gave it a chance of over 99%' in str(
        explain(written, doc, slot="agent")
    )
    assert "Asked" not in str(explain(written, doc, slot="firm.name"))


@pytest.mark.parametrize("learner", ["boosted", "id3"])
def test_a_pipeline_of_format_1_claims_no_counts_that_it_lacks(learner):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_concepts").from_disk(FORMAT_1 / "wrapup_concepts")
    nlp.add_pipe("wrapup_coref")
    nlp.add_pipe("wrapup_discourse").from_disk(FORMAT_1 / learner / "wrapup_discourse")
    printed = "\n".join(str(explain(nlp, text)) for text in STORIES[:4])
    assert "which the dictionary counts for this slot." in printed
    assert "training cases" not in printed


@pytest.mark.parametrize("threshold", [0, 0.05, 0.9, 0.97, 1])
def test_the_threshold_of_some_records_need_not_be_repeated(demo, threshold):
    options = {"wrapup_discourse": {"threshold": threshold}}
    for text in STORIES[:5]:
        document = to_document(demo(text, component_cfg=options))
        inquiry = Inquiry(demo, document)
        assert inquiry.records == document.records
        reasons = Reasons(inquiry, document.records)
        for address, held in addressed(inquiry.schema, document.records).items():
            assert "note" not in reasons.of_reported(address, *held)
        for each in inquiry.explanations:
            assert reported_by(each.sentences) == each.reported


def reported_by(sentences):
    """The outcome as a reader would take it from the last sentence, whose figures must agree."""
    last = sentences[-1].text
    if figures := re.match(r"Its confidence of (\S+) (reaches|is below) .*?, (\d\.\d+)", last):
        assert (float(figures[1]) >= float(figures[3])) == (figures[2] == "reaches")
        return (figures[2] == "reaches") != ("but these records" in last)
    return last.startswith("It is reported all the same")


def test_the_command_finds_the_threshold_of_its_input(wrapup, demo_model, tmp_path):
    texts, records = tmp_path / "launch.txt", tmp_path / "records.jsonl"
    texts.write_text(LAUNCH)
    assert wrapup("extract", demo_model, texts, "-o", records, "--threshold", 1).code == 0
    printed = wrapup("explain", demo_model, records, "--value", "Summit").out
    assert "equipment.name = Summit: not reported" in printed
    assert "but these records are what it gives at a higher one." in printed


def test_records_that_a_person_changed_are_not_put_down_to_a_threshold(demo):
    draft = to_document(demo(LAUNCH))
    company = draft.records[0]
    inquiry = Inquiry(demo, replace(draft, records=[company], reviewed=True))
    assert inquiry.records == draft.records
    slot = inquiry.schema.slot("equipment", "name")
    why = Reasons(inquiry, [company]).of_missed(slot, Value("Summit"))
    assert why["note"].startswith("The pipeline gives it, but it is not among these records.")


@given(st.floats(0, 1), st.floats(0, 1))
def test_figures_never_contradict_their_order(score, bar):
    one, other = map(float, beside(score, bar))
    assert abs(one - score) <= 0.00501
    assert (one < other) == (score < bar) or abs(score - bar) < 1e-7
