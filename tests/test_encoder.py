"""The encoder's files and limits, on a tiny model with random weights."""

import json
import multiprocessing
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from conftest import run_wrapup
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from tiny import NAMES, values

from spacy_wrapup.learners.encoder.reader import load_reader

STORED = Path(__file__).parent / "data" / "format-1"
WORDS = sorted({word.lower() for name in NAMES for word in name.split()})
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
VOCABULARY = [*SPECIAL, ".", "[", "]", "sep", "##s", "hired", "met", "the", *WORDS]
TEXT = "The mill met Anna Roe. The mill hired Boris Lind."


@pytest.fixture(scope="module")
def torch():
    pytest.importorskip("transformers", reason="needs the encoder extra")
    return pytest.importorskip("torch", reason="needs the encoder extra")


@pytest.fixture(scope="module")
def bert(torch, tmp_path_factory):
    """It can read only 48 pieces at once."""
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("bert")
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 48}
    config = BertConfig(
        vocab_size=len(VOCABULARY), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    return folder


def train(folder, encoder, slot="text", texts=None):
    (folder / "schema.yml").write_text(f"records: {{hire: {{slots: {{person: {slot}}}}}}}")
    lines = [
        {
            "text": texts or f"The mill met {other}. The mill hired {name}.",
            "records": [{"type": "hire", "slots": {"person": name}}],
        }
        for name, other in zip(NAMES, NAMES[5:] + NAMES[:5], strict=True)
    ]
    (folder / "keys.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return run_wrapup(
        *("train", "--schema", folder / "schema.yml", "--train", folder / "keys.jsonl"),
        *("--output", folder / "model", "--base", "en_core_web_sm", "--encoder", encoder),
    )


@pytest.fixture(scope="module")
def model(bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("states")
    copy = shutil.copytree(bert, folder / "gone")
    result = train(folder, copy)
    assert result.code == 0, result.err
    shutil.rmtree(copy)
    return folder / "model"


@pytest.fixture(scope="module")
def nlp(model):
    return spacy.load(model)


def hired(nlp, text=TEXT):
    return [value.value for value in values(nlp(text), "person")]


def test_a_model_that_answers_no_questions_still_gives_evidence(nlp):
    assert hired(nlp) == ["Boris Lind"]
    assert all("encoder" in node.scores for node in nlp(TEXT)._.concept_nodes)


def test_the_pipeline_is_complete_in_itself_and_names_no_folder(model):
    files = list(model.glob("wrapup_concepts/reader-*"))
    assert sorted(file.suffix for file in files) == [".json", ".json", ".safetensors"]
    assert not any(b"gone" in file.read_bytes() for file in files)


def test_text_beyond_the_models_window_is_read(nlp):
    assert "Boris Lind" in hired(nlp, "The mill met. " * 40 + "[" * 90 + " [SEP] 🙂. " + TEXT)


def test_threads_share_a_pipeline(nlp):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hired, [nlp] * 8)) == [["Boris Lind"]] * 8


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
def test_a_forked_worker_does_not_hang(torch, nlp):
    if torch.cuda.is_available():
        pytest.skip("CUDA cannot be forked")
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    worker = multiprocessing.get_context("fork").Process(target=hired, args=[nlp])
    try:
        hired(nlp)
        worker.start()
        worker.join(60)
        assert worker.exitcode == 0
    finally:
        worker.kill()
        torch.set_num_threads(threads)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "weights.safetensors"])
def test_a_damaged_file_is_refused_on_loading(model, tmp_path, name):
    folder = shutil.copytree(model / "wrapup_concepts", tmp_path / "part")
    file = folder / f"reader-{name}"
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(Exception, match="this part of the pipeline is damaged"):
        spacy.blank("en").add_pipe("wrapup_concepts").from_disk(folder)


def without_tokenizer(folder):
    for file in [*folder.glob("*token*"), folder / "vocab.txt"]:
        file.unlink()


def with_another_layer(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 2}))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (without_tokenizer, {}, "tokenizer is missing"),
        (with_another_layer, {}, "its weights lack"),
        (lambda folder: (folder / "config.json").unlink(), {}, "needs a network"),
        (str, {"slot": "{ask: 'Who was hired?'}"}, "not trained to answer questions"),
        (str, {"texts": "Mills employ numerous workers"}, "does not know 100% of the words"),
    ],
)
def test_a_model_that_cannot_serve_is_refused(bert, tmp_path, change, options, message):
    change(folder := shutil.copytree(bert, tmp_path / "copy"))
    result = train(tmp_path, folder, **options)
    assert result.code == 1
    assert message in result.err
    assert not (tmp_path / "model").exists()


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert 'pip install ".[encoder]"' in train(tmp_path, "any").err


def test_loading_leaves_the_global_generator_alone(torch, bert):
    before = torch.get_rng_state()
    load_reader(str(bert), "en", answers=False).read(["the"], (), None)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.fixture(scope="module")
def reader(bert):
    return load_reader(str(bert), "en", answers=False)


@given(st.lists(st.lists(st.sampled_from([" the", "s" * 40, "\n"]), min_size=1, max_size=40)))
def test_windows_cover_each_word_once_and_fit_the_model(reader, sentences):
    words, bounds = [], [0]
    for sentence in sentences:
        words += sentence
        bounds.append(len(words))
    windows = reader.windows(words, bounds)
    assert [word for window in windows for word in window] == list(range(len(words)))
    assert all(sum(len(reader.pieces(words[n])) for n in window) <= 42 for window in windows)


def test_a_fine_tuned_encoder_of_format_1_scores_as_it_did(torch, tmp_path):
    folder = shutil.copytree(STORED / "wrapup_concepts", tmp_path / "part")
    manifest = json.loads((folder / "manifest.json").read_text())
    for file in (STORED / "encoder").glob("encoder-*"):
        manifest["files"].append(Path(shutil.copy(file, folder)).name)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    finder = nlp.add_pipe("wrapup_concepts").from_disk(folder)
    finder.from_bytes(finder.to_bytes())
    saved = json.loads((STORED / "encoder" / "logits.json").read_text())
    text = " ".join(saved["words"])
    [node] = [
        n for n in nlp(text)._.concept_nodes if n.identity[::2] == ("company.name", "Zyrbek Corp.")
    ]
    assert node.scores["encoder"] == pytest.approx(expit(saved["logits"][1][0]), abs=0.02)
