import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.slots import Column, DateSlot, guess_slot

SLOT = DateSlot("deal", "signed")


def gold(pairs):
    return [(Document(f"d{n}", text), Value(cell)) for n, (text, cell) in enumerate(pairs)]


def found(slot, text, cell, date=None):
    return [text[a:b] for a, b in slot.places(Locator(text, date), Value(cell))]


def cell(slot, words):
    return slot.written(Value(words)).cell


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("5 March 2024", "2024-03-05"),
        ("Tuesday, March 5th, 2024", "2024-03-05"),
        ("the 5th of March, 2024", "2024-03-05"),
        ("05-Mar-24", "2024-03-05"),
        ("05MAR2024", "2024-03-05"),
        ("Sept. 5, 2020", "2020-09-05"),
        ("Sept. 5, '20", "2020-09-05"),
        ("March 5, 20", None),
        ("March 5, 87", "1987-03-05"),
        ("5thMar2024", "2024-03-05"),
        ("5 March 2024 (Tuesday)", "2024-03-05"),
        ("May 2, 2021 - 4 o'clock", "2021-05-02"),
        ("3 MARCH 90", "1990-03-03"),
        ("2024-02-01 00:00:00", "2024-02-01"),
        ("2024-02-01T09:30:00+01:00", "2024-02-01"),
        ("25/02/2024", "2024-02-25"),
        ("02/25/2024", "2024-02-25"),
        ("02/02/2024", "2024-02-02"),
        ("April17,2009", "2009-04-17"),
        ("Thu 7 March 2024", "2024-03-07"),
        ("Thurs., Mar. 7, 2024", "2024-03-07"),
        ("Fri, 12 Jul 2019 17:02:11 +0200 (CEST)", "2019-07-12"),
        ("Fri Jul 12 17:02:11 UTC 2019", "2019-07-12"),
        ("Friday, July 12, 2019 5:02 PM", "2019-07-12"),
        ("May 2, 2021 at 9am", "2021-05-02"),
        ("2 May 2021, 11.30 a.m. Pacific Time", "2021-05-02"),
        ("9 a.m. on 2 May 2021", "2021-05-02"),
        ("the 9th day of August, 2013", "2013-08-09"),
        ("this twenty-first day of\nAugust 2013", "2013-08-21"),
        ("this __9 th__ day of _August_, 2013", "2013-08-09"),
        ("this ___ day of August, 2013", "2013-08"),
        ("this ___ day of ______, 2013", "2013"),
        ("August __, 2013", "2013-08"),
        ("as of June 1 , 2010 (the", "2010-06-01"),
        ("March 2016", "2016-03"),
        ("2016-03", "2016-03"),
        ("in 2016", "2016"),
        ("01/02/2024", None),
        ("13/13/2024", None),
        ("31 February 2020", None),
        ("2024-13-01", None),
        ("5-7 March 2024", None),
        ("2016-17", None),
        ("before 5 March 2024", None),
        ("ten days after 5 March 2024", None),
        ("yesterday", None),
        ("5 March", None),
        ("5", None),
        ("", None),
        ("undisclosed", None),
    ],
)
def test_dates_keep_their_precision(words, normal):
    assert SLOT.normal(words) == normal


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("yesterday morning", "2024-01-02"),
        ("last night", "2024-01-02"),
        ("this afternoon", "2024-01-03"),
        ("the day before yesterday", "2024-01-01"),
        ("four days ago", "2023-12-30"),
        ("two weeks ago", "2023-12-20"),
        ("Friday", "2023-12-29"),
        ("Wednesday", "2024-01-03"),
        ("last Wednesday", "2023-12-27"),
        ("next Friday", "2024-01-05"),
        ("this Friday", "2024-01-05"),
        ("this coming Monday", "2024-01-08"),
        ("this past Friday", "2023-12-29"),
        ("Friday next week", None),
        ("this Monday", None),
        ("30 December", "2023-12-30"),
        ("February 29", "2024-02-29"),
        ("last March", "2023-03"),
        ("this October", "2024-10"),
        ("last month", "2023-12"),
        ("next year", "2025"),
        ("5 March 68", "1968-03-05"),
        ("6/30/31", "2031-06-30"),
        ("6/30/46", None),
    ],
)
def test_relative_dates_count_from_the_documents(words, normal):
    assert SLOT.normal(words, "2024-01-03") == normal  # a Wednesday


DAYS = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
LAYOUTS = ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d-%b-%Y", "%Y/%m/%d"]


@given(DAYS, st.sampled_from([*LAYOUTS, "%a, %d %b %Y 08:15:00 -0500"]))
def test_a_written_date_is_read_back(day, layout):
    assert SLOT.normal(day.strftime(layout)) == day.isoformat()


@given(st.from_regex(r"[0-9 ./,-]{1,12}( may)?", fullmatch=True))
def test_a_normal_form_is_its_own_normal_form(words):
    if normal := SLOT.normal(words, "2024-03-06"):
        assert SLOT.normal(normal) == normal


@given(DAYS, st.sampled_from([*LAYOUTS, "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%B %Y", "%Y"]))
def test_a_columns_layout_is_learned(day, layout):
    days = [datetime.date(2012, 1, 6), datetime.date(2015, 5, 12), datetime.date(2009, 9, 3)]
    pairs = [(f"Made this {d.day}th day of {d:%B, %Y}.", d.strftime(layout)) for d in days]
    slot = SLOT.adapted(gold(pairs))
    assert cell(slot, f"{day:%B} {day.day} {day.year}") == day.strftime(layout)
    assert all(len(found(slot, *pair)) == 1 for pair in pairs)
    assert json.loads(json.dumps(slot.habits)) == slot.habits


@pytest.mark.parametrize(
    ("cells", "words", "expected"),
    [
        (("1/6/12", "11/25/15"), "3 April 2018", "4/3/18"),
        (("6th Jan 2012", "25th Nov 2015"), "April 3, 2018", "3rd Apr 2018"),
        (("06-JAN-12", "25-NOV-15"), "April 3, 2018", "03-APR-18"),
        (("2012-01-06 09:30", "2015-11-25 17:00"), "April 3, 2018", "2018-04-03"),
        (("2012-01-06 00:00", "2015-11-25 00:00"), "April 3, 2018", "2018-04-03 00:00"),
        (("06/01/2012", "25/11/2015"), "April 2018", "04/2018"),
        (("2012-01-06", "2015-11-25"), "3-5 April 2018", "2018-04-03 to 2018-04-05"),
        (("2012-01-06", "2015-11-25"), "03/04/2018", "03/04/2018"),
    ],
)
def test_dates_are_written_as_the_gold_is(cells, words, expected):
    texts = ("On January 6, 2012.", "On November 25, 2015.")
    assert cell(SLOT.adapted(gold(zip(texts, cells, strict=True))), words) == expected


def test_a_month_is_its_first_day_where_the_gold_has_it_so():
    slot = SLOT.adapted(gold([("In May 2012.", "2012-05-01"), ("In June 2015.", "2015-06-01")]))
    assert cell(slot, "April 2018") == "2018-04-01"


@pytest.mark.parametrize(
    "dates",
    [("6 January 2012", "Nov. 25, 2015", "03/04/2018"), ("Friday, 6 January 2012 at noon",)],
)
def test_gold_that_copies_the_text_is_not_coded(dates):
    slot = SLOT.adapted(gold((f"Signed {words} here.", words) for words in dates))
    assert slot.written(Value("May 2, 2020")) == Value("May 2, 2020", normal="2020-05-02")


def test_the_texts_and_the_gold_each_have_their_own_order():
    slot = SLOT.adapted(
        gold([("Sent 25/03/2018", "03/25/2018"), ("Sent 01/02/2019", "02/01/2019")])
    )
    value = slot.written(Value("03/04/2018"))
    assert (value.normal, value.coded) == ("2018-04-03", "04/03/2018")
    assert slot.predicted(value) & slot.accepted(Value("04/03/2018"))
    assert not slot.predicted(value) & slot.accepted(Value("03/04/2018"))
    assert found(slot, "Sent 03/04/2018, due 04/03/2018", "04/03/2018") == ["03/04/2018"]


def test_the_gold_settles_the_order_of_the_texts():
    slot = SLOT.adapted(gold([("Sent 01/02/2019", "2019-02-01")]))
    assert slot.normal("03/04/2018") == "2018-04-03"


@pytest.mark.parametrize(
    "others", [[], [("Soon.", "25/03/2018"), ("Soon.", "03/25/2018")]], ids=["alone", "mixed"]
)
def test_an_order_that_nothing_settles_is_refused(others):
    with pytest.raises(WrapupError, match=r"deal.signed of document 'd0': '06/01/2012' could"):
        SLOT.adapted(gold([("Signed in winter.", "06/01/2012"), *others]))


def test_only_dates_are_admitted_unless_the_gold_holds_remarks():
    pairs = [("On 6 January 2012.", "2012-01-06"), ("On 2 May 2015.", "2015-05-02")]
    slot = SLOT.adapted(gold(pairs))
    for words in ("5 March", "03/04/2018", "Q3 2019", "from 5 to 7 March 2024", "6/30/46"):
        assert slot.admits(words)
    assert not slot.admits("the date hereof")
    assert SLOT.admits("the date hereof")
    assert SLOT.adapted(gold([*pairs, ("The day is unknown.", "unknown")])).admits("not known")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-05", ["5 March\n2024", "yesterday"]),
        ("05/03/2024", ["5 March\n2024", "yesterday"]),
        ("2024-03", ["March 2024"]),
        ("2024-03-04", []),
        ("8 April 2024 to 9 April 2024", ["April 8-9, 2024"]),
    ],
)
def test_dates_are_found_in_other_words(cell, expected):
    text = "Paid on 5 March\n2024 (March 2024: yesterday), for April 8-9, 2024"
    assert found(SLOT, text, cell, "2024-03-06") == expected


@pytest.mark.parametrize(
    ("cells", "text", "kind"),
    [
        (["06/01/2012", "02/03/2015"], "", "date"),
        (["2012", "1998"], "Built in {}.", "date"),
        (["1200", "2500"], "It has {} seats.", "number"),
        (["1900", "2000"], "It cost ${}.", "number"),
        (["May", "June"], "{} signed.", "name"),
    ],
)
def test_a_column_of_dates_is_told_from_others(cells, text, kind):
    values = gold((text.format(own), own) for own in cells)
    assert guess_slot(Column("deal", "signed", False, values)).kind == kind
