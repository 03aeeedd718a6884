import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.slots import Column, NumberSlot, guess_slot

SLOT = NumberSlot("deal", "price")


def gold(pairs):
    return [
        (Document(f"d{n}", f"It came to {words}, they said."), Value(cell))
        for n, (words, cell) in enumerate(pairs)
    ]


def found(slot, text, cell):
    return [text[a:b] for a, b in slot.places(Locator(text), Value(cell))]


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("1.2 million", "1200000"),
        ("1,200,000.00", "1200000"),
        ("1 200 000", "1200000"),
        ("12,34,567", "1234567"),
        ("CHF 12’300.50", "12300.5 CHF"),
        ("1.2E+06", "1200000"),
        ("$1.2m", "1200000 USD"),
        ("about 244 mln dollars", "244000000 USD"),
        ("EUR 5", "5 EUR"),
        ("5 €", "5 EUR"),
        ("SEK5.5bn", "5500000000 SEK"),
        ("two hundred and five", "205"),
        ("one million, two hundred thousand", "1200000"),
        ("two point five million", "2500000"),
        ("a million", "1000000"),
        ("two dozen eggs", "24 eggs"),
        ("-3.50", "-3.5"),
        ("12 per cent", "12 %"),
        ("5 m", "5 m"),
        ("5m", "5 m"),
        ("5mm bolts", "5 mm bolts"),
        ("5M NaCl", "5 m nacl"),
        ("five kg", "5 kg"),
        ("20 km/h", "20 km/h"),
        ("37°C", "37 °c"),
        ("$5 per share", "5 USD per share"),
        ("5 mg/ml", "5 mg/ml"),
        ("a hundred and fifty", "150"),
        ("quarter of a million", "250000"),
        ("three months’", "3 months"),
        ("$A4 million", "4000000 AUD"),
        ("4 mil", None),
        ("€4.250", None),
        ("100", "100"),
        ("0", "0"),
        # Multipliers.
        ("65k", "65000"),
        ("3.1M viewers", "3100000 viewers"),
        ("$12.5MM", "12500000 USD"),
        ("£3 mil", "3000000 GBP"),
        ("$2 tn", "2000000000000 USD"),
        ("2.5m euros", "2500000 EUR"),
        ("2m tonnes", "2000000 tonnes"),
        ("Rs. 12 lakh", "1200000 INR"),
        ("₹3 cr", "30000000 INR"),
        ("two lakh crore", "2000000000000"),
        # Currencies.
        ("CAD $4 million", "4000000 CAD"),
        ("$4 million CAD", "4000000 CAD"),
        ("$4 million (CAD)", "4000000 CAD"),
        ("$4 million Canadian", "4000000 CAD"),
        ("Canadian $4 million", "4000000 CAD"),
        ("HK$4", "4 HKD"),
        ("NZ $4", "4 NZD"),
        ("U.S. $4", "4 USD"),
        ("a $4 million", "4000000 USD"),
        ("4 New Zealand dollars", "4 NZD"),
        ("4 Swiss francs", "4 CHF"),
        ("£4 million pounds", "4000000 GBP"),
        ("4 pounds", "4 pounds"),
        ("4 Malawian dollars", "4 malawian dollars"),
        ("Z$4", None),
        ("€4 million yen", None),
        # Signs.
        ("$-12.50", "-12.5 USD"),
        ("-$12.50", "-12.5 USD"),
        ("(£1,300)", "-1300 GBP"),
        ("$(1.2) million", "-1200000 USD"),
        ("(4.5)%", "-4.5 %"),
        ("minus five", "-5"),
        ("(3)", None),
        # Fractions.
        ("two and a half acres", "2.5 acres"),
        ("one and one-half million euros", "1500000 EUR"),
        ("half a million", "500000"),
        ("a half million", "500000"),
        ("three quarters of a billion dollars", "750000000 USD"),
        ("a million and a half", "1500000"),
        ("two million and a half", "2500000"),
        ("half a mile", "0.5 mile"),
        ("2½ kg", "2.5 kg"),
        ("6-1/4 pct", "6.25 %"),
        ("a third", None),
        # Durations and legal wording.
        ("two (2) years", "2 years"),
        ("2 (two) year", "2 years"),
        ("(2) years", "2 years"),
        ("2) years", "2 years"),
        ("one-year", "1 year"),
        ("a period of eighteen\nmonths", "18 months"),
        ("a three (3)-year term", "3 years"),
        ("the second (2nd) anniversary", "2 years"),
        ("the 18-month anniversary", "18 months"),
        ("a year and a half", "1.5 years"),
        ("two years and six months", "2.5 years"),
        ("one hundred eighty (180) calendar days", "180 days"),
        ("ten (10) business days", "10 business days"),
        ("Seven Thousand Dollars ($7,000.00)", "7000 USD"),
        ("Two Million Five Hundred Thousand Dollars (US$2,500,000)", "2500000 USD"),
        ("Ten and 50/100 Dollars", "10.5 USD"),
        ("Ten and 00/100 Dollars ($10.00)", "10 USD"),
        ("ten dollars and fifty cents", "10.5 USD"),
        ("ten percent (10%)", "10 %"),
        ("5 feet 6 inches", "5.5 feet"),
        ("two (3) years", None),
        # No one amount.
        ("$5-7 million", None),
        ("5 to 10", None),
        ("5 or more", None),
        ("over 5", None),
        ("1,5", None),
        ("5th", None),
        ("two three", None),
        ("", None),
        ("undisclosed", None),
    ],
)
def test_numbers_keep_their_unit(words, normal):
    assert SLOT.normal(words) == normal


@given(st.from_regex(r"[0-9 ./,e$()-]{1,12}(k| years| million| and a half)?", fullmatch=True))
def test_a_normal_form_is_its_own_normal_form(words):
    if normal := SLOT.normal(words):
        assert SLOT.normal(normal) == normal


AMOUNTS = st.integers(-(10**12), 10**12).map(lambda cents: Decimal(cents) / 100)


@given(AMOUNTS, st.sampled_from(["{:,f} euros", "€{:f}", "EUR {:,.2f}"]))
def test_a_written_amount_is_read_back(amount, layout):
    figure, unit = SLOT.normal(layout.format(amount)).split()
    assert (Decimal(figure), unit) == (amount, "EUR")


@given(AMOUNTS.map(abs), st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "USD {:.2f}"]))
def test_a_columns_layout_is_learned(amount, layout):
    pairs = [("$1.2 million", layout.format(1_200_000)), ("nine dollars", layout.format(9))]
    slot = SLOT.adapted(gold(pairs))
    assert slot.written(Value(f"{amount:f} dollars")).cell == layout.format(amount)
    assert json.loads(json.dumps(slot.habits)) == slot.habits


YEARS = [("two (2) years", "2 years"), ("eighteen months", "18 months")]
FEET = [("20 ft", "20"), ("twelve feet", "12"), ("a 9-foot drop", "9")]
MILLIONS = [("$1.2 million", "1.2"), ("$3 billion", "3000"), ("$450,000", "0.45")]
SHORT = [("$1,200,000", "$1.2m"), ("3 billion dollars", "$3bn")]


@pytest.mark.parametrize(
    ("pairs", "words", "cell"),
    [
        (YEARS, "the first anniversary", "1 year"),
        (YEARS, "twelve (12) month", "12 months"),
        (YEARS, "ninety days", "90 days"),
        (YEARS, "two to three years", "2-3 years"),
        ([("two years", "24"), ("six months", "6"), ("a year", "12")], "three years", "36"),
        ([("two years", "2 yrs"), ("five years", "5 yrs")], "18 months", "1.5 yrs"),
        (FEET, "about thirty feet", "30"),
        (FEET, "18.5 ft", "18.5"),
        (FEET, "6 metres", "6 metres"),
        ([*FEET, ("7 ft 10 in.", "8"), ("4.2 ft", "4")], "18 feet 7 inches", "19"),
        ([("40 beds", "40"), ("7 beds", "7")], "sixty beds", "60"),
        ([("forty beds", "40 beds"), ("7 beds", "7 beds")], "sixty beds", "60 beds"),
        (MILLIONS, "$75 million", "75"),
        (MILLIONS, "$5-7 million", "5-7"),
        (MILLIONS, "€75 million", "€75 million"),
        ([("$5", "5"), ("€7", "7"), ("£9", "9")], "800 yen", "800"),
        (SHORT, "$45 million", "$45m"),
        (SHORT, "2.5 billion euros", "€2.5bn"),
        ([("7.5%", "0.075"), ("20 percent", "0.2")], "three per cent", "0.03"),
        ([("7.5 pct", "7.5%"), ("20 percent", "20%")], "three per cent", "3%"),
        ([("-$1200", "($1,200)"), ("$5000", "$5,000")], "$-31000", "($31,000)"),
        ([("12 lakh", "12,00,000"), ("5000", "5,000")], "3 crore", "3,00,00,000"),
        ([("5000", "$5,000"), ("700", "$700")], "1250", "$1,250"),
    ],
)
def test_amounts_are_written_as_the_gold_is(pairs, words, cell):
    slot = SLOT.adapted(values := gold(pairs))
    assert slot.written(Value(words)).cell == cell
    for document, value in values:
        [words] = found(slot, document.text, value.value)
        assert slot.written(Value(words)).cell == value.value


def test_gold_that_copies_the_text_is_not_coded():
    slot = SLOT.adapted(gold((words, words) for words in ("$5 million", "$7.5 million")))
    assert slot.written(Value("$750,000")) == Value("$750,000", normal="750000 USD")


def test_a_bare_figure_is_looked_for_with_the_usual_unit():
    text = "On January 20, at 20:15, worker #20 of 20 years' service dropped 20 ft."
    assert found(SLOT.adapted(gold(FEET)), text, "20") == ["20 ft"]


def test_the_same_amount_in_another_unit_is_near():
    text = "Either twelve months or two years."
    assert SLOT.near_places(Locator(text), Value("1 year")) == [(7, 20)]


def test_only_numbers_are_admitted_unless_the_gold_holds_remarks():
    slot = SLOT.adapted(gold(FEET))
    assert all(map(slot.admits, ("a third", "5-7 ft", "at least 9 ft")))
    assert not slot.admits("the ground")
    assert SLOT.adapted(gold([*FEET, ("undisclosed", "undisclosed")])).admits("not disclosed")


@pytest.mark.parametrize(
    ("cell", "words", "same"),
    [
        ("1200000", "$1.2 million", True),
        ("1200000 USD", "1.2 million dollars", True),
        ("1200000 USD", "€1.2 million", False),
        ("5 kg", "5", False),
        ("5 ft", "five feet", True),
        ("$5-7 million", "between $5 million and $7 million", True),
        ("$5-7 million", "$5m to $7m", True),
        ("7000000", "$5-7 million", False),
        ("Undisclosed", "undisclosed", True),
    ],
)
def test_a_unit_in_the_gold_must_be_stated(cell, words, same):
    assert bool(SLOT.accepted(Value(cell)) & SLOT.stated(words)) == same


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1200000", ["$1.2 million"]),
        ("7", ["seven kg"]),
        ("7000000 JPY", ["7 million yen"]),
        ("3 years", ["three (3) years"]),
        ("40 beds", ["forty beds"]),
        ("-90", ["($90)"]),
        ("2", []),
    ],
)
def test_numbers_are_found_in_other_words(cell, expected):
    text = (
        "Paid $1.2 million, or 7 million yen, for seven kg, forty beds and 2 to 4 million pins, "
        "in three (3) years: ($90)"
    )
    assert found(SLOT, text, cell) == expected


@pytest.mark.parametrize(
    ("part", "whole"),
    [("-7 million", "$5-7 million"), ("$4 million", "CAD $4 million"), ("12", "12 lakh")],
)
def test_a_part_of_an_amount_is_completed(part, whole):
    text = "Bids of $5-7 million and CAD $4 million for 12 lakh shares."
    start, end = SLOT.completed(text, (text.index(part), text.index(part) + len(part)))
    assert text[start:end] == whole


@pytest.mark.parametrize(
    ("cells", "is_number"),
    [
        (["2 years", "18 months", "1 year"], True),
        (["20", "7", "115"], True),
        (["25000", "41500", "18000"], True),
        (["007", "012", "113"], False),
        (["60614", "94107", "10013"], False),
        (["555-1234", "555-9876"], False),
        (["12 Alder Road", "9 Mill Lane"], False),
        (["1", "2", "1", "3", "2", "1"], False),
    ],
)
def test_a_column_of_numbers_is_told_from_codes(cells, is_number):
    column = Column("deal", "price", False, gold(("a lot", cell) for cell in cells))
    assert (guess_slot(column).kind == "number") == is_number
