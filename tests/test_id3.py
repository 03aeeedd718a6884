import json
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.base import Instance, Reason
from spacy_wrapup.learners.id3.learner import ID3Learner, from_dict

# Table 1 of Quinlan, "Induction of Decision Trees" (1986): outlook, temperature, humidity, windy.
WEATHER = [
    ("sunny", "hot", "high", False, 0),
    ("sunny", "hot", "high", True, 0),
    ("overcast", "hot", "high", False, 1),
    ("rain", "mild", "high", False, 1),
    ("rain", "cool", "normal", False, 1),
    ("rain", "cool", "normal", True, 0),
    ("overcast", "cool", "normal", True, 1),
    ("sunny", "mild", "high", False, 0),
    ("sunny", "cool", "normal", False, 1),
    ("rain", "mild", "normal", False, 1),
    ("sunny", "mild", "normal", True, 1),
    ("overcast", "mild", "high", True, 1),
    ("overcast", "hot", "normal", False, 1),
    ("rain", "mild", "high", True, 0),
]


def fit(examples, *, copies=1, folds=None, **options):
    """Each copy of the (features, label) pairs is one document."""
    if folds is None:
        folds = np.repeat(np.arange(copies) % 5, len(examples)) if copies > 1 else None
    examples = examples * copies
    folds = np.arange(len(examples)) % 5 if folds is None else folds
    instances = [Instance("c", features) for features, _ in examples]
    return ID3Learner(**options).fit(instances, np.array([label for _, label in examples]), folds)


def score(model, **features):
    return model.predict([Instance("c", features)])[0]


def path(model, **features):
    return [(step.feature, step.value) for step in model.explain(Instance("c", features))[1:]]


def group(positives, negatives, **features):
    return [(features, 1)] * positives + [(features, 0)] * negatives


@pytest.fixture(scope="module")
def weather():
    names = ("outlook", "temperature", "humidity", "windy")
    return fit([(dict(zip(names, row, strict=False)), row[-1]) for row in WEATHER], copies=10).model


def test_the_weather_data_give_quinlans_tree(weather):
    heading, *lines = weather.render().splitlines()
    # Sunny and rainy days are 45 each in cross-validation, so levels 2 to 32 are all perfect.
    assert heading.startswith("c: pruning level 8, threshold 0.")
    assert lines == [
        "(90 pos, 50 neg)",
        "|  outlook = overcast (40 pos, 0 neg) yes",
        "|  outlook = rain (30 pos, 20 neg)",
        "|  |  windy (0 pos, 20 neg) no",
        "|  |  no windy (30 pos, 0 neg) yes",
        "|  outlook = sunny (20 pos, 30 neg)",
        "|  |  humidity = high (0 pos, 30 neg) no",
        "|  |  humidity = normal (20 pos, 0 neg) yes",
    ]


def test_an_explanation_is_the_path_with_its_counts(weather):
    assert weather.explain(Instance("c", {"outlook": "rain", "windy": False})) == [
        Reason("", None, counts=(90, 50)),
        Reason("outlook", "rain", counts=(30, 20)),
        Reason("windy", None, counts=(30, 0)),
    ]


def test_an_unseen_value_stops_at_the_node_that_asks(weather):
    assert path(weather, outlook="sunny", humidity="steaming") == [("outlook", "sunny")]
    high, unseen, normal = (
        score(weather, outlook="sunny", humidity=value) for value in ("high", "steaming", "normal")
    )
    assert high < unseen < normal


def test_a_score_is_the_smoothed_share_with_the_threshold_at_a_half():
    model = fit(group(4, 0, cue=True) + group(0, 6), copies=10).model
    # Each held-out document meets a root of (36 + 2/3) / 92, and leaves of 36 and of 54.
    root = (36 + 2 / 3) / 92
    threshold = ((36 + 2 * root) / 38 + 2 * root / 56) / 2
    root = (40 + 2 / 3) / 102
    yes, no = (40 + 2 * root) / 42, 2 * root / 62
    assert score(model) == pytest.approx(no / threshold / 2)
    assert score(model, cue=True) == pytest.approx(0.5 + (yes - threshold) / (1 - threshold) / 2)


# Accepting a alone: P 0.9, R 0.6, so F0.5 0.82, F1 0.72 and F2 0.64.
# Accepting b as well: P 0.5, R 1, so F0.5 0.56, F1 0.67 and F2 0.83.
TRADE_OFF = group(9, 1, kind="a") + group(6, 14, kind="b") + group(0, 30, kind="c")


@pytest.mark.parametrize(
    ("options", "accepted"),
    [
        ({"beta": 0.5}, "a"),
        ({}, "a"),
        ({"beta": 2}, "ab"),
        ({"betas": {"c": 2}}, "ab"),
        ({"betas": {"[bc]*": 2, "*": 0.5}}, "ab"),
        ({"betas": {"*": 2, "c": 0.5}}, "a"),
        ({"betas": {"link *": 2}}, "a"),
    ],
)
def test_beta_moves_the_threshold(options, accepted):
    model = fit(TRADE_OFF, copies=10, **options).model
    assert "".join(kind for kind in "abc" if score(model, kind=kind) >= 0.5) == accepted


@pytest.mark.parametrize("options", [{"beta": 0}, {"beta": math.nan}, {"betas": {"c": "high"}}])
def test_a_bad_beta_is_refused(options):
    with pytest.raises(WrapupError, match="number above 0"):
        ID3Learner(**options)


def test_pruning_removes_splits_on_noise():
    rng = random.Random(0)
    examples = []
    for _ in range(1500):
        cue = rng.random() < 0.5
        noise = {f"noise {n}": rng.randrange(3) for n in range(8)}
        examples.append(({"cue": cue, **noise}, int(cue == (rng.random() < 0.8))))
    model = fit(examples).model
    assert model.trees["c"].pruning_level >= 64
    right = [(score(model, **features) >= 0.5) == features["cue"] for features, _ in examples]
    assert np.mean(right) > 0.97


def test_a_tree_that_knows_nothing_does_not_say_yes_to_everything():
    assert score(fit(group(1, 49), copies=10).model) < 0.5


def test_scores_are_cut_at_thresholds_even_for_a_rare_class():
    model = fit([({"score": n / 1000}, int(n >= 990)) for n in range(1000)]).model
    assert score(model, score=0.98) < 0.5 < score(model, score=0.995)
    model = fit([({"score": n / 10}, int(3 <= n <= 6)) for n in range(10)], copies=10).model
    assert [score(model, score=value) >= 0.5 for value in (-5.0, 0.33, 0.9)] == [False, True, False]
    assert sorted(value for _, value in path(model, score=0.5)) == ["<= 0.65", "> 0.25"]


def test_a_missing_score_has_its_own_branch():
    examples = group(3, 0) + group(0, 3, score=0.2) + group(0, 3, score=0.8)
    model = fit(examples, copies=10).model
    assert score(model, score=0.5) < 0.5 < score(model) == score(model, score=math.nan)


def test_integers_with_many_values_share_branches_but_a_frequent_one_keeps_its_own():
    far = [({"distance": n}, 0) for n in range(-60, 61, 2) if n]
    model = fit(far + group(30, 0, distance=0), copies=10).model
    assert path(model, distance=0) == [("distance", 0)]
    assert score(model, distance=0) > 0.5
    assert len(model.trees["c"].root.children) <= 13
    for unseen in (-999, -3, 1, 999):
        assert model.explain(Instance("c", {"distance": unseen}))[-1].counts[0] == 0


def test_a_string_that_only_names_its_instance_does_not_win():
    examples = [
        ({"id": f"n{n}", "cue": n % 2 == 0}, int(n % 2 == 0 and n % 20 > 0)) for n in range(600)
    ]
    assert path(fit(examples).model, id="new", cue=True)[0] == ("cue", True)


def test_many_sparse_cues_are_all_learned():
    cues = [({f"cue {n}": True}, 1) for n in range(60)]
    model = fit(cues + group(0, 200), copies=10).model
    assert all(score(model, **features) >= 0.5 for features, _ in cues)
    assert score(model, stranger=True) < 0.5


def test_out_of_fold_scores_come_from_trees_that_did_not_see_the_fold():
    shared = group(5, 0, cue=True) + group(0, 20)
    examples = [pair for n in range(10) for pair in shared + group(3, 0, **{f"f{n % 5}": True})]
    fitted = fit(examples, folds=np.repeat(np.arange(10) % 5, 28))
    by_document = fitted.out_of_fold.reshape(10, 28)
    assert (by_document[:, :5] > 0.5).all()
    # Each fold's private cue is unknown to the tree that scores it.
    assert (by_document[:, 25] == by_document[:, 24]).all()


def test_a_large_fold_is_not_scored_by_a_stump():
    examples = group(1, 0, cue=True) + group(0, 1)
    fitted = fit(examples, copies=40, folds=np.repeat([0, 1], [6, 74]))
    assert list(fitted.out_of_fold >= 0.5) == [True, False] * 40


def test_unlabelled_instances_are_scored_but_not_learned_from():
    labelled = group(4, 0, cue=True) + group(0, 6)
    fitted = fit([*labelled, ({"cue": True}, -1), ({}, -1)], copies=10)
    assert fitted.model.to_dict() == fit(labelled, copies=10).model.to_dict()
    assert fitted.out_of_fold[-1] < 0.5 < fitted.out_of_fold[-2]


@pytest.mark.parametrize(
    ("positives", "negatives", "expected"),
    [(0, 0, 1 / 3), (1, 0, 5 / 9), (0, 30, 1 / 48), (30, 0, 23 / 24), (2, 6, 4 / 15)],
)
def test_few_examples_give_only_their_share(positives, negatives, expected):
    model = fit(group(positives, 0, cue=True) + group(0, negatives)).model
    assert score(model, cue=True) == score(model) == pytest.approx(expected)
    assert model.render().startswith("c: too few examples for a tree") or not model.trees


def test_one_fold_gives_a_tree_but_only_the_prior_out_of_fold():
    fitted = fit(group(2, 0, cue=True) + group(0, 2), copies=10, folds=np.full(40, 3))
    assert score(fitted.model) < 0.5 < score(fitted.model, cue=True)
    assert fitted.out_of_fold == pytest.approx(1 / 3)


def test_each_classifier_has_its_own_tree():
    instances = [Instance(name, {"cue": cue}) for name in "ab" for cue in (True, False)] * 20
    model = ID3Learner().fit(instances, np.array([1, 0, 0, 1] * 20), np.arange(80) // 4 % 5).model
    assert list(model.predict(instances[:4]) >= 0.5) == [True, False, False, True]
    assert [tree[:2] for tree in model.render().split("\n\n")] == ["a:", "b:"]


FEATURES = st.fixed_dictionaries(
    {},
    optional={
        "flag": st.booleans(),
        "other flag": st.booleans(),
        "kind": st.sampled_from("abc"),
        "count": st.integers(-2, 2),
        "score": st.sampled_from([0.1, 0.2, 0.4, 0.8]),
    },
)
ANY_VALUE = st.one_of(st.booleans(), st.text(max_size=2), st.integers(-50, 50), st.floats())
ANY_FEATURES = st.dictionaries(st.sampled_from("xyz"), ANY_VALUE)


def entropy_left(examples, key):
    groups = defaultdict(Counter)
    for features, label in examples:
        groups[key(features)][label] += 1
    return -sum(n * math.log(n / c.total()) for c in groups.values() for n in c.values())


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(FEATURES, st.integers(0, 1)), min_size=8, max_size=30))
def test_every_split_has_the_most_information_gain(examples):
    model = fit(examples, copies=10).model
    ways = [lambda f, name=name: f.get(name, False) for name in ("flag", "other flag")]
    ways += [lambda f, name=name: f.get(name) for name in ("kind", "count")]
    ways += [lambda f, cut=cut: f.get("score") and (f["score"] > cut,) for cut in (0.1, 0.2, 0.4)]
    at_node = defaultdict(list)
    for features, label in examples:
        steps = path(model, **features)
        for depth in range(len(steps)):
            at_node[tuple(steps[:depth])].append((features, label))
    for steps, here in at_node.items():
        chosen = entropy_left(here, lambda f, steps=steps: path(model, **f)[len(steps)])
        assert chosen == pytest.approx(min(entropy_left(here, way) for way in ways))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(ANY_FEATURES, st.integers(-1, 1)), max_size=40), st.lists(ANY_FEATURES))
def test_any_features_train_and_survive_json(examples, unseen):
    fitted = fit(examples, copies=3)
    assert ((fitted.out_of_fold > 0) & (fitted.out_of_fold <= 1)).all()
    loaded = from_dict(json.loads(json.dumps(fitted.model.to_dict(), allow_nan=False)))
    instances = [Instance("c", features) for features in unseen + [f for f, _ in examples]]
    assert list(loaded.predict(instances)) == list(fitted.model.predict(instances))
    assert loaded.render() == fitted.model.render()
    # A training instance is counted in the node where it ends.
    for features, label in examples:
        assert label < 0 or loaded.explain(Instance("c", features))[-1].counts[1 - label] >= 3
    reordered = [(dict(reversed(features.items())), label) for features, label in examples]
    assert fit(reordered, copies=3).model.to_dict() == fitted.model.to_dict()
