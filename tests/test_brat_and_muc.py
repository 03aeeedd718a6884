import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.records import Record, Value
from spacy_wrapup.model.schema import Schema

TEXT = "Norvik bought Ålder and Birch.\nIt paid cash.\n"
STANDOFF = """\
E1\tBuy:T2 Buyer:T1 Target:T3 Target2:T4
T1\tFirm 0 6\tNorvik
T2\tBuy 7 13\tbought
T3\tFirm 14 19\tÅlder
T4\tFirm 24 29\tBirch
T5\tTerms 34 38;39 43\tpaid cash
R1\tOf Arg1:T5 Arg2:T2\t
A1\tStatus E1 done
A2\tListed T1
#1\tAnnotatorNotes T1\ta note
"""
TEMPLATES = """\
; a comment
0.  MESSAGE: ID         NEWS-0001 (DESK)
1.  MESSAGE: TEMPLATE   1
2.  DEAL: KIND          SALE / LOAN
3.  BUYER: NAME         "NORVIK CORP." / "NORVIK"
                        ? "THE \\"A/B\\" GROUP"
4.  BUYER: STATUS       RUMOURED: "THE \\"A/B\\" GROUP"
                        ? CONFIRMED: "NORVIK"
                        CONFIRMED: "-"

0.  MESSAGE: ID         NEWS-0001
1.  MESSAGE: TEMPLATE   2 (OPTIONAL)
2.  DEAL: KIND          LOAN
3.  BUYER: NAME         -
4.  BUYER: STATUS       *

0.  MESSAGE: ID         NEWS-0002
1.  MESSAGE: TEMPLATE   *
2.  DEAL: KIND          *
"""
DEALS = Schema.from_dict(
    {
        "records": {
            "deal": {
                "key": "kind",
                "slots": {
                    "kind": {"values": ["sale", "loan"]},
                    "buyers": {"to": "buyer", "many": True},
                },
            },
            "buyer": {
                "key": "name",
                "slots": {"name": "text", "status": {"values": ["confirmed", "rumoured"]}},
            },
        }
    }
)


def read_standoff(folder, standoff=STANDOFF, text=TEXT):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(standoff.encode())
    return list(read_documents(folder))


def read_templates(folder, templates=TEMPLATES, schema=DEALS, encoding="utf-8", **options):
    (folder / "keys").write_bytes(templates.encode(encoding))
    return list(read_documents(folder / "keys", schema, **options))


def test_brat_entities_and_events_become_linked_records(tmp_path):
    [document] = read_standoff(tmp_path)
    assert {record.id: (record.type, record.slots) for record in document.records} == {
        "T1": ("Firm", {"text": Value("Norvik", (), 0, 6), "Listed": Value("true")}),
        "T3": ("Firm", {"text": Value("Ålder", (), 14, 19)}),
        "T4": ("Firm", {"text": Value("Birch", (), 24, 29)}),
        "T5": ("Terms", {"text": Value("paid cash", (), 34, 43), "Of": [Value("E1")]}),
        "E1": (
            "Buy",
            {
                "text": Value("bought", (), 7, 13),
                "Buyer": [Value("T1")],
                "Target": [Value("T3"), Value("T4")],
                "Status": Value("done"),
            },
        ),
    }


def test_brat_words_outlive_offsets_that_new_line_ends_have_shifted(tmp_path):
    [document] = read_standoff(tmp_path, STANDOFF.replace("\n", "\r\n"), TEXT.replace("\n", "\r\n"))
    assert {r.id: r.slots["text"] for r in document.records}["T5"] == Value("paid cash")


def pointers(document):
    values = ((r.id, slot, v.value) for r in document.records for slot, _, v in r.items())
    return {" ".join(triple) for triple in values if triple[1] != "text"}


FIRMS = "".join(line + "\n" for line in STANDOFF.splitlines() if line.startswith("T"))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("E1\tBuy:T2 Org2:T3 Org1:T1\t", {"E1 Org1 T1", "E1 Org2 T3"}),
        ("E1\tBuy:T2 Org2:T3 Org:T1", {"E1 Org T1", "E1 Org T3"}),
        ("R1\tOwns Arg2:T3 Arg1:T1\tremark", {"T1 Owns T3"}),
        ("R1\tOwns Of:T1 In:T3\nR2\tOwns In:T4 Of:T1", {"T1 Owns T3", "T1 Owns T4"}),
        (
            "*\tEquiv T3 T1\t\n*\tEquiv T4 T3",
            {f"T{a} Equiv T{b}" for a in "134" for b in "134" if a != b},
        ),
        ("N1\tEntry T1 Register:12\tNorvik AS\nM1\tListed T1\t", {"T1 Listed true"}),
        ("R1\towns Arg1:T1 Arg2:T3\nA1\tOWNS T1", {"T1 owns T3", "T1 OWNS-attribute true"}),
        ("A1\t_size T1 3\rA2\tText T1 long", {"T1 size 3", "T1 Text-attribute long"}),
    ],
)
def test_brat_lines_are_read_as_specified_and_fit_the_drafted_schema(
    tmp_path, wrapup, lines, expected
):
    assert pointers(*read_standoff(tmp_path, FIRMS + lines)) == expected
    assert wrapup("init", tmp_path, "-o", tmp_path).code == 0
    schema = read_schema(tmp_path / "schema.yml")
    assert pointers(*read_documents(tmp_path, schema)) == expected
    assert all(
        slot.is_open == (slot.name == "text") == schema.is_key(slot) for slot in schema.slots()
    )


def test_a_schema_can_join_numbered_roles_and_leave_out_implied_pointers(tmp_path):
    read_standoff(tmp_path, FIRMS + "E1\tBuy:T2 Org1:T1 Org2:T3\n*\tEquiv T5 T4")
    firms = {"to": "Firm", "many": True}
    slots = {"Firm": {}, "Buy": {"Org": firms}, "Terms": {"Equiv": firms}}
    types = {name: {"slots": {"text": "text", **slots[name]}} for name in slots}
    [document] = read_documents(tmp_path, Schema.from_dict({"records": types}))
    assert pointers(document) == {"E1 Org T1", "E1 Org T3", "T5 Equiv T4"}


@pytest.mark.parametrize("gap", ["\u2028", "\r", "\f", "\x85", "\t"])
def test_brat_words_may_hold_any_character_but_a_line_feed(tmp_path, gap):
    words = f"Alder{gap}Mills"
    [document] = read_standoff(tmp_path, f"T1\tFirm 0 11\t{words}\n", f"{words} grew.")
    assert document.records == [Record("T1", "Firm", {"text": Value(words, (), 0, 11)})]


def test_a_text_with_no_brat_file_is_unread_and_one_with_an_empty_file_is_irrelevant(tmp_path):
    (tmp_path / "b.txt").write_text("Nobody looked.")
    assert [document.records for document in read_standoff(tmp_path, "")] == [[], None]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("R2\tOf Arg1:T1 Arg2:T9", "line 11: T9 is not an entity"),
        ("T1\tFirm 0 6\tNorvik", "line 11: T1 is defined twice"),
        ("T9\tFirm zero 6\tNorvik", "line 11: .* is not brat standoff"),
        ("T9\tFirm 900 906", "line 11: T9 covers no words"),
    ],
)
def test_bad_brat_lines_are_named(tmp_path, line, message):
    with pytest.raises(WrapupError, match=f"a.ann, {message}"):
        read_standoff(tmp_path, STANDOFF + line)


def test_a_brat_file_needs_its_text(tmp_path):
    (tmp_path / "b.ann").write_text("")
    with pytest.raises(WrapupError, match=r"Put b\.txt beside it"):
        read_standoff(tmp_path)


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_muc_references_hold_linked_records_together(tmp_path, line_end, encoding):
    first, second = read_templates(tmp_path, TEMPLATES.replace("\n", line_end), encoding=encoding)
    buyers = [Value("r1"), Value("r2"), Value("r3")]
    norvik = Value("NORVIK CORP.", ("NORVIK",))
    assert first.records == [
        Record("r0", "deal", {"kind": Value("sale", ("loan",)), "buyers": buyers}),
        Record("r1", "buyer", {"name": norvik, "status": Value("confirmed", optional=True)}),
        Record(
            "r2",
            "buyer",
            {"name": Value('THE "A/B" GROUP'), "status": Value("rumoured")},
            optional=True,
        ),
        Record("r3", "buyer", {"status": Value("confirmed")}),
        Record("r4", "deal", {"kind": Value("loan")}, optional=True),
    ]
    assert (first.id, second.id, second.records) == ("NEWS-0001", "NEWS-0002", [])


def test_muc_keys_are_joined_to_their_messages(tmp_path):
    (tmp_path / "messages").write_text("NEWS-0001 (DESK)\n\n  NORVIK\nBUYS.\n\nNEWS-0002\nRAIN.\n")
    documents = read_templates(tmp_path, texts=tmp_path / "messages")
    assert [document.text for document in documents] == ["NORVIK\nBUYS.", "RAIN."]


def test_muc_fields_with_no_slot_are_named(tmp_path):
    flat = Schema.from_dict(
        {"records": {"t": {"key": "deal_kind", "slots": {"deal_kind": "text"}}}}
    )
    with pytest.warns(UserWarning, match="BUYER: NAME; BUYER: STATUS"):
        first, _ = read_templates(tmp_path, schema=flat)
    assert first.records[0].slots == {"deal_kind": Value("SALE", ("LOAN",))}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"NORVIK CORP."', '"NORVIK CORP.', "line 5: a quotation mark is not closed"),
        ("1.  MESSAGE: TEMPLATE   1\n", "", "NEWS-0001, has no '1.  MESSAGE: TEMPLATE'"),
        ("KIND          LOAN", "KIND          GIFT", "NEWS-0001.*'GIFT' is not a value"),
        ("KIND          LOAN", "KIND LOAN", "line 13: put a tab or two spaces"),
    ],
)
def test_bad_muc_templates_are_named(tmp_path, old, new, message):
    with pytest.raises(WrapupError, match=message):
        read_templates(tmp_path, TEMPLATES.replace(old, new))


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 12))
        text = text[:start] + draw(st.text('\t\n :/"?*-;.019TER\\', max_size=4)) + text[end:]
    return text


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(damaged(STANDOFF), damaged(TEMPLATES), st.sampled_from([DEALS, None]))
def test_damaged_files_are_read_whole_or_refused(tmp_path_factory, standoff, templates, schema):
    folder = tmp_path_factory.mktemp("damaged")
    documents = []
    with contextlib.suppress(WrapupError):
        documents += read_standoff(folder, standoff)
    with contextlib.suppress(WrapupError):
        documents += read_templates(folder, templates, schema)
    for document in documents:
        records = document.records or []
        assert len({record.id for record in records}) == len(records)
        assert all(value.value.strip() for record in records for _, _, value in record.items())
