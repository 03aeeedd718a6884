"""Which documents `wrapup review` offers next."""

from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.review.order import least_certain, most_instructive

TOPICS = {
    "farm": "wheat barley tractor harvest plough meadow cattle fodder",
    "ship": "anchor harbour cargo voyage captain rudder keel vessel",
    "law": "verdict judge appeal statute witness counsel jury motion",
}


def about(topic, count):
    chance = Random(topic)
    texts = (" ".join(chance.sample(TOPICS[topic].split(), 6)) for _ in range(count))
    return [Document(f"{topic} {number}", text) for number, text in enumerate(texts)]


def coded(documents, **slots):
    """A slot's value is the document's own where it is None."""
    return [
        replace(d, records=[Record("r", "t", {n: Value(v or d.id) for n, v in slots.items()})])
        for d in documents
    ]


def topics(documents):
    return [document.id.split()[0] for document in documents]


def test_each_common_kind_comes_before_a_repeat_or_an_oddity():
    odd = Document("odd", " ".join(f"zq{letter}x{letter}" for letter in "abcdefghijklmnop") * 9)
    waiting = [odd, *about("farm", 20), *about("ship", 12), *about("law", 12)]
    assert sorted(topics(most_instructive([], waiting, 3))) == sorted(TOPICS)


def test_texts_like_those_with_records_come_before_those_like_the_empty():
    farms, ships = about("farm", 20), about("ship", 20)
    for full, empty in ((farms, ships), (ships, farms)):
        keys = coded(full[:4], name=None) + [replace(d, records=[]) for d in empty[:4]]
        assert topics(most_instructive(keys, farms[4:] + ships[4:], 4)) == topics(full[:4])


def test_texts_whose_category_is_in_doubt_come_before_those_that_are_settled():
    farms, ships = about("farm", 20), about("ship", 20)
    for mixed, settled in ((farms, ships), (ships, farms)):
        keys = coded(settled[:6], kind="d")
        keys += [key for n in range(6) for key in coded([mixed[n]], kind="abc"[n % 3])]
        assert topics(most_instructive(keys, farms[6:] + ships[6:], 3)) == topics(mixed[:3])


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30), max_size=8), st.integers(0, 8), st.integers(0, 10))
def test_any_texts_give_distinct_waiting_documents_and_the_same_again(texts, known, count):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    keys, waiting = coded(documents[:known], name=None), documents[known:]
    chosen = most_instructive(keys, waiting, count)
    assert len({d.id for d in chosen} & {d.id for d in waiting}) == min(count, len(waiting))
    assert most_instructive(keys, waiting, count) == chosen


def test_only_a_sample_of_a_large_collection_is_read():
    read = set()

    class Watched:
        @property
        def text(self):
            read.add(self)
            return TOPICS["law"]

    assert len(most_instructive([], [Watched() for _ in range(10_000)])) == 10
    assert len(read) <= 400


def test_a_finished_run_is_checked_from_its_least_certain_document():
    weak = Record("r", "t", {"name": Value("x", confidence=0.6)})
    documents = [
        Document("silent", records=[]),
        Document("sure", records=[], extra={"certainty": 0.9}),
        Document("from elsewhere", records=[weak]),
        Document("wrong", records=[], extra={"certainty": 0.0}),
    ]
    assert [d.id for d in least_certain(documents)] == ["wrong", "from elsewhere", "sure", "silent"]
