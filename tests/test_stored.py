"""Files of format 1, as the first release saved them. Every later release must pass unchanged."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_wrapup import to_line
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema

STORED = Path(__file__).parent / "data" / "format-1"


def loaded(line):
    """Confidences may differ in their last digits from one processor to another."""
    return json.loads(line, parse_float=lambda text: pytest.approx(float(text), abs=0.02))


@pytest.mark.parametrize("learner", ["boosted", "id3"])
def test_a_saved_pipeline_gives_its_saved_records(learner):
    # The base is not ours to store, so only our components are kept here.
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_patterns").from_disk(STORED / "wrapup_patterns")
    nlp.add_pipe("wrapup_concepts").from_disk(STORED / "wrapup_concepts")
    nlp.add_pipe("wrapup_coref")
    builder = nlp.add_pipe("wrapup_discourse").from_disk(STORED / learner / "wrapup_discourse")
    assert builder.schema.to_dict() == read_schema(STORED / "schema.yml").to_dict()
    lines = list(map(loaded, (STORED / learner / "records.jsonl").read_bytes().splitlines()))
    assert any(line["records"] and line["matches"] for line in lines)
    assert [to_line(nlp(line["text"]), id=line["id"]) for line in lines] == lines


def test_saved_records_open_whole():
    path = STORED / "boosted" / "records.jsonl"
    documents = read_documents(path, read_schema(STORED / "schema.yml"))
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    assert [document.to_dict() for document in documents] == lines
