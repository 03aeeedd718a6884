"""Denied, repeated and keyless values, and what a saved pipeline may hold."""

from itertools import product

import joblib
import pytest
import spacy
from tiny import NAMES, trained, values

from spacy_wrapup import explain, to_line

THINGS = ["mill", "barn", "bridge", "school"]


def story(text, **slots):
    return {"text": text, "records": [{"slots": slots}]}


@pytest.fixture(scope="module")
def builders(tmp_path_factory):
    """Its keys never hold a denied value, and every record has its builder."""
    lines = [
        story(f"{name} built the {thing} last year.", builder=name, built=thing)
        for name, thing in product(NAMES, THINGS)
    ]
    lines[0]["text"] += " Her file is Qzxvbn 48151623, kept by Wxyzzy."
    lines[1] = story(
        "Zorbax Quuxley built the mill last year.", builder="Zorbax Quuxley", built="Plughmill"
    )
    folder = tmp_path_factory.mktemp("builders")
    # Models that are fitted in other processes would be lost.
    with joblib.parallel_config(backend="loky"):
        return trained(folder, "{job: {slots: {builder: text, built: text}}}", lines)


def test_a_denied_value_is_left_out_and_explained(builders):
    assert [v.value for v in values(builders("Elena Park built the barn."), "builder")] == [
        "Elena Park"
    ]
    text = "Elena Park never built the barn last year."
    assert builders(text, component_cfg={"wrapup_discourse": {"threshold": 0.05}})._.records == []
    assert "denies it" in str(explain(builders, text, value="Elena Park", threshold=0.05))


def test_a_value_that_is_also_affirmed_stays(builders):
    doc = builders("Elena Park never built the mill. Elena Park built the barn last year.")
    assert {(v.value, v.negated) for v in values(doc, "builder")} == {("Elena Park", False)}


def test_no_record_lacks_a_key_that_the_gold_always_has(builders):
    for threshold in (0.05, 0.3, 0.6):
        doc = builders(
            "It built the barn last year.",
            component_cfg={"wrapup_discourse": {"threshold": threshold}},
        )
        assert all("builder" in record.slots for record in doc._.records)
    assert values(builders("Elena Park built the barn last year."), "built")


def test_a_saved_pipeline_holds_nothing_that_only_one_document_says(builders):
    saved = b"".join(p.read_bytes() for p in builders.path.rglob("*") if p.is_file()).lower()
    assert b"subj-active-build" in saved
    for private in (b"qzxvbn", b"48151623", b"wxyzzy", b"zorbax", b"quuxley", b"plughmill"):
        assert private not in saved


def test_where_the_keys_record_denied_values_they_are_marked(tmp_path):
    signs = ["fever", "cough", "nausea", "pain", "rash", "swelling"]
    lines = [
        story(f"{name} has {article} {sign} today.", patient=name, sign=sign)
        for name, sign, article in product(NAMES[:4], signs, ("a", "no"))
    ]
    nlp = trained(tmp_path, "{visit: {slots: {patient: text, sign: text}}}", lines)
    for article, marks in (("no", {"negated": True}), ("a", {})):
        [record] = to_line(nlp(f"Elena Park has {article} rash today."))["records"]
        sign = record["slots"]["sign"]
        assert {name: sign[name] for name in ("value", "negated") if name in sign} == {
            "value": "rash",
            **marks,
        }


@pytest.fixture(scope="module")
def written():
    schema = {"records": {"raid": {"slots": {"found": {"many": True}}}}}
    entries = [
        {"slot": "raid.found", "pattern": f"dobj-active-{verb}"} for verb in ("find", "seize")
    ]
    entries += [{"slot": "raid.found", "keyword": "15 kg of dynamite", "confidence": 0.95}]
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_concepts").initialize(schema=schema, entries=entries)
    nlp.add_pipe("wrapup_coref")
    nlp.add_pipe("wrapup_discourse").initialize(schema=schema)
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police found 15 kg of dynamite.", ["15 kg of dynamite"]),
        ("Police found dynamite. They showed 15 kg of dynamite.", ["15 kg of dynamite"]),
        ("Police found rifles and dynamite.", ["rifles", "dynamite"]),
        ("Police found bombs and car bombs.", ["bombs", "car bombs"]),
    ],
)
def test_one_thing_is_reported_once_in_a_slot(written, text, expected):
    assert [value.value for value in values(written(text), "found")] == expected


def test_a_value_can_be_part_of_a_token(tmp_path):
    def notice(name, hour):
        start, end = f"{hour}:00 PM", f"{hour + 1}:30 PM"
        return story(
            f"{name} will speak today. Time: {start}-{end} in the hall.", start=start, end=end
        )

    lines = [notice(name, hour) for name, hour in product(NAMES[:6], range(1, 6))]
    nlp = trained(tmp_path, "{talk: {slots: {start: text, end: text}}}", lines)
    doc = nlp(notice("Elena Park", 7)["text"])
    assert "PM-8:30" in [token.text for token in doc]
    found = [value for slot in ("start", "end") for value in values(doc, slot)]
    assert [value.value for value in found] == ["7:00 PM", "8:30 PM"]
    assert all(doc.text[value.start : value.end] == value.value for value in found)
