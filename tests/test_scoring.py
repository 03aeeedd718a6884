"""Every expected count here was worked out on paper. Counts are (right, predicted, found, gold)."""

from dataclasses import astuple, replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.alignment import align
from spacy_wrapup.scoring.causes import Cause, find_errors
from spacy_wrapup.scoring.curves import calibration_error, precision_recall_curve
from spacy_wrapup.scoring.intervals import compare
from spacy_wrapup.scoring.scores import score_documents

SCHEMA = Schema.from_dict(
    {
        "records": {
            "firm": {
                "key": "name",
                "slots": {
                    "name": "text",
                    "city": "text",
                    "owns": {"to": ["firm", "link"], "many": True},
                },
            },
            "deal": {
                "key": "kind",
                "slots": {
                    "kind": {"values": ["sale", "loan"], "must_match": True},
                    "goods": {"many": True},
                    "sellers": {"many": True},
                    "signed": "date",
                    "status": {"values": ["done", "planned"]},
                    "buyer": {"to": "firm"},
                    "lender": {"to": "firm", "must_match": True},
                },
            },
            "link": {"key": "to", "slots": {"to": {"to": ["firm", "link"]}, "by": {"to": "firm"}}},
        }
    }
)


def record(record_type, id, optional=False, **slots):
    def value(held):
        return Value(held) if isinstance(held, str) else held

    slots = {s: list(map(value, h)) if isinstance(h, list) else value(h) for s, h in slots.items()}
    return Record(id, record_type, slots, optional=optional)


def firm(id, name, **slots):
    return record("firm", id, name=name, **slots)


def deal(id, kind="sale", **slots):
    return record("deal", id, kind=kind, **slots)


def link(id, **slots):
    return record("link", id, **slots)


def counts(predicted, gold, **options):
    return astuple(align(SCHEMA, predicted, gold, **options).counts)


def scored(predicted, gold, text=""):
    return score_documents(SCHEMA, [Document("d", text, predicted)], [Document("d", text, gold)])


def test_a_cycle_with_one_pointer_turned_round():
    gold = [firm("a", "A", owns=["b"]), firm("b", "B", owns=["c"]), firm("c", "C", owns=["a"])]
    ours = [firm("1", "A", owns=["2", "3"]), firm("2", "B", owns=["3"]), firm("3", "C")]
    scores = scored(ours, gold)
    assert astuple(scores.values) == (3, 3, 3, 3)
    assert astuple(scores.pointers) == (2, 3, 2, 3)
    assert scores.overall.f1 == pytest.approx(5 / 6)


def test_alignment_is_for_the_most_values_and_not_greedy():
    gold = [deal("a", goods=["x", "y", "z"]), deal("b", goods=["x", "y"], sellers=["s"])]
    ours = [deal("1", goods=["x", "y", "z"], sellers=["s"]), deal("2", goods=["z"])]
    assert align(SCHEMA, ours, gold).records == {"1": "b", "2": "a"}
    assert counts(ours, gold) == (6, 7, 6, 8)


@pytest.mark.parametrize("buyers", ["xy", "yx"])
def test_twins_are_told_apart_by_their_neighbours(buyers):
    firms = [firm("x", "X"), firm("y", "Y")]
    gold = [*firms, deal("a", buyer="x"), deal("b", buyer="y")]
    assert (
        counts([*firms, deal("a", buyer=buyers[0]), deal("b", buyer=buyers[1])], gold) == (6,) * 4
    )


def test_offsets_come_before_neighbours():
    first, second = Value("Alder", start=0, end=5), Value("Alder", start=9, end=14)
    gold = [firm("a", first), firm("b", second), deal("d", buyer="a")]
    ours = [firm("1", first), firm("2", second), deal("3", buyer="2")]
    assert counts(ours, gold) == (3, 4, 3, 4)


def test_a_single_twin_goes_where_its_neighbour_fits():
    gold = [deal("a"), deal("b", buyer="y"), deal("c"), firm("x", "X"), firm("y", "X")]
    assert counts([deal("1", buyer="2"), firm("2", "X")], gold) == (3, 3, 3, 6)


def test_twins_go_where_most_pointers_are_right_once_all_are_placed():
    """The unique X votes for "a", but Y and Z, which have twins themselves, for "b"."""
    gold = [firm("a", "A", owns=["x"]), firm("b", "A", owns=["y", "z"]), firm("x", "X")]
    gold += [firm("y", "Y"), firm("y2", "Y"), firm("z", "Z"), firm("z2", "Z")]
    ours = [firm("1", "A", owns=["x", "y", "z"]), firm("x", "X"), firm("y", "Y"), firm("z", "Z")]
    assert scored(ours, gold).pointers.correct == 2


def test_records_of_only_pointers_are_placed_by_their_neighbours():
    firms = [firm("x", "X"), firm("y", "Y"), firm("z", "Z")]
    gold = [*firms, link("a", to="x", by="y"), link("b", to="a"), link("c", to="z")]
    ours = [*firms, link("1", to="x", by="z"), link("2", to="1"), link("3", to="y")]
    alignment = align(SCHEMA, ours, gold)
    assert alignment.records == {"x": "x", "y": "y", "z": "z", "1": "a", "2": "b"}
    assert astuple(alignment.counts) == (5, 7, 5, 7)


def test_a_pointer_to_the_wrong_record_is_wrong():
    gold = [deal("d", buyer="x"), firm("x", "X")]
    assert counts([deal("d", buyer="x"), firm("x", "Y")], gold) == (1, 3, 1, 3)


def test_must_match_keeps_records_apart():
    assert counts([deal("1", "loan", goods=["x"])], [deal("a", goods=["x"])]) == (0, 2, 0, 2)
    firms = [firm("x", "X"), firm("y", "Y")]
    gold = [*firms, deal("a", goods=["g"], lender="x"), deal("b", lender="y")]
    assert align(SCHEMA, [*firms, deal("1", goods=["g"], lender="y")], gold).records["1"] == "b"


def test_optional_gold_counts_only_when_matched():
    gold = [
        deal("a", goods=["x", Value("y", optional=True)], buyer="f"),
        firm("f", "F", city="Oslo", optional=True),
    ]
    assert counts([deal("1", goods=["x"])], gold) == (2, 2, 2, 2)
    assert counts([deal("1", goods=["x", "y"])], gold) == (3, 3, 3, 3)
    # Once the optional firm is reported, its city and the pointer to it are owed.
    assert counts([deal("1", goods=["x"]), firm("2", "F")], gold) == (3, 3, 3, 5)


def test_required_gold_is_matched_before_optional():
    assert counts([deal("1")], [deal("a", optional=True), deal("b")]) == (1, 1, 1, 1)
    gold = [deal("a", goods=[Value("x", optional=True), "x"])]
    assert counts([deal("1", goods=["x"])], gold) == (2, 2, 2, 2)


def test_values_match_one_to_one_but_under_ceaf_ree():
    gold = [deal("a", sellers=[Value("Norvik Corp.", ("Norvik",)), "Alder"])]
    ours = [deal("1", sellers=["Norvik", "Norvik Corp"])]
    assert counts(ours, gold) == (2, 3, 2, 3)
    assert counts(ours, gold, metric="ceaf-ree") == (3, 3, 2, 3)


def test_alternatives_are_shared_out_for_the_most_matches():
    gold = [deal("a", goods=[Value("x", ("y",)), "x"])]
    assert counts([deal("1", goods=["x", "y"])], gold) == (3, 3, 3, 3)


def test_a_prediction_is_judged_by_its_value_alone():
    assert counts([firm("1", Value("B", ("A",)))], [firm("a", "A")]) == (0, 1, 0, 1)


def test_muc_normalisation_ignores_more():
    ours, gold = [firm("1", "Bank of the U.S.")], [firm("a", "bank of US")]
    assert counts(ours, gold) == (0, 1, 0, 1)
    assert counts(ours, gold, normalisation="muc") == (1, 1, 1, 1)


def test_dates_match_by_their_normal_form():
    ours, gold = [deal("1", signed="yesterday")], [deal("a", signed="2024-03-05")]
    assert counts(ours, gold, date="2024-03-06") == (2, 2, 2, 2)
    assert counts(ours, gold) == (1, 2, 1, 2)


def test_documents_are_joined_by_id_and_only_gold_counts():
    one = [firm("a", "A")]
    gold = [
        Document("answered", records=one),
        Document("unanswered", records=one),
        Document("empty", records=[]),
        Document("unread"),
        Document("draft", records=one, reviewed=False),
    ]
    names = ("stray", "draft", "unread", "empty", "answered")
    scores = score_documents(SCHEMA, [Document(name, records=one) for name in names], gold)
    assert astuple(scores.overall) == (1, 2, 1, 2)
    assert (scores.unreviewed, scores.unlabelled, scores.unanswered, scores.unkeyed) == (1,) * 4


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([], "no gold"),
        ([Document("d", records=[], reviewed=False)], 'no gold.*"reviewed": false'),
        ([Document("d", records=[])] * 2, "'d' stands twice"),
    ],
)
def test_unusable_gold_is_refused(gold, message):
    with pytest.raises(WrapupError, match=message):
        score_documents(SCHEMA, [], gold)


@st.composite
def graphs(draw, prefix="r"):
    """Few names and many pointers, so that twins, cycles and pointer-only records are common."""
    ids = [f"{prefix}{number}" for number in range(draw(st.integers(1, 6)))]
    targets = st.lists(st.sampled_from(ids), max_size=2, unique=True)
    return [
        draw(
            st.builds(
                firm, st.just(id), st.sampled_from("AB"), owns=targets, city=st.sampled_from("CD")
            )
            | st.builds(firm, st.just(id), st.just("A"), owns=targets, optional=st.booleans())
            | st.builds(link, st.just(id), to=st.sampled_from(ids))
        )
        for id in ids
    ]


@given(graphs(), st.data(), st.sampled_from(["strict", "ceaf-ree"]))
def test_gold_against_itself_scores_100(gold, data, metric):
    ours = data.draw(st.permutations(gold))
    alignment = align(SCHEMA, ours, gold, metric=metric)
    assert not alignment.wrong
    assert not alignment.missed


@given(graphs("p"), graphs(), st.data())
def test_order_does_not_matter(ours, gold, data):
    shuffled = [data.draw(st.permutations(side)) for side in (ours, gold)]
    assert align(SCHEMA, *shuffled) == align(SCHEMA, ours, gold)


@given(graphs("p"), graphs())
def test_no_other_alignment_matches_more_values(ours, gold):
    def shared(one, other):
        return sum(one.values(s) == other.values(s) != [] for s in ("name", "city"))

    few, many = sorted((ours, gold), key=len)
    best = max(sum(map(shared, few, order)) for order in permutations(many, len(few)))
    assert scored(ours, gold).values.correct == best


def test_long_chains_of_twins_are_matched_whatever_their_ids():
    def chains(name):
        owned = ([name(n + 1)] if (n + 1) % 30 else [] for n in range(90))
        return [firm(name(n), "A", owns=owns) for n, owns in enumerate(owned)]

    assert scored(chains(lambda n: str(n * 37 % 90)), chains(str)).overall.f1 == 1


TEXT = "Norvik Corp. (Norvik) of Oslo sold steppers and lasers to Alder."
SALE = deal("a", sellers=[Value("Norvik Corp.", ("Norvik",))])


@pytest.mark.parametrize(
    ("ours", "gold", "wrong", "missed"),
    [
        ([deal("1")], [], "IRRELEVANT_DOCUMENT", ""),
        ([], [firm("a", "Alder")], "", "MISSED_DOCUMENT"),
        ([deal("1")], [deal("a", goods=["etchers"])], "", "NOT_IN_TEXT"),
        ([deal("1", goods=["Oslo"])], [SALE], "SPURIOUS", "NOT_FOUND"),
        ([deal("1", sellers=["Norvik of Oslo"])], [SALE], "WRONG_EDGES", "WRONG_EDGES"),
        ([deal("1", goods=["Norvik"])], [SALE], "WRONG_SLOT", "WRONG_SLOT"),
        ([deal("1", sellers=["Norvik", "Norvik Corp."])], [SALE], "DUPLICATE", ""),
        (
            [deal("1"), deal("2", "loan", sellers=["Norvik"])],
            [SALE, deal("b", "loan")],
            "WRONG_RECORD",
            "WRONG_RECORD",
        ),
        ([deal("1", "loan")], [deal("a")], "UNALIGNED_RECORD", "UNALIGNED_RECORD"),
        ([deal("1", status="done")], [deal("a", status="planned")], "CLOSED_VALUE", "CLOSED_VALUE"),
        ([deal("1")], [deal("a", buyer="b"), firm("b", "Alder")], "", "NOT_FOUND POINTER_END"),
        (
            [deal("1", buyer="2"), firm("2", "Alder")],
            [deal("a"), firm("b", "Alder")],
            "WRONG_LINK",
            "",
        ),
    ],
)
def test_each_error_gets_its_cause(ours, gold, wrong, missed):
    errors = list(find_errors(scored(ours, gold, TEXT)))
    for side, names in (("wrong", wrong), ("missed", missed)):
        assert {e.cause for e in errors if e.side == side} == {Cause[n] for n in names.split()}


def test_confidences_give_a_curve_and_a_calibration_error():
    sure = {"w": 0.95, "x": 0.95, "y": 0.25, "z": 0.2}
    ours = record("deal", "1", goods=[Value(v, confidence=c) for v, c in sure.items()])
    gold = record("deal", "a", goods=["w", "x", "z", "other"])
    scores = scored([ours], [gold])
    curve = [point[:3] for point in precision_recall_curve(scores)]
    assert curve == [(0.95, 1, 0.5), (0.25, 2 / 3, 0.5), (0.2, 0.75, 0.75)]
    # Two bins of two values each: 0.95 against 1, and 0.225 against 0.5.
    assert calibration_error(scores) == pytest.approx((0.05 + 0.275) / 2)
    assert calibration_error(scored([gold], [gold])) is None
    assert precision_recall_curve(scored([gold], [gold])) == []


def test_the_bootstrap_is_paired():
    gold = [Document(str(number), records=[firm("a", "A")]) for number in range(100)]
    wrong = [replace(document, records=[firm("a", "B")]) for document in gold]
    half = score_documents(SCHEMA, gold[:50] + wrong[50:], gold)
    more = score_documents(SCHEMA, gold[:60] + wrong[60:], gold)
    comparison = compare(more, half)
    # Binomial: 0.5 ± 1.96 √(0.25 / 100), and for the ten documents that differ 0.1 ± 0.06.
    assert comparison.other_f1 == pytest.approx((0.5, 0.4, 0.6), abs=0.015)
    assert comparison.difference == pytest.approx((0.1, 0.045, 0.16), abs=0.015)
    assert compare(half, half).difference == (0, 0, 0)


@given(graphs(), st.data())
def test_gold_against_itself_scores_100_under_other_ids(gold, data):
    ids = [record.id for record in gold]
    new = dict(zip(ids, data.draw(st.permutations([f"new {id}" for id in ids])), strict=True))
    ours = [
        replace(
            record,
            id=new[record.id],
            slots={
                name: [Value(new.get(v.value, v.value)) for v in record.values(name)]
                for name in record.slots
            },
        )
        for record in gold
    ]
    assert scored(ours, [replace(record, optional=False) for record in gold]).overall.f1 == 1
