import json
import shutil

import pytest
import spacy

from spacy_wrapup import WrapupError

SCHEMA = {
    "records": {
        "deal": {
            "key": "buyer",
            "slots": {
                "buyer": "text",
                "target": "text",
                "kind": {"values": {"cash": ["cash"], "mixed": ["cash and stock"]}},
            },
        }
    }
}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    for name in ("wrapup_svo", "wrapup_concepts", "wrapup_coref", "wrapup_discourse"):
        nlp.add_pipe(name)
    nlp.get_pipe("wrapup_discourse").initialize(schema=SCHEMA)
    return nlp


def run(nlp, text, *entries):
    nlp.get_pipe("wrapup_concepts").initialize(schema=SCHEMA, entries=entries)
    return nlp(text)


def found(doc):
    return [(node.label, node.value) for node in doc._.concept_nodes]


BUYER = {"slot": "deal.buyer", "pattern": "subj-active-buy"}
TARGET = {"slot": "deal.target", "pattern": "dobj-active-buy"}


def test_a_written_pattern_gives_a_node_with_its_place_and_patterns(nlp):
    [node] = run(nlp, "On Monday, Norvik Corp. bought a mill.", BUYER)._.concept_nodes
    assert (node.slots, node.start, node.end) == ({"buyer": "Norvik Corp."}, 11, 23)
    assert "subj-active-buy" in node.patterns
    assert not node.negated


def test_the_longest_keyword_wins(nlp):
    assert found(run(nlp, "They paid in Cash and  stock, not cash.")) == [
        ("deal.kind", "mixed"),
        ("deal.kind", "cash"),
    ]


def test_nodes_can_come_from_entities_or_a_span_group(nlp):
    doc = run(nlp, "The mill is in France.", {"slot": "deal.target", "entity": "GPE"})
    assert found(doc) == [("deal.target", "France")]

    finder = nlp.get_pipe("wrapup_concepts")
    finder.initialize(schema=SCHEMA, entries=[{"slot": "deal.target", "spans": "sc", "label": "A"}])
    doc.spans["sc"] = [doc.char_span(4, 8, "A"), doc.char_span(15, 21, "B")]
    assert found(finder(doc)) == [("deal.target", "mill")]


def test_an_entry_can_forbid_a_value(nlp):
    never = {"slot": "deal.buyer", "keyword": "nobody", "never": True}
    assert found(run(nlp, "Nobody bought the mill.", BUYER, never)) == []


def test_untrained_stages_assemble_a_record(nlp):
    [record] = run(nlp, "Norvik bought the mill for cash.", BUYER, TARGET)._.records
    values = {name: value.value for name, value in record.slots.items()}
    assert values == {"buyer": "Norvik", "target": "mill", "kind": "cash"}
    assert not record.negated and not record.hypothetical


@pytest.mark.parametrize(
    ("text", "mark"),
    [("Norvik did not buy the mill.", "negated"), ("Norvik might buy the mill.", "hypothetical")],
)
def test_a_record_with_only_doubtful_evidence_is_marked(nlp, text, mark):
    [record] = run(nlp, text, BUYER, TARGET)._.records
    assert record.to_dict()[mark] is True


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"slot": "deal.buyr", "keyword": "x"}, "deal.buyer"),
        ({"slot": "deal.buyer"}, "one of"),
        ({"slot": "deal.kind", "keyword": "shares"}, "closed"),
        ({"slot": "deal.buyer", "svo": "*+buy+*"}, "role"),
        ({"slot": "deal.buyer", "keyword": "x", "confidence": 7}, "between 0 and 1"),
        ({"slot": "deal.buyer", "keyword": ["x"]}, "keyword cannot be"),
    ],
)
def test_a_bad_entry_is_refused_by_file_and_line(nlp, tmp_path, entry, message):
    path = tmp_path / "entries.jsonl"
    path.write_text(f"{json.dumps(BUYER)}\n\n{json.dumps(entry)}\n")
    with pytest.raises(WrapupError, match=f"entries.jsonl, line 3: .*{message}"):
        nlp.get_pipe("wrapup_concepts").initialize(schema=SCHEMA, entries=path)


@pytest.mark.parametrize("missing", ["wrapup_svo", "wrapup_concepts", "wrapup_coref"])
def test_a_component_names_the_one_that_it_lacks(nlp, missing):
    nlp.get_pipe("wrapup_concepts").initialize(schema=SCHEMA)
    with pytest.raises(WrapupError, match=f"Add {missing}"):
        nlp("Norvik bought the mill.", disable=[missing])


def test_a_learned_dictionary_finds_unseen_names(demo):
    doc = demo("Zyrbek Instruments has ordered a plasma etcher from Quolm Corp.")
    assert {("company.name", "Zyrbek Instruments"), ("company.name", "Quolm Corp.")} <= set(
        found(doc)
    )


def test_an_edit_of_the_saved_dictionary_changes_the_records(demo_model, tmp_path):
    model = shutil.copytree(demo_model, tmp_path / "model")
    with (model / "wrapup_concepts" / "dictionary.jsonl").open("a") as file:
        file.write('{"slot": "equipment.kind", "keyword": "aligner", "value": "stepper"}\n')
        file.write('{"slot": "company.name", "keyword": "Quolm", "never": true}\n')
    doc = spacy.load(model)("Zyrbek has ordered an I-line aligner from Quolm.")
    values = {value.value for record in doc._.records for _, _, value in record.items()}
    assert {"stepper", "Zyrbek"} <= values
    assert "Quolm" not in values
