import json
import multiprocessing
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.learner import Encoder, EncoderLearner
from spacy_wrapup.learners.encoder.windows import Window, epoch, overlapping

FILLERS = ["the", "a", "dog", "cat", "dogs", "ran", "sat", "\n"]
VOCABULARY = "[PAD] [UNK] [CLS] [SEP] [MASK] the a dog cat ##s ran sat red blue secret [ ] sep"
OPTIONS = {"learning_rate": 5e-3, "epochs": 12}


@pytest.fixture(scope="module")
def torch():
    pytest.importorskip("transformers", reason="needs the encoder extra")
    return pytest.importorskip("torch", reason="needs the encoder extra")


@pytest.fixture(scope="module")
def bert(torch, tmp_path_factory):
    """A tiny BERT with random weights, which can read only 32 pieces at once."""
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("bert")
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY.split()))
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(VOCABULARY.split()),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=32,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    return str(folder)


def story(rng, length):
    return [str(word) for word in rng.choice([*FILLERS, "red", "blue"], length)]


def key(words):
    """Red has one label and blue has two. Only the first fold has secrets, the third label."""
    labels = [[word in ("red", "blue"), word == "blue", word == "secret"] for word in words]
    return np.array(labels, dtype=int).reshape(-1, 3)


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    documents = [story(rng, 30) + ["secret"] * 3 * (n % 5 == 0) for n in range(60)] + [[]]
    return documents, [key(words) for words in documents], np.arange(61) % 5


@pytest.fixture(scope="module")
def fitted(bert, corpus):
    return EncoderLearner(bert, **OPTIONS).fit(*corpus)


@pytest.fixture(scope="module")
def stories():
    rng = np.random.default_rng(1)
    return [story(rng, length) for length in (0, 1, 9, 40, 700)]


def test_every_word_of_a_long_text_gets_its_labels(fitted, stories):
    for words, logits in zip(stories, fitted[0].predict(stories), strict=True):
        assert np.array_equal(logits > 0, key(words))


def test_out_of_fold_logits_come_from_models_that_did_not_see_the_fold(fitted, corpus):
    encoder, out_of_fold = fitted
    for targets, logits in zip(corpus[1], out_of_fold, strict=True):
        assert np.array_equal(logits[:30] > 0, targets[:30])
        assert (logits[:, 2] < 0).all()
    assert (encoder.predict(corpus[0][:1])[0][-3:, 2] > 0).all()


def test_ignored_words_teach_nothing(bert, corpus):
    documents, targets, folds = corpus
    # Were they read as negatives, they would outvote the positives by three to one.
    targets = [np.where(each & (n % 4 > 0), -1, each) for n, each in enumerate(targets)]
    encoder, _ = EncoderLearner(bert, **OPTIONS).fit(documents, targets, folds)
    assert encoder.predict([["the", "red", "dog"]])[0][1, 0] > 0


def test_one_fold_still_trains_an_encoder(bert, corpus):
    documents, targets, folds = corpus
    encoder, out_of_fold = EncoderLearner(bert, **OPTIONS).fit(documents, targets, folds * 0 + 4)
    assert np.array_equal(encoder.predict(documents[1:2])[0] > 0, targets[1])
    assert np.ptp(np.concatenate(out_of_fold)) == 0


def test_results_do_not_depend_on_other_documents_or_threads(fitted, stories):
    together = fitted[0].predict(stories)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda words: fitted[0].predict([words])[0], stories * 4))
    assert all(map(np.array_equal, alone, together * 4))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
def test_a_forked_worker_does_not_hang(torch, fitted, stories):
    if torch.cuda.is_available():
        pytest.skip("CUDA cannot be forked")
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    worker = multiprocessing.get_context("fork").Process(target=fitted[0].predict, args=[stories])
    try:
        fitted[0].predict(stories)
        worker.start()
        worker.join(60)
        assert worker.exitcode == 0
    finally:
        worker.kill()
        torch.set_num_threads(threads)


def test_odd_words_get_a_row_each_and_special_tokens_stay_text(fitted):
    odd, spelled_out = fitted[0].predict(
        [[first, "", "\t", "🙂", "[" * 100, "red"] for first in ("[SEP]", "[ sep ]")]
    )
    assert odd.shape == (6, 3)
    assert odd[-1, 0] > 0
    assert np.array_equal(odd, spelled_out)


def test_files_are_complete_and_name_no_folder(fitted, stories, bert):
    files = fitted[0].files()
    assert all(name.startswith("encoder-") for name in files)
    assert {name.rpartition(".")[2] for name in files} == {"json", "safetensors"}
    assert not any(bert.encode() in content for content in files.values())
    shutil.move(bert, f"{bert}-away")
    try:
        # Worker processes get their copy by pickling.
        copies = Encoder.from_files(files), pickle.loads(pickle.dumps(fitted[0]))
    finally:
        shutil.move(f"{bert}-away", bert)
    for copy in copies:
        assert all(map(np.array_equal, copy.predict(stories), fitted[0].predict(stories)))


def test_damaged_or_missing_files_are_refused(fitted):
    files = fitted[0].files()
    for name, content in files.items():
        with pytest.raises(WrapupError, match="missing or damaged"):
            Encoder.from_files(files | {name: content[: len(content) // 2]})
        with pytest.raises(WrapupError, match=name):
            Encoder.from_files({other: files[other] for other in files if other != name})


def test_training_is_seeded_and_leaves_global_generators_alone(torch, bert, corpus):
    before = torch.get_rng_state()
    first, again = (EncoderLearner(bert, epochs=1).fit(*corpus)[0].files() for _ in range(2))
    assert first == again
    Encoder.from_files(first)
    assert torch.equal(torch.get_rng_state(), before)
    # The window is wider than this model can read.
    assert json.loads(first["encoder-config.json"])["layout"]["width"] <= 30


def test_a_folder_without_a_model_is_refused(torch, tmp_path, corpus):
    with pytest.raises(WrapupError, match="Cannot load the encoder"):
        EncoderLearner(str(tmp_path)).fit(*corpus)


@pytest.fixture
def folder(bert, tmp_path):
    return shutil.copytree(bert, tmp_path / "copy")


@pytest.mark.parametrize("pieces", [None, VOCABULARY[:40], f"{VOCABULARY} one more"])
def test_weights_without_their_own_tokenizer_are_refused(folder, corpus, pieces):
    for file in [*folder.glob("*token*"), folder / "vocab.txt"]:
        file.unlink()
    if pieces:
        (folder / "vocab.txt").write_text("\n".join(pieces.split()))
    with pytest.raises(WrapupError, match=r"(?s)tokenizer is missing.*its own tokenizer\.json"):
        EncoderLearner(str(folder)).fit(*corpus)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("config.json", '"num_hidden_layers": 1', '"num_hidden_layers": 2'),
        ("config.json", '"intermediate_size": 32', '"intermediate_size": 16'),
        ("tokenizer.json", '"model"', '"other"'),
    ],
)
def test_files_that_do_not_belong_together_are_refused(folder, corpus, file, old, new):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    with pytest.raises(WrapupError, match="Cannot load the encoder"):
        EncoderLearner(str(folder)).fit(*corpus)


def test_a_tokenizer_that_cannot_read_the_documents_is_refused(bert):
    words = ["собака", "сидит", "\n", "там", "red"]
    with pytest.raises(WrapupError, match="does not know 75% of the words"):
        EncoderLearner(bert).fit([words], [key(words)], np.zeros(1))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    for use in (EncoderLearner, lambda: Encoder.from_files({})):
        with pytest.raises(WrapupError, match=r"spacy-wrapup\[encoder\]"):
            use()


@pytest.mark.parametrize("setting", ["epochs", "learning_rate"])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(WrapupError, match=f"{setting} is 0"):
        EncoderLearner(**{setting: 0})


@settings(derandomize=True)
@given(st.integers(0, 1000), st.integers(8, 200))
def test_windows_keep_each_piece_once_with_context_on_both_sides(length, width):
    pieces, kept = list(range(length)), []
    for read, keep in overlapping(length, width):
        window = pieces[read]
        assert len(window) == min(length, width)
        assert window[0] == 0 or keep.start >= width // 8
        assert window[-1] == length - 1 or width - keep.stop >= width // 8
        kept += window[keep]
    assert kept == pieces


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 1), max_size=90), max_size=4), st.sampled_from([1e-9, 1]))
def test_an_epoch_holds_every_positive_once(labels, empty_share):
    documents = [
        Window(100 * n + np.arange(len(each)), np.array(each, dtype=int).reshape(-1, 1))
        for n, each in enumerate(labels)
    ]
    batches = epoch(documents, 8, 32, empty_share, np.random.default_rng(0))
    assert all(len(batch) * max(len(w.pieces) for w in batch) <= 32 for batch in batches)
    windows = [window for batch in batches for window in batch]
    assert all(len(w.pieces) <= 8 and (empty_share == 1 or w.targets.any()) for w in windows)

    def wanted(parts):
        return sorted(p for w in parts for p, t in zip(*w, strict=True) if t or empty_share == 1)

    assert wanted(windows) == wanted(documents)
