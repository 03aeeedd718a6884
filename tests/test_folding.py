import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import TextSlot


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("NORVIK Corp.", "norvik corp"),
        ("Norvik \r\n\u00a0Corp,", " Norvik Corp"),
        ("AT & T", "AT&T"),
        ("the “Alder” plant", "Alder plant"),
        ("O’Neill", "O'Neill"),
        ("Bogotá", "BOGOTA"),
        ("Bogota\u0301", "Bogotá"),
        ("Łódź", "Lodz"),
        ("Straße", "STRASSE"),
        ("An etcher", "etcher"),
    ],
)
def test_differences_that_do_not_count(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.5", "15"),
        ("1 5", "15"),
        ("1, 5", "1,5"),
        ("-5", "5"),
        ("10²", "102"),
        ("C++", "C"),
        ("$5", "€5"),
        ("I-line", "I line"),
        ("we'll", "well"),
        ("A-10", "-10"),
        ("A. Smith", ". Smith"),
        ("vitamin A", "vitamin"),
        ("Bank of the West", "Bank of West"),
        ("A", "The"),
        ("steppers", "stepper"),
        ("x ≠ y", "x = y"),
    ],
)
def test_differences_that_count(one, other):
    assert fold(one) != fold(other)


def found(text, value):
    value = Value(value) if isinstance(value, str) else value
    places = TextSlot("deal", "slot").places(Locator(text), value)
    return [text[start:end] for start, end in places]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        (
            "NORVIK\r\n  CORP. and Norvik Corp, too",
            "Norvik Corp.",
            ["NORVIK\r\n  CORP.", "Norvik Corp"],
        ),
        ("Norvik’s rival, Norviko", "Norvik", ["Norvik"]),
        ("Straße in İzmir, then Bogotá", "the bogota", ["Bogotá"]),
        ("the “Alder” plant", '"Alder" plant', ["“Alder” plant"]),
        ("1.5 or 15 or 5,000 or 5", "5", ["5"]),
        ("Norvik", "Alder Norvik", []),
        ("Norvik", '"', []),
        ("Alder Ltd or AL", Value("Alder Ltd", ("al", "Alder Ltd.")), ["Alder Ltd", "AL"]),
    ],
)
def test_values_are_found_on_word_boundaries(text, value, expected):
    assert found(text, value) == expected


def test_offsets_count_only_where_they_agree():
    locator, slot = Locator("Mix, then mix."), TextSlot("step", "verb")
    assert slot.places(locator, Value("mix", start=10, end=13)) == [(10, 13)]
    assert slot.places(locator, Value("mix", start=5, end=8)) == [(0, 3), (10, 13)]


def test_keywords_are_found_in_the_plural():
    text = "Gate arrays, a gate array, batteries, boxes, and a boxer"
    places = [p for words in ("gate array", "battery", "box") for p in Locator(text).keyword(words)]
    assert [text[a:b] for a, b in places] == ["Gate arrays", "gate array", "batteries", "boxes"]


@given(st.lists(st.text("abÉß1.,-'“ \n", min_size=1), min_size=1, max_size=5), st.data())
def test_words_of_a_text_are_found_in_it(words, data):
    value = data.draw(st.sampled_from(words))
    assert bool(found(" ; ".join(words), value)) == bool(fold(value))
