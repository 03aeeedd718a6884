import json
import random

from spacy_wrapup.learners.screen import Screen, fit_screen

FILLER = [f"w{number}" for number in range(300)]


def story(rng, *cues):
    return " ".join([*rng.sample(FILLER, 20), *cues])


def fit(rows):
    """Each row is a text with its counts of correct, predicted and gold values."""
    return fit_screen(*zip(*rows, strict=True), folds=[n % 5 for n in range(len(rows))])


def corpus(relevant, irrelevant, cue="Shipments"):
    rng = random.Random(0)
    return [(story(rng, cue), 2, 3, 3) for _ in range(relevant)] + [
        (story(rng), 0, 0, 0) for _ in range(irrelevant)
    ]


def test_keeps_unseen_texts_with_the_cue_in_any_case_and_skips_the_rest():
    screen, rng = fit(corpus(300, 300)), random.Random(1)
    assert sum(screen.keeps([story(rng, "SHIPMENT") for _ in range(200)])) >= 196
    assert sum(screen.keeps([story(rng) for _ in range(200)])) <= 10
    assert screen.keeps([""]) == [False]


def test_texts_with_records_are_kept_even_where_the_pipeline_misses_them():
    rng = random.Random(1)
    missed = [(story(rng, "order"), 0, 0, 3) for _ in range(100)]
    screen = fit(corpus(300, 300) + missed)
    assert sum(screen.keeps([story(rng, "order") for _ in range(100)])) >= 85


def test_survives_json():
    screen = fit(corpus(300, 300))
    assert Screen.from_dict(json.loads(json.dumps(screen.to_dict()))) == screen


def test_none_when_words_do_not_tell():
    assert fit(corpus(300, 300, cue="")) is None


def test_none_when_little_would_be_spared():
    assert fit(corpus(300, 15)) is None
    assert fit(corpus(300, 0)) is None


def test_none_when_too_few_documents_show_the_loss():
    assert fit(corpus(100, 300)) is None
