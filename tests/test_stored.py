"""Files of format 1, as the first release saved them. They are never written again."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from conftest import DEMO

from spacy_wrapup import to_line
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.scoring.scores import score_documents

STORED = Path(__file__).parent / "data" / "format-1"


def loaded(line):
    """Confidences may differ in their last digits from one processor to another."""
    return json.loads(line, parse_float=lambda text: pytest.approx(float(text), abs=0.02))


def in_format_1(line):
    """Without the fields that have been added since."""
    new = ("evidence", "negated", "hypothetical")

    def as_it_was(fields):
        return {k: v for k, v in fields.items() if "value" not in fields or k not in new}

    del line["certainty"], line["sentences"]
    return json.loads(json.dumps(line), object_hook=as_it_was)


# Strict F1 on the demo's 170 stories, as the first release scored these files.
@pytest.mark.parametrize(("learner", "f1"), [("boosted", 0.7524), ("id3", 0.6316)])
def test_a_saved_pipeline_gives_its_saved_records_and_scores_as_it_did(learner, f1):
    # The base is not ours to store, so only our components are kept here.
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_patterns").from_disk(STORED / "wrapup_patterns")
    nlp.add_pipe("wrapup_concepts").from_disk(STORED / "wrapup_concepts")
    nlp.add_pipe("wrapup_coref")
    builder = nlp.add_pipe("wrapup_discourse").from_disk(STORED / learner / "wrapup_discourse")
    schema = read_schema(STORED / "schema.yml")
    assert builder.schema.to_dict() == schema.to_dict()
    lines = list(map(loaded, (STORED / learner / "records.jsonl").read_bytes().splitlines()))
    assert any(line["records"] and line["matches"] for line in lines)
    assert [in_format_1(to_line(nlp(x["text"]), id=x["id"])) for x in lines] == lines

    gold = [
        d for name in ("train", "unseen") for d in read_documents(DEMO / f"{name}.jsonl", schema)
    ]
    docs = nlp.pipe(document.text for document in gold)
    found = [replace(d, records=doc._.records) for d, doc in zip(gold, docs, strict=True)]
    assert score_documents(schema, found, gold).overall.f1 == pytest.approx(f1, abs=0.01)


def test_saved_records_open_whole():
    path = STORED / "boosted" / "records.jsonl"
    documents = read_documents(path, read_schema(STORED / "schema.yml"))
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    assert [document.to_dict() for document in documents] == lines
