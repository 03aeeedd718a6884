"""Closed slots that no keyword signals, and one record for every document."""

from random import Random

import pytest
from tiny import NAMES, trained, values

from spacy_wrapup import explain, to_line

CAUSES = {
    "weather": [
        "A storm blew the tiles off.",
        "Heavy snow lay on the beams.",
        "Hail hit the glass.",
    ],
    "crime": ["Thieves forced the door.", "A burglar took the safe.", "Vandals sprayed the wall."],
    "plumbing": ["A pipe burst in the loft.", "The drain was blocked.", "A tap was left running."],
}
EXTRAS = {"photos": "Pictures are attached.", "invoice": "The bill is enclosed."}
SLOTS = """{
  claimant: text,
  cause: {values: [weather, crime, plumbing, earthquake]},
  urgent: {values: [yes, no]},
  sent: {values: [photos, invoice], many: true}}"""


def claim(name, cause, sentence, urgent=False, sent=()):
    parts = [f"{name} wrote to us.", sentence, *map(EXTRAS.get, sent)]
    parts.append("Please come at once." if urgent else "There is no hurry.")
    slots = {"claimant": name, "cause": cause, "urgent": "yes" if urgent else "no", "sent": sent}
    return {"text": " ".join(parts), "records": [{"slots": slots}]}


def claims():
    rng = Random(0)
    for _ in range(90):
        cause = rng.choice([*CAUSES, None])
        sentence = rng.choice(CAUSES.get(cause, ["The form was signed."]))
        sent = [extra for extra in EXTRAS if rng.random() < 0.4]
        yield claim(rng.choice(NAMES), cause, sentence, rng.random() < 0.5, sent)


@pytest.fixture(scope="module", params=["per_document: true, ", ""], ids=["per document", "plain"])
def nlp(request, tmp_path_factory):
    schema = f"{{claim: {{{request.param}slots: {SLOTS}}}}}"
    return trained(tmp_path_factory.mktemp("claims"), schema, claims())


def cells(doc, slot):
    return sorted(value.value for value in values(doc, slot))


def test_a_category_is_learned_and_its_passage_is_the_evidence(nlp):
    sentence = "Thieves took the glass."
    doc = nlp(claim("Elena Park", None, sentence)["text"])
    [cause] = values(doc, "cause")
    assert (cause.value, cause.start) == ("crime", None)
    assert [doc.text[start:end] for start, end in cause.evidence] == [sentence]
    assert "training texts with this category" in str(explain(nlp, doc, slot="claim.cause"))


def test_yes_and_no_several_labels_and_empty_are_answers(nlp):
    doc = nlp(claim("Elena Park", None, "The form was signed.", True, list(EXTRAS))["text"])
    assert [cells(doc, s) for s in ("cause", "urgent", "sent")] == [
        [],
        ["yes"],
        ["invoice", "photos"],
    ]
    doc = nlp(claim("Elena Park", None, "The drain was blocked.")["text"])
    assert [cells(doc, s) for s in ("cause", "urgent", "sent")] == [["plumbing"], ["no"], []]


@pytest.mark.parametrize(
    "text", ["", " \n", "Nothing.", " ".join(c["text"] for c in claims())], ids=len
)
def test_every_document_has_one_record_only_if_the_schema_says_so(nlp, text):
    line = to_line(nlp(text))
    if nlp.get_pipe("wrapup_discourse").schema.records["claim"].per_document:
        assert [record["id"] for record in line["records"]] == ["claim-1"]
    elif not text.strip():
        assert line["records"] == []
    assert 0 <= line["certainty"] <= 1


def test_the_summary_says_how_each_slot_is_learned(nlp):
    summary = (nlp.path / "training.txt").read_text(encoding="utf-8")
    assert "claim.cause: chosen among 4 categories" in summary
    assert "claim.claimant: found in the text" in summary
