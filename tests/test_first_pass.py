"""Skipping texts, and reading only some passages of long ones."""

import json
import random
import shutil

import numpy as np
import pytest
import spacy
from conftest import DEMO
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup import explain, to_line
from spacy_wrapup.learners.first_pass import FirstPass, fit_choosing, fit_skipping
from spacy_wrapup.text.passages import only, sentences, with_context

FILLER = [f"w{number}" for number in range(300)]


def sentence(rng, *cues):
    return " ".join([*cues, *rng.sample(FILLER, 12)]) + "."


def story(rng, *cues, length=3):
    return " ".join([sentence(rng, *cues), *(sentence(rng) for _ in range(length))])


def fit(relevant, irrelevant, cue="Shipments"):
    """A relevant story has one value, at its start."""
    rng = random.Random(0)
    texts = [story(rng, cue) for _ in range(relevant)] + [story(rng) for _ in range(irrelevant)]
    return fit_skipping(texts, [[[0]]] * relevant + [[]] * irrelevant, np.arange(len(texts)) % 5)


FITTED = fit(300, 300)


def test_keeps_unseen_texts_with_the_cue_in_any_case_and_skips_the_rest():
    rng = random.Random(1)
    assert sum(FITTED.keeps(story(rng, "SHIPMENT")) for _ in range(200)) >= 198
    assert sum(FITTED.keeps(story(rng)) for _ in range(200)) <= 10
    assert not FITTED.keeps("")


@given(st.integers(0, 400), st.integers(0, 400))
def test_no_amount_of_other_text_hides_a_relevant_sentence(before, after):
    rng = random.Random(before)
    relevant = "Shipments w1 w2."
    text = " ".join([story(rng, length=before), relevant, story(rng, length=after)])
    assert FITTED.keeps(text)


def test_survives_json():
    assert FirstPass.from_dict(json.loads(json.dumps(FITTED.to_dict()))) == FITTED


def test_none_when_words_do_not_tell():
    assert fit(300, 300, cue="") is None


def test_none_when_little_would_be_spared():
    assert fit(300, 10) is None
    assert fit(300, 0) is None


def test_none_when_too_few_documents_show_the_loss():
    assert fit(100, 300) is None


@pytest.mark.parametrize(
    "parts",
    [
        ["It was signed. ", "They left in 2012. ", "(It rained.) ", "3 came"],
        ["Ann B. Lee of Norvik Inc. (Oslo) and Mr. Berg met at No. 5. Then they left."],
        ["Terms\f", "It costs approx. five crowns."],
    ],
)
def test_a_sentence_ends_only_where_that_is_sure(parts):
    text = "".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


@given(st.text("ab \f", max_size=80), st.sets(st.integers(0, 80), max_size=6))
def test_context_holds_its_passages_and_moves_no_character(text, cuts):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    passages = list(zip(cuts[::2], cuts[1::2], strict=False))
    shown = only(text, with_context(text, passages))
    assert len(shown) == len(text) and only(shown, passages) == only(text, passages)


@pytest.mark.parametrize(("count", "cue", "pays"), [(60, "Sold", 1), (60, "", 0), (20, "Sold", 0)])
def test_passages_are_chosen_only_where_enough_texts_show_that_it_pays(count, cue, pays):
    rng, texts, stated = random.Random(0), [], []
    for _ in range(count):
        before = "\f".join(sentence(rng) for _ in range(rng.randrange(100))) + "\f"
        after = "\f".join(sentence(rng) for _ in range(rng.randrange(100)))
        texts.append(f"{before}{sentence(rng, cue)}\f{after}")
        stated.append([[len(before) + 1]])
    assert bool(fit_choosing(texts, stated, np.arange(count) % 5)) == pays


STORIES = [json.loads(n)["text"] for n in (DEMO / "train.jsonl").read_text("utf-8").splitlines()]
SCHEMA = """
records:
  lease:
    per_document: true
    slots:
      tenant: text
      heating: {values: {gas: [boiler], none: []}}
"""


def lease(number):
    """A long text of which one sentence matters."""
    rng = random.Random(number)
    name = " ".join("".join(rng.sample(["ka", "lo", "mir", "tan", "vel"], 3)).title() for _ in "ab")
    parts = rng.sample(STORIES, 50)
    parts.insert(rng.randrange(50), f"The landlord hereby lets the premises to {name} as tenant.")
    record = {"id": "1", "type": "lease", "slots": {"tenant": name}}
    return {"id": str(number), "text": " ".join(parts), "records": [record]}


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory, wrapup):
    folder = tmp_path_factory.mktemp("leases")
    (folder / "schema.yml").write_text(SCHEMA)
    keys = write(folder / "keys.jsonl", map(lease, range(35)))
    options = "--schema", folder / "schema.yml", "--train", keys, "--base", "en_core_web_sm"
    result = wrapup("train", *options, "--output", folder / "model")
    assert result.code == 0, result.err
    return folder / "model"


@pytest.fixture(scope="module")
def nlp(model):
    return spacy.load(model)


@pytest.fixture
def extract(model, wrapup, tmp_path):
    def lines(texts, *options, model=model):
        source = write(tmp_path / "new.jsonl", ({"text": text} for text in texts))
        return list(map(json.loads, wrapup("extract", model, source, *options).out.splitlines()))

    return lines


def test_extract_gives_the_records_of_nlp_pipe_with_offsets_in_the_whole_text(nlp, extract):
    new = list(map(lease, range(100, 104)))
    texts = [*(document["text"] for document in new), "Nothing here.", " "]
    lines = extract(texts)
    assert [line["records"] for line in lines] == [to_line(d)["records"] for d in nlp.pipe(texts)]
    assert [len(line["records"]) for line in lines] == [1] * len(texts)
    for line, document in zip(lines, new, strict=False):
        tenant = line["records"][0]["slots"]["tenant"]
        found = document["text"][tenant["start"] : tenant["end"]]
        assert found == tenant["value"] == document["records"][0]["slots"]["tenant"]


UNLIKELY = "Quennell has ordered three plasma etchers from Corvane Systems."
PADDED = f"{lease(200)['text']}\n\n{UNLIKELY}\n\n{' '.join(STORIES[:3])}"


def test_a_call_annotates_the_passages_that_are_not_read_and_explain_names_them(nlp):
    doc = nlp(PADDED)
    assert "(Quennell, order, etchers)" in repr(doc._.svo)
    assert all(token.tag_ != "_SP" for token in doc if token.is_alpha)
    assert "passage that was not read" in str(explain(nlp, doc, value="Quennell"))
    assert "not read" not in str(explain(nlp, UNLIKELY, value="Quennell"))


def test_keywords_are_read_wherever_they_stand(nlp):
    doc = nlp(PADDED.replace("plasma etchers from Corvane", "boilers from Corvane"))
    assert "gas" in [node.value for node in doc._.concept_nodes if node.start]


@pytest.mark.parametrize("source", [{"keyword": "Quennell"}, {"pattern": "subject-order"}])
def test_entries_written_after_training_are_read_wherever_they_stand(model, tmp_path, source):
    shutil.copytree(model, tmp_path / "edited")
    with (tmp_path / "edited" / "wrapup_concepts" / "dictionary.jsonl").open("a") as file:
        print(json.dumps({"slot": "lease.tenant", **source}), file=file)
    edited = spacy.load(tmp_path / "edited")
    assert "not read" not in str(explain(edited, PADDED, value="Quennell"))


def test_without_the_first_pass_every_passage_is_read(model, extract, tmp_path):
    blind = spacy.load(model)
    blind.get_pipe("wrapup_concepts").first_pass = FirstPass({}, threshold=1.0)
    blind.to_disk(tmp_path / "blind")
    text = " ".join([*STORIES[:8], lease(300)["text"]])
    lines = [extract([text], *o, model=tmp_path / "blind")[0] for o in ([], ["--no-first-pass"])]
    name = lease(300)["records"][0]["slots"]["tenant"]
    assert [name in json.dumps(line["records"]) for line in lines] == [False, True]
