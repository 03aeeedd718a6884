"""A saved pipeline holds no word that it merely met."""

import json
import pickle

import numpy as np
import pytest
import spacy
from conftest import DEMO
from spacy.cli.train import train as spacy_train
from spacy.kb import InMemoryLookupKB
from spacy.language import Language

from spacy_wrapup.training.assembly import CONFIGS, add_components

# One has a word vector, and so a place in the base's own list of words.
CANARIES = ["zorblattski", "Quennelloid", "7730419", "marzipan"]
ASIDE = " Later zorblattski and Quennelloid ate 7730419 kilos of marzipan."
TEXT = "Norvik Corp. isn't shipping its steppers to Oslo.\nThey were sold on 5 March for $3."


def files_with_canaries(folder):
    """Among spaCy's own files. What our components learn is tested with them."""
    files = (f for f in folder.rglob("*") if f.is_file() and "wrapup_" not in f.parent.name)
    # The lemmatizer comes with a dictionary.
    return [
        (file.name, word)
        for file in files
        for word in CANARIES[: 3 if "lemmatizer" in file.parts else None]
        if word.lower().encode() in file.read_bytes().lower()
    ]


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    lines = list(map(json.loads, (DEMO / "train.jsonl").read_text("utf-8").splitlines()[:12]))
    lines[0]["text"] += ASIDE
    path = tmp_path_factory.mktemp("gold") / "gold.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def test_wrapup_train_saves_no_words_and_the_bases_analysis_stays(wrapup, gold, md, tmp_path):
    options = "--schema", DEMO / "schema.yml", "--train", gold, "--dev", gold
    assert wrapup("train", *options, "--output", tmp_path / "model").code == 0
    assert files_with_canaries(tmp_path / "model") == []
    nlp = spacy.load(tmp_path / "model")
    base = [name for name in nlp.pipe_names if not name.startswith("wrapup_")]
    # What the first zone forgets must not be missed in the second.
    for _ in range(2):
        with nlp.memory_zone():
            doc = nlp.tokenizer(TEXT)
            for name in base:
                nlp.get_pipe(name)(doc)
            assert doc.to_json() == md(TEXT).to_json()
    nlp(ASIDE)
    pickle.loads(pickle.dumps(nlp)).to_disk(tmp_path / "again")
    assert files_with_canaries(tmp_path / "again") == []


def test_spacy_train_saves_no_words(gold, tmp_path):
    paths = {"schema": DEMO / "schema.yml", "train": gold, "dev": gold, "base": "en_core_web_sm"}
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    overrides["initialize.after_init.cache"] = None
    spacy_train(CONFIGS / "id3.cfg", tmp_path, overrides=overrides)
    assert files_with_canaries(tmp_path) == []
    assert spacy.load(tmp_path / "model-best")(TEXT).ents


def test_bootstrap_saves_no_words(wrapup, gold, tmp_path):
    (tmp_path / "seeds.txt").write_text("*+ship+*\n")
    options = "--seeds", tmp_path / "seeds.txt", "--corpus", gold, "--base", "en_core_web_sm"
    result = wrapup("bootstrap", *options, "--output", tmp_path / "model")
    assert result.code == 0, result.err
    assert files_with_canaries(tmp_path / "model") == []


@Language.component("test_privacy_idle")
def idle(doc):
    return doc


def test_a_knowledge_base_and_the_words_of_a_users_vectors_are_kept(tmp_path):
    def knowledge(vocab):
        base = InMemoryLookupKB(vocab, entity_vector_length=1)
        base.add_entity("Q585", 1, [1])
        base.add_alias("Oslo", ["Q585"], [1])
        return base

    nlp = spacy.blank("en")
    nlp.vocab.set_vector("stepper", np.ones(2))
    nlp.add_pipe("test_privacy_idle")
    nlp.add_pipe("entity_linker").set_kb(knowledge)
    nlp.initialize()
    add_components(nlp).make_doc(ASIDE)
    nlp.to_disk(tmp_path, exclude=["wrapup_concepts", "wrapup_discourse"])
    assert files_with_canaries(tmp_path) == []
    loaded = spacy.load(tmp_path, exclude=["wrapup_concepts", "wrapup_discourse"])
    assert loaded.get_pipe("entity_linker").kb.get_alias_candidates("Oslo")[0].entity_ == "Q585"
    assert [loaded.vocab.strings[key] for key in loaded.vocab.vectors] == ["stepper"]
