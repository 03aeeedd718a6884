"""`wrapup extract`: order, failures, resuming, the first pass, processes and a Dask cluster."""

import bz2
import csv
import gzip
import io
import json
import lzma
import multiprocessing
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy

from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import ForeignTextWarning, WrapupError
from spacy_wrapup.learners.first_pass import FirstPass
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.running.extractor import Extractor
from spacy_wrapup.running.journal import open_journal
from spacy_wrapup.running.sources import read_sources
from spacy_wrapup.training.parsing import parse

CODE = Path(__file__).with_name("tripwire.py")
BUYERS = ["Norvik", "Halden", "Brevik"]
# Two whole batches and a part of a third.
COUNT = 260


@pytest.fixture(scope="module")
def nlp():
    nlp = load_pipeline("en_core_web_sm", code=[CODE])
    schema = Schema.from_dict({"records": {"deal": {"key": "buyer", "slots": {"buyer": "text"}}}})
    entry = {"slot": "deal.buyer", "pattern": "subj-active-buy", "confidence": 0.8}
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_concepts").initialize(schema=schema, entries=[entry])
    nlp.add_pipe("wrapup_coref")
    nlp.add_pipe("wrapup_discourse").initialize(schema=schema)
    nlp.add_pipe("tripwire")
    return nlp


@pytest.fixture(scope="module")
def model(nlp, tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    nlp.to_disk(path)
    return path


@pytest.fixture
def extract(wrapup, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: wrapup("extract", model, *arguments, "--code", CODE)


def documents(count=COUNT, **meta_by_id):
    return [
        {"id": f"d{n}", "text": f"{BUYERS[n % 3]} bought it.", "meta": meta_by_id.get(f"d{n}", {})}
        for n in range(count)
    ]


def as_lines(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def write(lines, name="in.jsonl"):
    Path(name).write_text(as_lines(lines))
    return name


def read(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def buyers(lines):
    return [(x["id"], [r["slots"]["buyer"]["value"] for r in x["records"]]) for x in lines]


def expected(count=COUNT):
    return [(f"d{n}", [BUYERS[n % 3]]) for n in range(count)]


def armed(number):
    Path("armed").write_text(str(int(number)))
    return {"signal": str(Path("armed").resolve())}


def files():
    return sorted(path.name for path in Path().iterdir())


def test_standard_input_to_standard_output_keeps_the_users_fields(extract, monkeypatch):
    line = {"id": "a", "text": "Norvik bought it.", "date": "2024-03-05", "meta": [1], "shelf": 2}
    stale = {"records": [], "skipped": True}
    stream = io.TextIOWrapper(io.BytesIO(as_lines([line | stale]).encode()))
    monkeypatch.setattr(sys, "stdin", stream)
    result = extract("-")
    found = json.loads(result.out)
    assert buyers([found]) == [("a", ["Norvik"])]
    del found["records"]
    assert found == {**line, "reviewed": False, "certainty": found["certainty"]}
    assert result.code == 0 and files() == []


def test_threshold_and_a_table(extract):
    source = write(documents(2))
    assert buyers([json.loads(extract(source, "--threshold", 0.95).out.splitlines()[0])]) == [
        ("d0", [])
    ]
    assert extract(source, "-o", "out.csv").code == 0
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert [row["buyer"] for row in csv.DictReader(file)] == ["Norvik", "Halden"]


def test_pages_survive_and_a_damaged_pdf_stops_nothing(extract):
    Path("cut.pdf").write_bytes(b"%PDF-1.4")
    letter = Path(__file__).parents[1] / "assets/grant-letters/unseen/letter-141.pdf"
    result = extract("cut.pdf", letter, "-o", "out.jsonl")
    assert result.code == 1 and "cut.pdf: this PDF is damaged" in result.err
    assert [line["pages"] for line in read()] == [[0]]


def test_failures_go_to_the_error_file_and_the_run_goes_on(extract):
    lines = documents(4, d1={"raise": "no luck"})
    Path("in.jsonl").write_text(as_lines(lines[:3]) + '{"id": "cut\n' + as_lines(lines[3:]))
    result = extract("in.jsonl", "-o", "out.jsonl")
    assert result.code == 1 and "2 of 5 documents failed" in result.err
    assert buyers(read()) == [pair for pair in expected(4) if pair[0] != "d1"]
    failed, unread = read("out.jsonl.errors.jsonl")
    assert failed == {**lines[1], "error": "RuntimeError: no luck"}
    assert "in.jsonl, line 4" in unread["error"]

    assert extract(write(documents(4)), "-o", "out.jsonl", "--overwrite").code == 0
    assert files() == ["in.jsonl", "out.jsonl"]


def test_nothing_that_a_user_made_is_lost(extract):
    source = write(documents(1, d0={"raise": "no luck"}))
    Path("out.jsonl").write_text("corrections")
    for arguments, message in [
        ((source, "-o", "out.jsonl"), "--overwrite"),
        ((source, "-o", source, "--overwrite"), "both read and written"),
        ((source, "absent.jsonl", "-o", "out.jsonl", "--overwrite"), "no such file"),
        ((source, "-o", "out.jsonl", "--overwrite"), "1 of 1 documents failed"),
    ]:
        result = extract(*arguments)
        assert result.code == 1 and message in result.err
    assert Path("out.jsonl").read_text() == "corrections" and len(read(source)) == 1


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(extract, model):
    source = write(documents(d0={"log": "log"}, d200=armed(signal.SIGKILL)))
    command = ["extract", model, source, "-o", "out.jsonl", "--code", CODE]
    assert subprocess.run([sys.executable, "-m", "spacy_wrapup", *command]).returncode == -9
    assert not Path("out.jsonl").exists()
    with Path("out.jsonl.partial").open("a") as journal:
        journal.write('["a batch that the kill cut sho')

    assert "resuming after 128 documents" in extract(source, "-o", "out.jsonl").err
    assert buyers(read()) == expected()
    assert len(Path("log").read_text().split()) == 1
    assert files() == ["in.jsonl", "log", "out.jsonl"]


@pytest.fixture
def interruptible():
    """A shell starts background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_an_interrupted_run_does_not_resume_against_changes(extract, wrapup, model):
    lines = documents(130, d129=armed(signal.SIGINT))
    result = extract(write(lines), "-o", "out.jsonl")
    assert result.code != 0 and "stopped after 128 documents" in result.err

    edited = write([{**lines[0], "text": "Changed."}, *lines[1:]], "edited.jsonl")
    assert "the input changed" in extract(edited, "-o", "out.jsonl").err
    other = shutil.copytree(model, "other")
    with (other / Path("config.cfg")).open("a") as config:
        config.write("\n")
    result = wrapup(
        "extract", other, "in.jsonl", "-o", "out.jsonl", "--code", CODE, "--threshold=1"
    )
    assert "the pipeline and the threshold changed" in result.err

    assert extract(write(lines[:2]), "-o", "out.jsonl", "--restart").code == 0
    assert buyers(read()) == expected(2)


def test_two_runs_cannot_share_an_output(extract):
    with open_journal(Path("out.jsonl.partial"), {}, restart=False):
        assert "another run" in extract(write(documents(1)), "-o", "out.jsonl").err


def test_processes_keep_the_order_and_a_dead_one_is_reported(extract):
    source = write(documents(d259=armed(signal.SIGKILL)))
    assert "worker process died" in extract(source, "-o", "out.jsonl", "--n-process", 2).err
    assert extract(source, "-o", "out.jsonl", "--n-process", 2).code == 0
    assert buyers(read()) == expected()


def test_the_users_code_reaches_processes_that_start_afresh(extract, monkeypatch):
    spawning = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda: spawning)
    result = extract(write(documents(2)), "-o", "out.jsonl", "--n-process", 2)
    assert (result.code, buyers(read())) == (0, expected(2))


def test_documents_with_one_id_are_kept_apart(extract):
    for folder, buyer in zip("ab", BUYERS, strict=False):
        Path(folder).mkdir()
        Path(folder, "001.txt").write_text(f"{buyer} bought it.")
    assert "this one is 'b/001'" in extract("a", "b", "-o", "out.jsonl").err
    assert buyers(read()) == [("001", ["Norvik"]), ("b/001", ["Halden"])]


def test_text_in_another_language_is_named_and_marked(extract, recwarn):
    text = (
        "La empresa anunció ayer que venderá su fábrica más antigua, porque nadie quiere "
        "comprar las máquinas y los precios siguen bajando cada semana."
    )
    lines = [*documents(1), *({"id": f"g{n}", "text": text} for n in range(7))]
    result = extract(write(lines), "-o", "out.jsonl")
    assert result.code == 0 and "not in English: 7 (g0, g1, g2, g3, g4 and 2 more)" in result.err
    assert [line.get("foreign") for line in read()] == [None] + [True] * 7
    assert not [w for w in recwarn if w.category is ForeignTextWarning]


def zipped(*contents):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.jsonl", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zip", zipped)],
)
def test_a_damaged_shard_is_named(tmp_path, suffix, pack):
    pytest.importorskip("fsspec", reason="needs the dask extra")
    shard, whole = tmp_path / f"in.jsonl.{suffix}", pack(as_lines(documents(50)).encode())

    def read_shard(data):
        shard.write_bytes(data)
        return list(read_sources([shard.as_uri()], notify=print))

    assert len(read_shard(whole)) == 50
    for data in (b"nonsense" * 9, whole[:-30], whole[:60] + bytes(20) + whole[80:]):
        with pytest.raises(WrapupError, match=f"{shard.name}: this cannot be read"):
            read_shard(data)
    if suffix == "zip":
        with pytest.raises(WrapupError, match="several files"):
            read_shard(zipped("", ""))


def test_a_pipeline_that_extracts_nothing_is_refused(wrapup):
    assert "extracts nothing" in wrapup("extract", "blank:en", "-").err


def test_first_pass_marks_its_lines_and_yields_to_unknown_components(nlp, extract, wrapup):
    builder, source = nlp.get_pipe("wrapup_discourse"), write(documents(1))
    builder.first_pass = FirstPass({}, threshold=1.0)
    try:
        nlp.to_disk("custom")
        with nlp.select_pipes(disable="tripwire"):
            nlp.to_disk("known")
    finally:
        builder.first_pass = None

    def line(*arguments):
        return json.loads(wrapup("extract", *arguments, source, "--code", CODE).out)

    skipped = line("known")
    assert (skipped["skipped"], skipped["records"], skipped["reviewed"]) == (True, [], False)
    for parsed in line("known", "--no-first-pass"), line("custom"):
        assert buyers([parsed]) == expected(1) and "skipped" not in parsed


def test_the_vocabulary_stops_growing(model):
    nlp = load_pipeline(model, code=[CODE])
    extractor = Extractor(nlp, threshold=None, first_pass=False)
    nlp.make_doc(" ".join(f"w{n}" for n in range(10_000)))
    size = len(nlp.vocab.strings)
    for name in ("Zyxvik", "Qwolden", "Zyxvik"):
        outcome = extractor([Document("a", f"{name} bought it.")])
        assert buyers([outcome.results[0].to_dict()]) == [("a", [name])]
    assert len(nlp.vocab.strings) == size and "Zyxvik" not in nlp.vocab


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """A real scheduler and two worker processes, which nothing restarts."""
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    folder = tmp_path_factory.mktemp("dask")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--no-nanny", "--nthreads", "1"]
    commands = [[*dask, "scheduler", "--host", address], worker, worker]
    with (folder / "log").open("w") as log:
        processes = [subprocess.Popen(c + quiet, cwd=folder, stderr=log) for c in commands]
    try:
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_parses_as_one_process_does(scheduler):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": b} for b in BUYERS])
    docs = parse(
        nlp, [f"{BUYERS[n % 3]} {n}" for n in range(COUNT)], cache=None, scheduler=scheduler
    )
    assert [(f"d{doc[1]}", [entity.text for entity in doc.ents]) for doc in docs] == expected()


def test_a_cluster_reads_shards_and_outlives_a_worker(extract, scheduler, tmp_path):
    log = {"log": str(tmp_path / "log")}
    lines = documents(d130=log | armed(signal.SIGKILL))
    Path("shard-0.jsonl.gz").write_bytes(gzip.compress(as_lines(lines[:100]).encode()))
    write(lines[100:], "shard-1.jsonl")
    result = extract(f"file://{tmp_path}/shard-*", "-o", "cluster.jsonl", "--scheduler", scheduler)
    assert result.code == 0, result.err
    # The worker that was killed, and the one that took over its batch.
    assert len(set(Path("log").read_text().split())) == 2
    assert extract(write(lines), "-o", "out.jsonl").code == 0
    assert Path("cluster.jsonl").read_bytes() == Path("out.jsonl").read_bytes()
    assert buyers(read()) == expected()
