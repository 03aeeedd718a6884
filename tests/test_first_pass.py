import json
import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.learners.first_pass import FirstPass, fit_first_pass

FILLER = [f"w{number}" for number in range(300)]


def sentence(rng, *cues):
    return " ".join([*cues, *rng.sample(FILLER, 12)]) + "."


def story(rng, *cues, length=3):
    return " ".join([sentence(rng, *cues), *(sentence(rng) for _ in range(length))])


def fit(relevant, irrelevant, cue="Shipments"):
    """A relevant story has one value, at its start."""
    rng = random.Random(0)
    texts = [story(rng, cue) for _ in range(relevant)] + [story(rng) for _ in range(irrelevant)]
    return fit_first_pass(texts, [[0]] * relevant + [[]] * irrelevant, np.arange(len(texts)) % 5)


FITTED = fit(300, 300)


def test_keeps_unseen_texts_with_the_cue_in_any_case_and_skips_the_rest():
    rng = random.Random(1)
    assert sum(FITTED.keeps([story(rng, "SHIPMENT") for _ in range(200)])) >= 198
    assert sum(FITTED.keeps([story(rng) for _ in range(200)])) <= 10
    assert FITTED.keeps([""]) == [False]


@given(st.integers(0, 400), st.integers(0, 400))
def test_no_amount_of_other_text_hides_a_relevant_sentence(before, after):
    rng = random.Random(before)
    relevant = "Shipments w1 w2."
    text = " ".join([story(rng, length=before), relevant, story(rng, length=after)])
    assert relevant in [text[start:end] for start, end in FITTED.passages(text)]


def test_survives_json():
    assert FirstPass.from_dict(json.loads(json.dumps(FITTED.to_dict()))) == FITTED


def test_none_when_words_do_not_tell():
    assert fit(300, 300, cue="") is None


def test_none_when_little_would_be_spared():
    assert fit(300, 10) is None
    assert fit(300, 0) is None


def test_none_when_too_few_documents_show_the_loss():
    assert fit(100, 300) is None
