"""The programs in examples/."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rich.console import Console

from examples.show_records import as_tree
from spacy_wrapup import to_line
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

UNSEEN = Path(__file__).parent.parent / "assets" / "microelectronics" / "unseen.jsonl"


@pytest.fixture(scope="module")
def nlp(demo_model):
    return load_pipeline(demo_model)


@pytest.fixture(scope="module")
def calls(nlp):
    """Requests with different thresholds, and the answers that one thread gives to them."""
    texts = [json.loads(line)["text"] for line in UNSEEN.read_text(encoding="utf-8").splitlines()]
    requests = [{"text": t, "threshold": p} for t in texts[:4] for p in (None, 0.05, 1.0)]
    answers = [answer(nlp, request) for request in requests]
    assert any(a["records"] for a in answers[::3]) and not any(a["records"] for a in answers[2::3])
    return requests, answers


def answer(nlp, request):
    options = {"wrapup_discourse": {"threshold": request["threshold"]}}
    return to_line(nlp(request["text"], component_cfg=options))


def test_one_pipeline_serves_threads_with_a_threshold_each(nlp, calls):
    requests, answers = calls
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda request: answer(nlp, request), requests)) == answers


def test_service(demo_model, calls, monkeypatch):
    testclient = pytest.importorskip("fastapi.testclient", reason="needs the dev extra")
    from examples import service

    nlp = load_pipeline(demo_model)
    monkeypatch.setenv("WRAPUP_MODEL", "loaded")
    monkeypatch.setattr(service, "load_pipeline", {"loaded": nlp}.get)
    requests, answers = calls
    with testclient.TestClient(service.create_app()) as client, ThreadPoolExecutor(6) as threads:
        size = len(nlp.vocab.strings)
        replies = threads.map(lambda request: client.post("/extract", json=request), requests)
        assert [reply.json() for reply in replies] == answers
        assert len(nlp.vocab.strings) == size

        dated = client.post("/extract", json={"text": "", "date": "2024-03-05"}).json()
        assert (dated["date"], dated["records"]) == ("2024-03-05", [])
        assert client.post("/extract", json={"text": "", "threshold": 2}).status_code == 422


def test_records_are_shown_as_a_tree_even_in_a_cycle():
    slots = {"name": "text", "partner": {"to": "firm"}}
    schema = Schema.from_dict({"records": {"firm": {"key": "name", "slots": slots}}})
    records = [
        Record("a", "firm", {"name": Value("[red]Norvik"), "partner": Value("b")}),
        Record("b", "firm", {"name": Value("Halden"), "partner": Value("a")}, inferred=True),
    ]
    console = Console(record=True)
    console.print(as_tree(Document("d1", "A text.", records), schema))
    assert [line.strip(" │└├─") for line in console.export_text().splitlines()] == [
        "d1",
        "A text.",
        "a  name=[red]Norvik",
        "partner → b  name=Halden  (inferred)",
        "partner → a  name=[red]Norvik",
    ]
