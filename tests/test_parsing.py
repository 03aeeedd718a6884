"""Loading a pipeline, running it quickly, and keeping its parses."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from textwrap import dedent

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin, SpanGroup
from thinc.api import get_current_ops

from spacy_wrapup.acceleration.backend import in_batches
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.training.parsing import parse

TEXTS = [
    "Norvik Corp. has shipped its steppers to two mills in Oslo.",
    "I ain't sayin' nothin', y' know:\n\n  they're gonna sell it, and we won't.",
    "",
    "NORVIK BOUGHT THE ETCHERS\nTHAT WERE MADE BY HALDEN.",
    "ai",
    "n't",
]
seen = []


@Language.component("test_parsing_witness")
def witness(doc):
    if doc.text == "interrupt" and "interrupt" not in seen:
        seen.append(doc.text)
        raise KeyboardInterrupt
    seen.append(doc.text)
    doc.user_data["words"] = len(doc)
    return doc


@pytest.fixture(scope="module")
def fast():
    return load_pipeline("en_core_web_sm")


@pytest.fixture
def watched():
    seen.clear()
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Norvik"}])
    nlp.add_pipe("test_parsing_witness")
    return nlp


def as_json(docs):
    return [doc.to_json() for doc in docs]


def test_results_are_those_of_stock_spacy_at_any_batch_size(fast, sm):
    expected = as_json(map(sm, TEXTS))
    assert as_json(fast.pipe(TEXTS)) == expected
    assert as_json(fast.pipe(TEXTS, batch_size=1)) == expected
    assert as_json(fast.pipe(TEXTS, n_process=2)) == expected
    docs, numbers = zip(*fast.pipe(zip(TEXTS, range(6), strict=True), as_tuples=True), strict=True)
    assert (as_json(docs), numbers) == (expected, tuple(range(6)))


def test_only_the_loaded_pipeline_changes_its_back_end(fast, sm):
    assert not any(node.ops.use_blis for node in fast.get_pipe("ner").model.walk())
    assert sm.get_pipe("ner").model.ops.use_blis and get_current_ops().use_blis


def test_threads_get_the_results_of_one(fast):
    with ThreadPoolExecutor(4) as threads:
        assert as_json(threads.map(fast, TEXTS * 4)) == as_json(map(fast, TEXTS)) * 4


def test_batches_are_bounded_by_count_and_by_length():
    assert [len(batch) for batch in in_batches(["x"] * 300, len)] == [128, 128, 44]
    assert [len(batch) for batch in in_batches(["x" * 40_000] * 3, len)] == [2, 1]


def test_only_new_texts_are_parsed_again(watched, tmp_path):
    parse(watched, ["Norvik won", "b", "b"], cache=tmp_path)
    docs = parse(watched, ["c", "b", "Norvik won", "b"], cache=tmp_path)
    assert seen == ["Norvik won", "b", "c"]
    assert [(doc.text, doc.user_data["words"], len(doc.ents)) for doc in docs] == [
        ("c", 1, 0),
        ("b", 1, 0),
        ("Norvik won", 2, 1),
        ("b", 1, 0),
    ]
    assert docs[1] is not docs[3]


def test_changed_rules_or_components_are_not_served_old_parses(watched, tmp_path):
    def entities():
        return [
            entity.text for entity in parse(watched, ["Norvik, Halden"], cache=tmp_path)[0].ents
        ]

    assert entities() == ["Norvik"]
    watched.get_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Halden"}])
    assert entities() == ["Norvik", "Halden"]
    with watched.select_pipes(disable="entity_ruler"):
        assert entities() == []


def test_changed_weights_are_not_served_old_parses(tmp_path):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("tagger")
    for label in ("A", "B"):
        tagger.add_label(label)
    nlp.initialize()
    for bias, tag in (([9, 0], "A"), ([0, 9], "B")):
        tagger.model.get_ref("softmax").get_param("b")[:] = bias
        assert parse(nlp, ["word"], cache=tmp_path)[0][0].tag_ == tag


def test_an_interrupt_keeps_the_finished_parses(watched, tmp_path):
    texts = [*map(str, range(128)), "interrupt"]
    with pytest.raises(KeyboardInterrupt):
        parse(watched, texts, cache=tmp_path)
    assert [doc.text for doc in parse(watched, texts, cache=tmp_path)] == texts
    assert seen == [*texts, "interrupt"]


def test_cleaned_texts_come_back_from_processes_and_cache_as_the_pipeline_gives_them(tmp_path):
    nlp = load_pipeline("en_core_web_sm")
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    texts = [*TEXTS, *map(str, range(128))]
    expected = [(doc.to_json(), repr(doc._.svo)) for doc in map(nlp, TEXTS)]
    for _ in range(2):
        docs = parse(nlp, texts, cache=tmp_path, n_process=2)
        assert [(doc.to_json(), repr(doc._.svo)) for doc in docs[: len(TEXTS)]] == expected


def test_the_cache_is_private_and_tells_nothing_of_a_text(watched, tmp_path):
    cache, text = tmp_path / "cache", "Zorblatt owes 4417 crowns"
    cache.mkdir(0o755)
    with closing(sqlite3.connect(cache / "parses.sqlite", isolation_level=None)) as earlier:
        earlier.execute("CREATE TABLE parses (key BLOB PRIMARY KEY, doc BLOB)")
        earlier.execute("INSERT INTO parses VALUES ('k', ?)", ["Quennell " * 2000])
    parse(watched, [text], cache=cache)
    assert b"Quennell" not in (cache / "parses.sqlite").read_bytes()
    with closing(sqlite3.connect(cache / "parses.sqlite")) as database:
        [(stored,)] = database.execute("SELECT parse FROM encrypted")
    assert b"Zorblatt" not in stored
    with pytest.raises(ValueError, match="E1014"):
        DocBin().from_bytes(stored)
    if os.name == "posix":
        assert [p.stat().st_mode & 0o077 for p in (cache, cache / "parses.sqlite")] == [0, 0]
    assert (cache / "CACHEDIR.TAG").read_text().startswith("Signature: 8a477f597d28d17")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path) == b""


def test_a_cache_among_the_users_files_hides_none_of_them(watched, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    tmp_path.chmod(0o755)
    mode = tmp_path.stat().st_mode
    parse(watched, ["a"], cache=tmp_path)
    assert tmp_path.stat().st_mode == mode and not (tmp_path / "CACHEDIR.TAG").exists()
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path, text=True)
    assert status.split() == ["??", "notes.txt"]


@Language.component("test_parsing_hoarder")
def hoarder(doc):
    doc.user_data |= {"opening": doc[:1], "nested": {"tokens": [doc[0]]}, "set": {1}, "kept": 1}
    doc.user_data["._.", "antecedent", 0, None] = doc[1:]
    doc.spans["ends"] = SpanGroup(doc, spans=[doc[1:]], attrs={"head": doc[0]})
    return doc


def test_a_base_may_keep_spans_and_other_objects_on_the_doc(watched, tmp_path):
    watched.add_pipe("test_parsing_hoarder")
    [doc] = parse(watched, ["Norvik won"], cache=tmp_path)
    assert doc.user_data == {"words": 2, "kept": 1}
    assert [span.text for span in (*doc.ents, *doc.spans["ends"])] == ["Norvik", "won"]


def test_a_damaged_cache_is_named(watched, tmp_path):
    (tmp_path / "parses.sqlite").write_text("not a database, though long enough to be read as one")
    with pytest.raises(WrapupError, match=r"parses\.sqlite.*only a cache"):
        parse(watched, ["a"], cache=tmp_path)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("en_core_web_xl", "python -m spacy download en_core_web_xl"),
        ("no/such/folder", "no such pipeline"),
        (".", "holds no config.cfg"),
        ("numpy", "no such pipeline"),
    ],
)
def test_a_wrong_pipeline_is_refused_with_the_remedy(name, message):
    with pytest.raises(WrapupError, match=message):
        load_pipeline(name)


def test_damage_and_missing_code_are_told_apart(watched, tmp_path):
    watched.to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    whole = config.read_text()
    config.write_text(whole.replace("test_parsing_witness", "somebody_elses"))
    with pytest.raises(WrapupError, match=r"somebody_elses.*--code"):
        load_pipeline(tmp_path)
    config.write_text(whole)
    (tmp_path / "tokenizer").write_bytes(b"\xc1")
    with pytest.raises(WrapupError, match="damaged"):
        load_pipeline(tmp_path)


@Language.factory("test_parsing_importer")
def importer(nlp, name, module=""):
    if module:
        import_module(module)
    return witness


@pytest.mark.parametrize("source", ["import ctypes; ctypes.CDLL('libabsent.so')", "import absent"])
def test_a_missing_library_is_not_called_damage(source, watched, tmp_path, monkeypatch):
    watched.add_pipe("test_parsing_importer", config={"module": ""})
    watched.to_disk(tmp_path / "model")
    (tmp_path / "boosting.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    config = {"components.test_parsing_importer.module": "boosting"}
    with pytest.raises(WrapupError, match=r"needs a library.*absent"):
        load_pipeline(tmp_path / "model", config=config)


def run_python(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", dedent(program), *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_extensions_come_with_a_component_and_spare_the_users_own():
    done = run_python("""
        import spacy
        from spacy.tokens import Doc, Span
        nlp = spacy.blank("en")
        Doc.set_extension("records", default="mine")
        Doc.set_extension("relevance", default="mine")
        assert not Doc.has_extension("svo")
        nlp.add_pipe("wrapup_clean")
        assert Doc.has_extension("svo") and Doc.has_extension("referents")
        nlp.add_pipe("wrapup_discourse")
        assert nlp.make_doc("")._.records == "mine"
        Span.set_extension("pattern_relevance", default="mine", force=True)
        nlp.add_pipe("wrapup_patterns")
        assert nlp.make_doc("")[:]._.pattern_relevance == "mine"
        nlp.remove_pipe("wrapup_patterns")
        nlp.add_pipe("wrapup_concepts")
        nlp.initialize()
    """)
    assert "doc._.records" in done.stderr and "span._.pattern_relevance" in done.stderr
    assert "doc._.svo" not in done.stderr and "shadows" not in done.stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("spacy.MaxoutWindowEncoder.v2", "spacy.TorchBiLSTMEncoder.v1"),
        ("spacy.Tok2Vec.v2", "theirs.Network.v1"),
        ('factory = "ner"', 'factory = "nerve"'),
    ],
)
def test_pytorch_is_imported_only_for_a_pipeline_that_may_wrap_it(old, new, sm, tmp_path):
    (tmp_path / "config.cfg").write_text(sm.config.to_str().replace(old, new))
    (tmp_path / "torch.py").write_text("print('imported'); raise ImportError")
    program = """
        import sys
        sys.path.insert(0, sys.argv[1])
        from spacy_wrapup.acceleration.startup import import_libraries_for
        import_libraries_for(sys.argv[1], has_users_code=False)
        import thinc.api
        assert "torch" not in sys.modules
    """
    assert ("imported" in run_python(program, tmp_path).stdout) == bool(new)
