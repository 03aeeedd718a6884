"""Names, near matches, lists, and writing text as the gold writes it."""

import json
import random
from dataclasses import replace

import pytest
import spacy
from openpyxl import Workbook

from spacy_wrapup.components.results import to_document
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Column, DateSlot, NameSlot, NumberSlot, TextSlot, guess_slot
from spacy_wrapup.scoring.scores import score_documents

NAME, TEXT = NameSlot("deal", "party"), TextSlot("deal", "party")
FIRMS = ["Norvik", "Altek", "Brimsby", "Quorra", "Halden", "Tessaro", "Wexmoor", "Ondine"]


def words_at(find, text, cell):
    return [text[start:end] for start, end in find(Locator(text), Value(cell))]


def gold(pairs):
    return [
        (Document(str(number), f"Deal {number} is with {words} today."), Value(cell))
        for number, (words, cell) in enumerate(pairs)
    ]


def taught(slot, pairs):
    """Through JSON, as a saved pipeline has it."""
    return replace(slot, habits=json.loads(json.dumps(slot.adapted(gold(pairs)).habits)))


def cell(slot, words):
    return slot.written(Value(words)).cell


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Norvik Inc.", "NORVIK, Inc."),
        ("Norvik, Incorporated", "Norvik Inc"),
        ("Altek &\nSons, L.L.C.", "Altek and Sons LLC"),
        ("Altek Limited Liability Company", "Altek LLC"),
        ("J.P. Halden & Company", "JP Halden and Co."),
        ("Wex-Moor Limited", "The Wexmoor Ltd."),
        ("A. Tessaro", "A Tessaro"),
        ("Quorra (UK)", "QUORRA, (U.K.)"),
        ("Ondine G.m.b.H.", "Ondine GmbH"),
    ],
)
def test_spellings_of_a_name_are_one_value(words, key):
    assert NAME.predicted(Value(words)) & NAME.accepted(Value(key))
    assert words_at(NAME.places, f"We met {words} there.", key) == [words]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Norvik Inc.", "Norvik Ltd."), ("Norvik", "Norvik Inc."), ("Fund 1-2", "Fund 12")],
)
def test_other_names_are_other_values(one, other):
    assert not NAME.predicted(Value(one)) & NAME.accepted(Value(other))


def test_a_name_is_not_found_in_ordinary_words():
    assert words_at(NAME.places, "Asa acts as a broker.", "Asa") == ["Asa"]


@pytest.mark.parametrize("slot", [NAME, TEXT])
@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Norvik Inc.", "NORVIK, Inc."),
        ("Ann B. Li", "Ann Li"),
        ("Ann Li", "Ann B. Li"),
        ("Ann Beth Li", "Ann B. Li"),
        ("Norvick Corp.", "Norvik Corp."),
        ("Norvik", "Norvik Corp."),
    ],
)
def test_one_clear_near_match_teaches(slot, words, key):
    text = f"We met {words} there."
    assert words_at(slot.teaching_places, text, key) == [words]
    assert words in words_at(slot.near_places, text, key) + words_at(slot.places, text, key)


def test_near_matches_beside_an_exact_one_neither_teach_nor_count_against():
    text = "Brimsby Steel, or Brimbsy Steel, sold to Altek."
    assert words_at(TEXT.teaching_places, text, "Brimsby Steel") == ["Brimsby Steel"]
    assert words_at(TEXT.near_places, text, "Brimsby Steel") == ["Brimbsy Steel"]


def test_two_near_matches_teach_nothing():
    text = "Halden met Holden."
    assert words_at(NAME.near_places, text, "Hilden") == ["Halden", "Holden"]
    assert not words_at(NAME.teaching_places, text, "Hilden")


@pytest.mark.parametrize(
    ("slot", "words", "key"),
    [
        (TEXT, "Iraq", "Iran"),
        (TEXT, "Stepper 300", "Stepper 400"),
        (DateSlot("deal", "day"), "next Thursdy", "next Thursday"),
    ],
)
def test_what_is_not_near(slot, words, key):
    assert not words_at(slot.near_places, f"It was {words} then.", key)


def test_any_one_typo_is_near():
    rng = random.Random(0)
    for _ in range(300):
        key = rng.choice(FIRMS) + rng.choice(["", " " + rng.choice(FIRMS)])
        at = rng.choice([n for n in range(len(key) - 1) if key[n : n + 2].isalpha()])
        change = rng.choice([key[at + 1], "z" + key[at + 1], "z" + key[at : at + 2]])
        typo = key[:at] + rng.choice([change, key[at + 1] + key[at]]) + key[at + 2 :]
        assert words_at(TEXT.teaching_places, f"Signed by {typo} today.", key) == [typo]


@pytest.mark.parametrize("slot", [NAME, TEXT])
@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("{0}, Inc.", "{0} Inc."),
        ("{0} Inc", "{0}, Inc."),
        ("{0}, Incorporated", "{0} Inc."),
        ("{0} Ltd.", "{0} Limited"),
        ("{0} & Sons, L.P.", "{0} and Sons LP"),
        ("{0} and Sons", "{0} & Sons"),
        ("{0} Steel, Inc.", "{upper} STEEL INC"),
        ("{upper} STEEL LLC", "{0} Steel LLC"),
        ("{0} Steel", "{lower} steel"),
        ("{0} Group", "The {0} Group"),
    ],
)
def test_habits_carry_over_to_a_new_name(slot, said, written):
    *pairs, (words, wanted) = [
        [form.format(firm, upper=firm.upper(), lower=firm.lower()) for form in (said, written)]
        for firm in FIRMS
    ]
    adapted = taught(slot, pairs)
    assert cell(adapted, words) == wanted
    assert cell(adapted, wanted) == wanted
    assert adapted.stated(words) & adapted.accepted(Value(wanted))
    assert not any(firm.lower() in json.dumps(adapted.habits).lower() for firm in FIRMS)


def test_a_rule_changes_no_more_than_the_gold_shows():
    adapted = taught(NAME, [(f"{firm}, Inc.", f"{firm} Inc.") for firm in FIRMS])
    assert cell(adapted, "Pell, Rook & Dane, Ltd.") == "Pell, Rook & Dane Ltd."


def test_no_rule_makes_words_up():
    assert cell(taught(NAME, [(firm, f"{firm} Corp.") for firm in FIRMS]), "Pell") == "Pell"
    adapted = taught(TEXT, [(f"the {firm} mill", f"The {firm} mill") for firm in FIRMS])
    assert cell(adapted, "Pell mill") == cell(adapted, "the Pell mill") == "The Pell mill"
    assert cell(adapted, "A new mill") == "A new mill"


def test_initials_keep_their_capitals():
    adapted = taught(NAME, [(f"{firm.upper()} STEEL", f"{firm} Steel") for firm in FIRMS])
    assert [cell(adapted, words) for words in ("PELL MILLS", "QRX", "McRook Mills")] == [
        "Pell Mills",
        "QRX",
        "McRook Mills",
    ]


@pytest.mark.parametrize("slot", [NAME, TEXT])
def test_odd_signs_and_letters_break_nothing(slot):
    rng = random.Random(0)
    bits = [*"&.,()[\\*+?-_'’\"İßé中1 \n", "The ", " Inc", " L.P.", " and ", "Norvik", "ALTEK", "a"]
    for _ in range(40):
        cells = ["".join(rng.choices(bits, k=rng.randint(1, 6))).strip() or "." for _ in range(12)]
        pairs = [(own.replace(rng.choice(bits), rng.choice(bits)).upper(), own) for own in cells]
        adapted = taught(slot, pairs * 2)
        for words in cells:
            written = cell(adapted, words)
            assert written and written == " ".join(written.split())


def test_a_word_for_a_sign_gets_its_spaces():
    adapted = taught(NAME, [(f"{firm} & {firm}", f"{firm} and {firm}") for firm in FIRMS])
    assert cell(adapted, "P&R Mills") == "P and R Mills"


def test_a_known_name_keeps_its_spelling_and_is_not_stored():
    pairs = [*((firm, firm) for firm in FIRMS), ("Zelvar Corp", "ZelVár, Corporation")]
    adapted = taught(NAME, pairs)
    assert cell(adapted, "ZELVAR CORP.") == "ZelVár, Corporation"
    assert adapted.written(Value("Pell Corp")).coded is None
    assert "zel" not in json.dumps(adapted.habits).lower()


def test_a_slip_is_no_habit():
    pairs = [("Norvik Inc.", "Norvik Inc.")] * 3 + [("Norvik Inc.", "norvik inc")]
    assert cell(taught(NAME, pairs), "Norvik Inc.") == "Norvik Inc."


@pytest.mark.parametrize("slot", [NAME, TEXT])
def test_gold_that_copies_its_texts_has_no_habits(slot):
    pairs = [(f"{firm.upper()} INC and {firm}, Inc.", f"{firm}, Inc.") for firm in FIRMS]
    assert not taught(slot, pairs).habits


def test_an_article_belongs_to_the_words_where_the_gold_keeps_it():
    names = [f"The {firm} Trust" for firm in FIRMS[:3]] + FIRMS[3:]
    kept = taught(NAME, zip(names, names, strict=True))
    assert words_at(kept.places, "For The Pell Trust.", "The Pell Trust") == ["The Pell Trust"]
    assert kept.written(Value("Pell")).coded is None
    dropped = taught(NAME, [(f"The {firm} Trust", f"{firm} Trust") for firm in FIRMS])
    assert words_at(dropped.places, "For The Pell Trust.", "The Pell Trust") == ["Pell Trust"]


@pytest.mark.parametrize("slot", [NAME, TEXT])
def test_a_cell_has_no_line_break(slot):
    assert slot.written(Value("Norvik\r\n   Steel")) == Value(
        "Norvik\r\n   Steel", coded="Norvik Steel"
    )
    assert slot.written(Value("Norvik Steel")).coded is None


def test_numbers_learn_no_spelling():
    pairs = [(f"{n} Widgets", f"{n} WIDGETS") for n in range(2, 9)]
    assert "spelling" not in taught(NumberSlot("deal", "size"), pairs).habits


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        ("{} Steel, Inc.", "name"),
        ("Bank of {}", "name"),
        ("a {} steel beam", "text"),
        ("{}-20", "text"),
    ],
)
def test_guessing_names(form, kind):
    values = gold((form.format(firm), form.format(firm).title()) for firm in FIRMS)
    assert guess_slot(Column("deal", "party", False, values)).kind == kind


def listed(folder, name, content=None):
    if content is not None:
        (folder / name).write_text(content, encoding="utf-8")
    path = folder / "schema.yml"
    path.write_text(f"records:\n deal:\n  slots:\n   party: {{kind: name, list: {name}}}\n")
    return read_schema(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("firms.txt", "NORVIK, Inc. | NVK\n\nAltek Ltd\n"),
        ("firms.csv", "NORVIK, Inc. | NVK\nAltek Ltd\n"),
        ("firms.csv", "Party\nNORVIK, Inc. | NVK\nAltek Ltd\n"),
        ("firms.csv", 'id,Name,City,Aliases\n1,"NORVIK, Inc.",Oslo,NVK\n2,Altek Ltd,Bern\n'),
        ("firms.csv", "No;Vendor;Alternatives\nS-1;NORVIK, Inc.;NVK\nS-2;Altek Ltd;\n"),
        ("firms.xlsx", None),
    ],
)
def test_a_list_is_read_and_saved_with_its_schema(tmp_path, name, content):
    book = Workbook()
    for row in (["Party", "Alternatives"], ["NORVIK, Inc.", "NVK"], ["Altek Ltd"]):
        book.active.append(row)
    book.save(tmp_path / "firms.xlsx")
    schema = listed(tmp_path, name, content)
    saved = json.loads(json.dumps(schema.to_dict()))
    assert saved["records"]["deal"]["slots"]["party"]["list"] == {
        "NORVIK, Inc.": ["NVK"],
        "Altek Ltd": [],
    }
    assert Schema.from_dict(saved) == schema


@pytest.mark.parametrize(
    ("words", "entry"),
    [
        ("Norvik\nIncorporated", "NORVIK, Inc."),
        ("nvk", "NORVIK, Inc."),
        ("Norvik", "NORVIK, Inc."),
        ("Altek Limited", "Altek Ltd"),
        ("Pell Corp.", "Pell"),
        ("wex-moor", "Wex-Moor"),
        ("Norvik Ltd.", None),
        ("Altek", None),
        ("Wex Moor", None),
        ("Quorra", None),
    ],
)
def test_a_value_is_coded_as_its_one_entry(tmp_path, words, entry):
    content = "NORVIK, Inc. | NVK\nAltek Ltd\nAltek GmbH\nPell\nWex-Moor\nWexmoor"
    slot = listed(tmp_path, "firms.txt", content).slot("deal", "party")
    assert slot.written(Value(words)) == Value(words, coded=entry, unlisted=not entry)


def test_an_entry_is_found_by_its_other_spellings(tmp_path):
    slot = listed(tmp_path, "firms.txt", "Norvik Inc. | NVK").slot("deal", "party")
    assert words_at(slot.places, "NVK signed.", "Norvik Inc.") == ["NVK"]
    assert slot.predicted(Value("NVK")) & slot.accepted(Value("Norvik Inc."))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.csv", None, "gone.csv: No such file.*schema's folder"),
        ("firms.txt", "\n", "holds no names"),
        ("firms.csv", "", "holds no names"),
        ("firms.pdf", "x", r"a list is a \.txt"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, name, content, message):
    with pytest.raises(WrapupError, match=f"schema.yml, line 4.*{message}"):
        listed(tmp_path, name, content)


@pytest.mark.parametrize(
    ("slot", "message"),
    [
        ({"kind": "date", "list": ["Norvik"]}, "only a slot of `kind: name`"),
        ({"list": "firms.csv"}, "list the names"),
        ({"list": list(map(str, range(500_001)))}, "limit of 500,000"),
    ],
)
def test_a_bad_list_setting_is_refused(slot, message):
    with pytest.raises(WrapupError, match=message):
        Schema.from_dict({"records": {"deal": {"slots": {"party": slot}}}})


def scored(definition, ours, theirs):
    schema = Schema.from_dict({"records": {"deal": definition}})
    ours, theirs = ([Document("1", records=[Record("r", "deal", s)])] for s in (ours, theirs))
    return score_documents(schema, ours, theirs)


@pytest.mark.parametrize(
    ("kind", "coded", "f1"), [("name", None, 1), ("text", None, 0), ("text", "Norvik, Inc.", 1)]
)
def test_scoring_by_kind(kind, coded, f1):
    ours, theirs = {"party": Value("Norvik Inc", coded=coded)}, {"party": Value("NORVIK, Inc.")}
    assert scored({"slots": {"party": kind}}, ours, theirs).overall.f1 == f1


def test_the_records_of_a_document_that_has_one_are_always_aligned():
    definition = {"per_document": True, "slots": {"party": {"must_match": True}, "site": "text"}}
    theirs = {"party": Value("Norvik"), "site": Value("Oslo")}
    assert scored(definition, theirs | {"party": Value("Altek")}, theirs).overall.f1 == 0.5
    empty = scored(definition, {}, theirs)
    assert (empty.overall.predicted, empty.overall.gold) == (0, 2)
    assert empty.documents[0].alignment.records == {"r": "r"}


def test_a_trained_pipeline_writes_names_as_its_gold_did(tmp_path, wrapup):
    def text(buyer, seller, bank):
        return f"{buyer}, Inc. bought the mill from {seller} Limited. It paid The {bank} Trust."

    rng, lines = random.Random(0), []
    for _ in range(30):
        buyer, seller, bank = rng.sample(FIRMS, 3)
        slots = {"buyer": f"{buyer} Inc.", "seller": f"{seller} Ltd", "bank": f"The {bank} Trust"}
        records = [{"id": "r", "type": "deal", "slots": slots}]
        lines.append(json.dumps({"text": text(buyer, seller, bank), "records": records}))
    gold, schema, names = (tmp_path / name for name in ("gold.jsonl", "schema.yml", "firms.txt"))
    gold.write_text("\n".join(lines))
    names.write_text("\n".join(f"{firm.upper()} LTD" for firm in FIRMS))
    schema.write_text(
        "records: {deal: {slots: {buyer: name, seller: {list: firms.txt}, bank: text}}}"
    )
    result = wrapup("train", "--schema", schema, "--train", gold, "--output", tmp_path / "model")
    assert result.code == 0, result.err
    names.unlink()
    nlp = spacy.load(tmp_path / "model")
    [known], [new] = (to_document(nlp(text("Pell", s, "Rook"))).records for s in ("Altek", "Dane"))
    assert {name: (value.value, value.coded) for name, _, value in known.items()} == {
        "buyer": ("Pell, Inc.", "Pell Inc."),
        "seller": ("Altek Limited", "ALTEK LTD"),
        "bank": ("The Rook Trust", None),
    }
    assert new.slots["seller"].unlisted
