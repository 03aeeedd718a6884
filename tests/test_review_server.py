"""`wrapup review` without a browser: what it refuses, what it keeps, and what it counts."""

import signal
import socket
import sys
import time

import httpx
import psutil
import pytest
from browsing import Server, read_lines, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import documents, schemas

from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.report.entries import Listing
from spacy_wrapup.review.corrections import as_key, from_page
from spacy_wrapup.review.figures import judge, trust
from spacy_wrapup.review.inputs import read_inputs

SCHEMA = "records: {sale: {slots: {item: text, day: date}}}"
SALES = Schema.from_dict({"records": {"sale": {"slots": {"item": "text", "day": "date"}}}})
TEXTS = [{"id": f"d{n}", "text": f"We sold lamp{n}."} for n in range(30)]


def sale(**slots):
    return [{"id": "s", "type": "sale", "slots": slots}]


@pytest.fixture
def files(tmp_path):
    """A run whose drafts are right from a confidence of 0.08 up, and the options for it."""
    (tmp_path / "schema.yml").write_text(SCHEMA)
    run = [
        line | {"reviewed": False, "records": sale(item={"value": "lamp", "confidence": n / 100})}
        for n, line in enumerate(TEXTS)
    ]
    source, output = write_lines(tmp_path / "run.jsonl", run), tmp_path / "out.jsonl"
    return source, "--schema", tmp_path / "schema.yml", "--every", 0, "--output", output


def save(client, id, state, item=None, revision=None):
    shown = client.get("document", params={"id": id}).json()
    records = shown["records"]
    if item:
        records = [{"id": "s", "type": "sale", "values": [{"slot": "item", "value": item}]}]
    change = {"revision": revision or shown["revision"], "state": state, "records": records}
    draft = {"records": shown["records"], "pipeline": shown.get("pipeline")}
    return client.put("document", params={"id": id}, json=change | {"draft": draft})


def client_of(server):
    return httpx.Client(base_url=server.address, trust_env=False, timeout=60)


def test_only_its_own_page_is_answered(files, wrapup):
    with Server(*files) as server, client_of(server) as client:
        root, token, _ = server.address.rsplit("/", 2)
        assert client.get("", headers={"Origin": root}).status_code == 200
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {own.laddr.ip for own in sockets} == {"127.0.0.1"}
        for path in ("/", "/status", f"/{token[:-1]}/status", f"/{token}x/", "/é/", "/docs"):
            assert client.get(root + path).status_code == 403
        for headers in (
            {"Host": "other.example"},
            {"Host": "127.0.0.1.other.example"},
            {"Origin": "http://other.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
        ):
            assert client.get("status", headers=headers).status_code == 403
            assert client.post("train", headers=headers).status_code == 403
        assert client.get("document", params={"id": "../run"}).status_code == 404
        for records in ([{}], [{"id": "s", "type": "car", "values": []}], [{"values": [3]}], 7):
            change = {"revision": "", "state": "changed", "records": records}
            assert client.put("document", params={"id": "d1"}, json=change).status_code == 422
        assert "another `wrapup review`" in wrapup("review", *files).err
        if sys.platform != "win32":
            assert files[-1].with_suffix(".review").stat().st_mode & 0o077 == 0
            server.process.send_signal(signal.SIGINT)
            said = server.process.communicate()[1]
            assert server.process.returncode == 0
            assert said.startswith("wrapup: confirmed documents: 0") and said.count("\n") == 1


def test_keys_and_scores_outlive_the_server(files):
    output = files[-1]
    earlier = {"id": "earlier", "text": "We sold a rug.", "records": []}
    write_lines(output, [earlier]).write_bytes(output.read_bytes().rstrip())
    with Server(*files) as server, client_of(server) as client:
        assert client.get("status").json()["sequence"][:3] == ["d0", "d1", "d2"]
        for n in range(28):
            assert save(client, f"d{n}", "confirmed", "rug" if n < 8 else None).status_code == 200
        # The same change again is no conflict, but another one is.
        assert save(client, "d0", "confirmed", "rug", revision="old").status_code == 200
        assert save(client, "d0", "confirmed", "mat", revision="old").status_code == 409
        before = client.get("progress").json()
        assert (before["orders"], before["points"][-1]["documents"]) == ({"doubt": 28}, 28)
        assert [before["points"][n]["unchanged"] for n in (7, 15, 27)] == [0, 0.5, 1]
        wanted = {"threshold": 0.07, "right": 20, "above": 21, "values": 2, "values_above": 2}
        assert wanted.items() <= before["trust"].items()
        server.kill()

        server.start()
        assert client.get("progress").json() == before
        assert save(client, "d3", "changed", "mat").status_code == 200
        ids = ["earlier", *(f"d{n}" for n in range(28) if n != 3)]
        assert [line["id"] for line in read_lines(output)] == ids
        everything = client.get("download", params={"kind": "jsonl", "drafts": True}).text
        assert everything.count('"reviewed": false') == 3

        # What the user does to the output is never written over.
        write_lines(output, [earlier, TEXTS[5] | {"records": sale(item="vase")}])
        refused = save(client, "d29", "confirmed")
        assert refused.status_code == 503 and "changed by another program" in refused.text
        server.kill()
        server.start()
        states = {row["id"]: row["state"] for row in client.get("status").json()["rows"]}
        assert (states["d5"], states["d6"], states["d28"]) == ("confirmed", "changed", "new")
        assert "vase" in client.get("document", params={"id": "d5"}).text


def test_documents_that_teach_come_next_but_the_open_one_keeps_its_place(files):
    source, *options = files
    subjects = ["lamps and rugs"] * 20 + [f"qx{n}z" for n in range(10)]
    lines = [{"id": f"d{n}", "text": f"{own} {own}"} for n, own in enumerate(subjects)]
    with Server(write_lines(source, lines), *options) as server, client_of(server) as client:
        status = client.get("status").json()
        client.get("document", params={"id": "d29"})
        later = {"since": status["tick"], "of": status["run"]}
        for _ in range(300):
            if sequence := client.get("status", params=later).json()["sequence"]:
                break
            time.sleep(0.2)
        # One of the twenty that are alike tells most about the others.
        assert sequence[0] == "d29" and int(sequence[1][1:]) < 20
        client.post("order", params={"order": "file"})
        assert client.get("status").json()["sequence"] == [line["id"] for line in lines]


def test_a_wrong_set_up_is_refused_before_anything_is_lost(files, wrapup, tmp_path):
    source, *options, output = files

    def refusal(*arguments):
        result = wrapup("review", *arguments)
        assert result.code == 1
        return result.err

    assert "both read and written" in refusal(source, *options, source)
    assert "ends in .jsonl" in refusal(source, *options, tmp_path / "out.csv")
    assert "--schema" in refusal(source, "--output", output)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen on port" in refusal(*files, "--port", taken.getsockname()[1])
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").touch()
    assert "--save-to" in refusal(*files, "--save-to", tmp_path / "mine")
    output.write_bytes(source.read_bytes())
    assert "nobody has confirmed" in refusal(*files)
    write_lines(output, [{"id": "d1", "text": "Other words.", "records": []}])
    assert "another text for document 'd1'" in refusal(*files)
    output.with_suffix(".review").write_text("not a database, " * 100)
    assert "cannot be opened" in refusal(*files)


def test_documents_come_from_tables_and_keys_may_be_about_them(files, wrapup, tmp_path):
    def read(path, train=()):
        return read_inputs([path], train, SALES, {"notify": lambda _: None})

    (texts := tmp_path / "texts.csv").write_text("id,text\na,We sold a rug.\nb,We sold a mat.\n")
    (keys := tmp_path / "keys.csv").write_text("document,item\na,rug\n")
    waiting, [key] = read(texts, [keys])
    assert [(d.id, d.records) for d in waiting] == [("b", None)]
    assert key.text == "We sold a rug."
    for name in ("run.csv", "run.xlsx"):
        assert wrapup("convert", *files[:3], "--output", tmp_path / name).code == 0
        drafts = {d.id: d for d in read(tmp_path / name)[0]}
        assert drafts["d7"].records[0].slots["item"].confidence == 0.07
        assert not drafts["d7"].reviewed


def test_the_right_words_with_the_wrong_code_needed_a_change():
    def dated(coded):
        return [Record("s", "sale", {"day": Value("03/04/2018", coded=coded, confidence=0.9)})]

    key = Document("d", "On 03/04/2018.", dated("2018-04-03"))
    assert judge(SALES, key, dated("2018-04-03")).is_unchanged
    assert judge(SALES, key, dated("2018-03-04")).values == [(0.9, False)]


def test_trust_needs_enough_values_and_all_those_of_one_confidence():
    def judged(count, confidence, item):
        draft = [Record("s", "sale", {"item": Value(item, confidence=confidence)})]
        key = Document("d", "lamp", [Record("s", "sale", {"item": Value("lamp")})])
        return [judge(SALES, key, draft)] * count

    assert "threshold" not in trust(judged(19, 0.9, "lamp"), [])
    mixed = judged(20, 0.9, "lamp") + judged(9, 0.5, "lamp") + judged(2, 0.5, "rug")
    found = trust(mixed, [[0.9, 0.95], [0.89, 1.0], []])
    assert (found["threshold"], found["values_above"], found["drafts_above"]) == (0.9, 3, 1)
    # Wilson's interval for 20 of 20 is n / (n + z²).
    assert found["lowest"] == pytest.approx(0.8389, abs=1e-4)


@settings(max_examples=20)
@given(st.data())
def test_accepting_any_draft_gives_the_same_records(data):
    schema = data.draw(schemas())
    [document, *_] = data.draw(documents(schema, gold=True))
    back = from_page(schema, document, Listing(schema, document).records())
    assert as_key(schema, back) == as_key(schema, document.records)
