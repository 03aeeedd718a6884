"""Loading a pipeline, running it quickly, and keeping its parses."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.language import Language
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
        ("blank:de", "only English"),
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
