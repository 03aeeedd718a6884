import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import OPEN_KINDS, NumberSlot, TextSlot


def normal_form(kind, words, date=None):
    return OPEN_KINDS[kind]("deal", "slot").normal(words, date)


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


def found(text, value, kind="text", date=None):
    value = Value(value) if isinstance(value, str) else value
    places = OPEN_KINDS[kind]("deal", "slot").places(Locator(text, date), value)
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


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("5 March 2024", "2024-03-05"),
        ("Tuesday, March 5th, 2024", "2024-03-05"),
        ("the 5th of March, 2024", "2024-03-05"),
        ("05-Mar-24", "2024-03-05"),
        ("Sept. 5, 2020", "2020-09-05"),
        ("3 MARCH 90", "1990-03-03"),
        ("2024-02-01 00:00:00", "2024-02-01"),
        ("25/02/2024", "2024-02-25"),
        ("02/25/2024", "2024-02-25"),
        ("March 2016", "2016-03"),
        ("2016-03", "2016-03"),
        ("in 2016", "2016"),
        ("01/02/2024", None),
        ("31 February 2020", None),
        ("2024-13-01", None),
        ("yesterday", None),
        ("5 March", None),
        ("5", None),
        ("undisclosed", None),
    ],
)
def test_dates_keep_their_precision(words, normal):
    assert normal_form("date", words, None) == normal


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("yesterday morning", "2024-01-02"),
        ("last night", "2024-01-02"),
        ("this afternoon", "2024-01-03"),
        ("four days ago", "2023-12-30"),
        ("Friday", "2023-12-29"),
        ("Wednesday", "2024-01-03"),
        ("last Wednesday", "2023-12-27"),
        ("next Friday", "2024-01-05"),
        ("30 December", "2023-12-30"),
        ("February 29", "2024-02-29"),
        ("last March", "2023-03"),
        ("last month", "2023-12"),
        ("next year", "2025"),
    ],
)
def test_relative_dates_count_from_the_documents(words, normal):
    assert normal_form("date", words, "2024-01-03") == normal  # a Wednesday


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("1.2 million", "1200000"),
        ("1,200,000.00", "1200000"),
        ("1.2E+06", "1200000"),
        ("$1.2m", "1200000 USD"),
        ("about 244 mln dollars", "244000000 USD"),
        ("EUR 5", "5 EUR"),
        ("two hundred and five", "205"),
        ("a million", "1000000"),
        ("-3.50", "-3.5"),
        ("12 per cent", "12 %"),
        ("5 m", "5 m"),
        ("five kg", "5 kg"),
        ("100", "100"),
        ("1,5", None),
        ("5 to 10", None),
        ("two three", None),
        ("undisclosed", None),
    ],
)
def test_numbers_keep_their_unit(words, normal):
    assert normal_form("number", words, None) == normal


@pytest.mark.parametrize(
    ("key", "words", "same"),
    [
        ("1200000", "$1.2 million", True),
        ("1200000 USD", "1.2 million dollars", True),
        ("1200000 USD", "€1.2 million", False),
        ("5 kg", "5", False),
        ("Undisclosed", "undisclosed", True),
    ],
)
def test_a_unit_in_the_key_must_be_stated(key, words, same):
    slot = NumberSlot("deal", "price")
    assert bool(slot.accepted(Value(key), None) & slot.stated(words, None)) == same


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("number", "1200000", ["$1.2 million"]),
        ("number", "7", ["seven"]),
        ("number", "7 kg", ["seven kg"]),
        ("number", "7000000 JPY", ["7 million yen"]),
        ("date", "2024-03-05", ["5 March\n2024", "yesterday"]),
        ("date", "2024-03", ["March 2024"]),
        ("date", "2024-03-04", []),
    ],
)
def test_dates_and_numbers_are_found_in_other_words(kind, value, expected):
    text = "Paid $1.2 million, or 7 million yen, seven kg, 5 March\n2024 (March 2024: yesterday)"
    assert found(text, value, kind, "2024-03-06") == expected


@given(
    st.sampled_from(["date", "number"]),
    st.from_regex(r"[0-9 ./,e$-]{1,12}( may| million)?", fullmatch=True),
)
def test_a_normal_form_is_its_own_normal_form(kind, words):
    if normal := normal_form(kind, words, "2024-03-06"):
        assert normal_form(kind, normal, None) == normal
