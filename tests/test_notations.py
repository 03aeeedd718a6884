"""Dates, amounts and words in languages other than English. No base is needed."""

import datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wrapup.lang import notation
from spacy_wrapup.lang.identifying import language_of
from spacy_wrapup.model.folding import fold, fold_name
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.slots import DateSlot, NumberSlot

WEDNESDAY = "2024-03-06"
LANGUAGES = ("de", "es", "fr", "it", "nl", "pt", "pl", "ru", "zh", "ja", "es-MX", "de-CH")


@pytest.mark.parametrize(
    ("language", "words", "normal"),
    [
        ("de", "3. März 2024", "2024-03-03"),
        ("de", "am Montag, den 4. März 2024 um 14:30 Uhr", "2024-03-04"),
        ("de", "03.04.2024", "2024-04-03"),
        ("de", "Sept. 2023", "2023-09"),
        ("de", "03.02.", "2024-02-03"),
        ("de", "3. bis 5. März 2024", "2024-03-03/2024-03-05"),
        ("de", "Montagabend", "2024-03-04"),
        ("de", "vor drei Tagen", "2024-03-03"),
        ("de", "morgen", "2024-03-07"),
        ("de", "am Morgen", ""),
        ("de", "vor dem 3. März 2024", ""),
        ("de", "31. Februar 2024", ""),
        ("de", "3 March 2024", ""),
        ("es", "el lunes 4 de marzo del 2024", "2024-03-04"),
        ("es", "1.º de mayo de 2023", "2023-05-01"),
        ("es", "del 3 al 5 de marzo de 2024", "2024-03-03/2024-03-05"),
        ("es", "el mes pasado", "2024-02"),
        ("es", "ayer", "2024-03-05"),
        ("es", "por la mañana", ""),
        ("fr", "le 1er fevrier 2024", "2024-02-01"),
        ("fr", "mardi 5 mars 2024 à 14h30", "2024-03-05"),
        ("fr", "aujourd’hui", "2024-03-06"),
        ("fr", "vendredi dernier", "2024-03-01"),
        ("fr", "l'année dernière", "2023"),
        ("fr", "sept", ""),
        ("zh", "2024年3月", "2024-03"),
        ("zh", "昨天", "2024-03-05"),
    ],
)
def test_dates(language, words, normal):
    assert (DateSlot("r", "s", language=language).meaning(words, WEDNESDAY) or "") == normal


@pytest.mark.parametrize(
    ("language", "words", "normal"),
    [
        ("de", "1.200,50 €", "1200.5 EUR"),
        ("de", "1.200", "1200"),
        ("de", "1,200", "1.2"),
        ("de", "1200.5", "1200.5"),
        ("de", "rund 2,5 Mio. Euro", "2500000 EUR"),
        ("de", "eine halbe Million", "500000"),
        ("de", "1.200,- €", "1200 EUR"),
        ("de", "dreiundzwanzig Prozent", "23 %"),
        ("de", "einem Jahr", "1 Jahr"),
        ("de", "ein Auto", None),
        ("de", "zwei drei", None),
        ("de", "two million", None),
        ("es", "dos millones y medio de euros", "2500000 EUR"),
        ("es", "2.000 millones", "2000000000"),
        ("es", "5 M€", "5000000 EUR"),
        ("es", "5 m", "5 m"),
        ("es", "dos (2) años", "2 años"),
        ("es", "un año y medio", "1.5 años"),
        ("es", "una casa", None),
        ("es-MX", "$1,200", "1200 MXN"),
        ("fr", "deux millions", "2000000"),
        ("fr", "deux millions d’euros", "2000000 EUR"),
        ("fr", "1 200,50 €", "1200.5 EUR"),
        ("fr", "quatre-vingt-dix-sept", "97"),
        ("fr", "vingt et un ans", "21 ans"),
        ("zh", "300万元", "3000000 CNY"),
        ("zh", "一亿二千零五万", "120050000"),
    ],
)
def test_amounts(language, words, normal):
    assert NumberSlot("r", "s", language=language).normal(words) == normal


@settings(max_examples=150)
@given(
    st.sampled_from(LANGUAGES),
    st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)),
    st.sampled_from(("long", "medium")),
)
def test_a_date_as_cldr_writes_it_is_found_and_read(language, day, length):
    own, words = notation(language), format_date(day, length, language.replace("-", "_"))
    text = f"xx {words} xx"
    [(start, end)] = own.date_places(text)
    assert own.read_date(text[start:end]) == own.read_date(words) == (str(day),)


@settings(max_examples=150)
@given(st.sampled_from(LANGUAGES), st.integers(1, 10**11))
def test_an_amount_as_cldr_writes_it_is_read(language, cents):
    words = format_currency(Decimal(cents) / 100, "EUR", locale=language.replace("-", "_"))
    amount = notation(language).read_number(words)
    assert (amount.value, amount.unit) == (Fraction(cents, 100), "EUR")


@given(
    st.sampled_from(("de", "fr", "zh", "xx")), st.text("0123.,-/ €(）万十einmaärz年月", max_size=25)
)
def test_any_text_gives_places_inside_it(language, text):
    own = notation(language)
    places = [*own.date_places(text), *(p for extents in own.number_places(text) for p in extents)]
    assert all(0 <= start < end <= len(text) for start, end in places)
    assert own.read_number(text) is None or own.is_number(text)


def cell_for(kind, language, examples, words):
    values = [(Document(str(n), text), Value(cell)) for n, (text, cell) in enumerate(examples)]
    slot = kind("r", "s", language=language).adapted(values)
    assert all(slot.places(Locator(document.text), value) for document, value in values)
    return slot.written(Value(words)).cell


@pytest.mark.parametrize(
    ("kind", "language", "examples", "words", "cell"),
    [
        (DateSlot, "de", {"am 3. April 2024": "03.04.2024"}, "1. Mai 2023", "01.05.2023"),
        (DateSlot, "fr", {"le 03/04/2024": "3 avril 2024"}, "15/08/2023", "15 août 2023"),
        (DateSlot, "en", {"on 4 May 2024": "45416"}, "1 June 2023", "2023-06-01"),
        (
            *(
                NumberSlot,
                "de",
                {"rund 1200 Euro": "1.200,00 €", "zwei Millionen Euro": "2.000.000,00 €"},
            ),
            *("3,5 Mio. Euro", "3.500.000,00 €"),
        ),
        (NumberSlot, "fr", {"1200,5 €": "1 200,5", "trois euros": "3"}, "12000,25 €", "12 000,25"),
        (NumberSlot, "es", {"1.200,5 euros": "1200.5", "tres euros": "3"}, "2,25 €", "2.25"),
        (NumberSlot, "en", {"$1,900": "1.900", "$900": "900"}, "$12,500.50", "12.500,5"),
        (NumberSlot, "en", {"$1,900": "1 900", "$900": "900"}, "$12,500", "12 500"),
        (NumberSlot, "en", {"1.900 kg": "1.900", "2.250 kg": "2.250"}, "3.5 kg", "3.500"),
        (NumberSlot, "de", {"1.900 Euro": "1,900", "900 Euro": "900"}, "12.500 Euro", "12,500"),
    ],
)
def test_cells_are_written_as_the_keys_are(kind, language, examples, words, cell):
    assert cell_for(kind, language, examples.items(), words) == cell


def test_each_language_has_its_own_articles():
    assert fold("l’Usine", "fr") == fold("usine", "fr") != fold("l'usine", "en")
    assert fold("die Fabrik", "de") == "fabrik" and fold("die hard") == "die hard"
    assert fold("a Madrid", "es") == "a madrid"
    assert fold_name("Müller und Söhne G.m.b.H.", "de") == fold_name("MÜLLER & SÖHNE GmbH", "de")


def test_a_keyword_is_found_inflected_and_at_the_end_of_a_compound():
    text = "Ein Wohnungsbrand, zwei Brände, ein Branddetektiv und Brandenburg."
    found = [text[start:end] for start, end in Locator(text).keyword("Brand", "de")]
    assert found == ["Wohnungsbrand", "Brände"]
    assert not Locator("a firebrand").keyword("brand")


def test_words_are_found_where_there_are_no_spaces():
    assert Locator("据报道，华星公司于3月收购了QX工厂。").wordings(["华星公司", "qx工厂"]) == [
        (4, 8),
        (14, 18),
    ]


def test_yes_and_no():
    answers = {("de", "Ja"): True, ("es", "si"): True, ("fr", "NON"): False, ("de", "yes"): True}
    answers |= {("en", "ja"): None, ("en", "No."): False, ("fr", "peut-être"): None}
    assert {(code, word): notation(code).truth(word) for code, word in answers} == answers


def test_the_language_of_texts():
    texts = {
        "": "The company has bought a plant in the north, and will open it in May.",
        "de": "Die Firma hat ein Werk im Norden gekauft und will es im Mai eröffnen.",
        "es": "La empresa ha comprado una fábrica en el norte y la abrirá en mayo.",
        "fr": "La société a acheté une usine dans le nord et elle ouvrira en mai.",
        "zh": "这家公司在北方收购了一家工厂，并将于五月开业。",
    }
    for code, text in texts.items():
        assert language_of([text, text, texts[""]]) == code
        assert [own for own in texts if not notation(own).is_foreign(text)] == [code]
    assert language_of(["QX-200 | 12 | 4.5"], "de") == "de"
