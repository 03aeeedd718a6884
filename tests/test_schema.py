import pytest

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import ClosedSlot, DateSlot, NumberSlot, PointerSlot, TextSlot

HEAD = "records:\n  part:\n    key: name\n    slots:\n      name: text\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "schema.yml").write_bytes(text.encode(encoding))
        return read_schema(tmp_path / "schema.yml")

    return read


def test_every_kind_of_slot(read):
    schema = read(
        HEAD
        + "      kind: {values: {etcher: [etcher, etching system], other: }, must_match: yes}\n"
        "      models: {many: true}\n"
        "      shipped: date\n"
        "      prices: {kind: number, many: true}\n"
        "      maker: {to: Part, required: true}\n"
        "      note:\n"
    )
    keywords = {"etcher": ("etcher", "etching system"), "other": ()}
    assert list(schema.slots()) == [
        TextSlot("part", "name"),
        ClosedSlot("part", "kind", must_match=True, values=keywords),
        TextSlot("part", "models", many=True),
        DateSlot("part", "shipped"),
        NumberSlot("part", "prices", many=True),
        PointerSlot("part", "maker", required=True, to=("part",)),
        TextSlot("part", "note"),
    ]


def test_words_that_yaml_would_convert_stay_as_typed(read):
    schema = read(HEAD + "      on: {values: [yes, no, NO2, 010, 1.10, null, 12:30, 2024-03-05]}\n")
    expected = ["yes", "no", "NO2", "010", "1.10", "null", "12:30", "2024-03-05"]
    assert list(schema.slot("part", "on").values) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_on_windows(read, encoding):
    schema = read((HEAD + "      société: text\n").replace("\n", "\r\n"), encoding)
    assert list(schema.records["part"].slots) == ["name", "société"]


def test_types_can_share_slots_through_an_alias(read):
    schema = read("records:\n  a: {slots: &s {name: text}}\n  b: {slots: {<<: *s, size: number}}\n")
    assert [slot.label for slot in schema.slots()] == ["a.name", "b.name", "b.size"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("name: date", "line 6, records.part.slots.name: 'name' is already on line 5"),
        ("Name: date", "line 6, records.part.slots.Name: 'Name' repeats 'name'"),
        ("maker: {to: prat}", "line 6, records.part.slots.maker.to: 'prat' is not a record type"),
        ("maker: {to: []}", "name the record type"),
        ("size: numbre", "line 6, .*size.*Did you mean 'number'"),
        ("size: {mani: true}", "line 6, .*size.mani.*Did you mean 'many'"),
        ("size: {many: often}", "'often' is not a truth value"),
        ("kind: {values: []}", "list the values"),
        ("kind: {values: [a, A]}", "'A' repeats 'a'"),
        ("kind: {values: [a], to: part}", "both `values` and `to`"),
        ("kind: [a, b]", r"line 6, .*kind: .*\{values: "),
        ("_id: text", "reserved"),
        ("kind: {values: [a, b}", "line 6: this is not valid YAML"),
        ("\tkind: text", "line 6: .*not tabs"),
        ("kind: !!python/object/apply:os.getcwd [x]", "line 6, records.part.slots.kind"),
        ("kind: &a [*a]", "contains itself"),
    ],
)
def test_faults_name_line_and_field(read, line, message):
    with pytest.raises(WrapupError, match=f"schema.yml.*{message}"):
        read(f"{HEAD}      {line}\n")


@pytest.mark.parametrize("text", ["", "- a", "company: {}", "records:", "records: {a: {key: b}}"])
def test_files_that_are_no_schema(read, text):
    with pytest.raises(WrapupError, match=r"schema\.yml"):
        read(text)


def test_unknown_key_slot(read):
    with pytest.raises(WrapupError, match=r"line 3, records\.part\.key: 'nam' is not a slot"):
        read(HEAD.replace("key: name", "key: nam"))


def test_limits(read):
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    with pytest.raises(WrapupError, match="at most 200,000 items"):
        read("a0: &a0 [x]\n" + doubling)
    with pytest.raises(WrapupError, match="at most 1,000,000 bytes"):
        read("#" * 1_000_001)
    with pytest.raises(WrapupError, match="limit of 100"):
        Schema.from_dict({"records": {f"t{n}": {"slots": {"a": "text"}} for n in range(101)}})
