"""JSON Lines, folders of texts, DocBin and standard input."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.docbin import from_doc, to_doc
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.reading import read_documents, read_keys, read_lines
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

SCHEMA = Schema.from_dict(
    {
        "records": {
            "company": {"slots": {"name": "text"}},
            "tool": {
                "slots": {
                    "kind": {"values": ["stepper", "etcher"]},
                    "models": {"many": True},
                    "shipped": "date",
                    "maker": {"to": "company"},
                }
            },
        }
    }
)
TEXT = "Norvik shipped its QX stepper on 5 March 2024."


def line(*records, **fields):
    return json.dumps({"id": "d1", "text": TEXT, "records": records, **fields})


def tool(**slots):
    return {"id": "t1", "type": "tool", "slots": slots}


def read(content, schema=SCHEMA, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_lines(io.BytesIO(data), "keys.jsonl", schema, **options))


def test_short_forms_of_values():
    company = {"id": 7, "type": "Company", "slots": {"name": ["Norvik"]}}
    [document] = read(line(company, tool(kind=" Stepper", models="QX", shipped=None, maker=7.0)))
    assert document.records == [
        Record("7", "company", {"name": Value("Norvik")}),
        Record(
            "t1", "tool", {"kind": Value("stepper"), "models": [Value("QX")], "maker": Value("7")}
        ),
    ]


def test_nothing_to_report_is_not_unread_and_ids_default_to_line_numbers():
    lines = '\ufeff{"text": "a"}\r\n\r\n{"records": []}\r\n{"id": 9, "text": "", "topic": "x"}'
    assert read(lines) == [
        Document("1", "a"),
        Document("3", "", []),
        Document("9", extra={"topic": "x"}),
    ]


@pytest.mark.parametrize(
    ("slot", "value", "start", "end", "kept"),
    [
        ("models", "qx", 19, 21, True),
        ("models", "QX", 0, 2, False),
        ("models", "QX", 19, 900, False),
        ("models", "QX", 19, None, False),
        ("shipped", "2024-03-05", 33, 45, True),
        ("shipped", "2024-03-06", 33, 45, False),
    ],
)
def test_offsets_count_only_where_they_agree(slot, value, start, end, kept):
    given = {"value": value, "start": start, "end": end, "normal": "2024-03-05"}
    [document] = read(line(tool(**{slot: given})))
    expected = Value(value, (), start, end, normal="2024-03-05") if kept else Value(value)
    assert document.records[0].values(slot) == [expected]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (line({"type": "tools"}), r"records\[0\].type: .*Did you mean 'tool'"),
        (line(tool(model="QX")), r"records\[0\].slots.model: .*Did you mean 'models'"),
        (line(tool(kind="laser")), "slots.kind: 'laser' is not .* stepper, etcher"),
        (line(tool(kind={"value": "etcher", "alternatives": ["x"]})), "'x' is not a value"),
        (line(tool(kind=["stepper", "etcher"])), "slots.kind: tool.kind holds one value"),
        (line(tool(maker="c9")), "slots.maker: no record has the id 'c9'"),
        (line(tool(maker="t1")), "'t1' is a tool, but tool.maker points to a company"),
        (line(tool(), tool()), r"records\[1\].id: another record has the id 't1'"),
        (line(tool(models={"text": "QX"})), "unknown field 'text'"),
        (line(tool(models={"value": "QX", "evidence": [[0, 6]]})), "expected `evidence` as in"),
        (line(tool(models=[["QX"]])), "expected a string"),
        (line(tool(models={"value": "QX", "confidence": 7})), "from 0 to 1"),
        (line(date="01/02/2024"), "date: '01/02/2024' is not a clear date"),
        (line(tool(shipped=45357)), "'45357' is not clear as a date"),
        (line({"type": "company", "name": "Norvik"}), "go inside `slots`"),
        (line(reviewed="false"), "reviewed: expected true or false"),
        (line(date="soon"), "date: 'soon' is not a clear date"),
        (line(date="2024-02-31"), "date: '2024-02-31' is not a clear date"),
        (line(id="d0"), "an earlier document has the id 'd0'"),
        (line(text="x" * 1_000_001), "limit of 1,000,000 characters"),
        (line(*[{}] * 5_001), "limit of 5,000"),
        (line(text="\ud83d"), "half of a character"),
        (line(tool())[:-9], "cut short"),
        (line(tool())[:-2], "cut short"),
        (line() + ",", "no comma"),
        ('{"text": "a", "text": "b"}', "'text' is there twice"),
        ('{"body": "a"}', "--text-column"),
        ("[1]", "expected one object"),
        ("[" * 100_000, "cannot be read"),
        ('{"text": "é"}'.encode("cp1252"), "save it as UTF-8"),
    ],
    ids=lambda item: str(item)[-30:],
)
def test_faults_name_file_line_and_field(bad, message):
    data = line(id="d0").encode() + b"\n" + (bad if isinstance(bad, bytes) else bad.encode())
    with pytest.raises(WrapupError, match=f"keys.jsonl, line 2.*{message}"):
        read(data)


json_values = st.recursive(
    st.sampled_from([None, True, 0, -1, 1.5, float("inf"), "", "tool", "t1", "stepper", "QX"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["value", "alternatives", "start", "end", "optional"]), inner
        )
    ),
    max_leaves=5,
)


@given(st.sampled_from(["id", "date", "records", "type", "slots", "kind", "maker"]), json_values)
def test_any_json_is_read_or_refused_clearly(field, item):
    in_place = (line(**{field: item}), line({**tool(), field: item}), line(tool(**{field: item})))
    for content in in_place:
        try:
            assert read(content)[0].text == TEXT
        except WrapupError as error:
            assert str(error).startswith("keys.jsonl, line 1, ")


def test_reading_can_go_on_after_a_bad_document():
    faults = []
    documents = read('{"text": "a"}\n{"text\n{"text": []}\n{"text": "b"}', on_error=faults.append)
    assert [document.text for document in documents] == ["a", "b"]
    assert [str(fault)[:18] for fault in faults] == ["keys.jsonl, line 2", "keys.jsonl, line 3"]


@given(
    st.text(st.sampled_from("aµ° é’Ã£\n😀東"), max_size=60), st.sampled_from(["utf-8", "utf-16"])
)
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_folder_of_texts(tmp_path):
    (tmp_path / "2024").mkdir()
    (tmp_path / "2024" / "b.TXT").write_bytes("Zürich’s £5\r\n".encode("utf-16"))
    (tmp_path / "a.txt").write_bytes("Zürich\0".encode("utf-8-sig"))
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0" * 50)
    (tmp_path / "scan.png").write_bytes(b"PNG")
    notices = []
    assert list(read_documents(tmp_path, notify=notices.append)) == [
        Document("2024/b", "Zürich’s £5\r\n"),
        Document("a", "Zürich\0"),
        Document("empty"),
    ]
    assert len(notices) == 1 and "scan.png" in notices[0]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_stray_byte_is_refused_with_its_line(tmp_path, name, mark):
    (tmp_path / name).write_bytes(mark + "text\nZürich\nIt".encode() + b"\x92s late.\n")
    with pytest.raises(WrapupError, match=f"{name}, line 3: the byte 0x92 .*--encoding"):
        list(read_documents(tmp_path / name))


def test_linked_folders_are_read_once_and_a_broken_link_is_one_failure(tmp_path):
    for name in ("docs/real/a.txt", "elsewhere/b.txt", "beside.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Text.")
    links = {
        "docs/alias": "docs/real",
        "docs/more": "elsewhere",
        "docs/up": ".",
        "docs/gone.txt": "nowhere",
        "elsewhere/back": "docs",
        "elsewhere/again": "elsewhere",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    faults = []
    documents = read_documents(tmp_path / "docs", on_error=faults.append)
    assert [document.id for document in documents] == ["more/b", "real/a"]
    assert ["gone.txt" in str(fault) for fault in faults] == [True]


def test_keys_with_one_id_and_different_texts_are_all_kept(tmp_path):
    (tmp_path / "a.jsonl").write_text(line())
    (tmp_path / "b.jsonl").write_text(line(text="Another story."))
    [train] = read_keys([sorted(tmp_path.iterdir())], SCHEMA, notify=print)
    assert [(d.id, d.text) for d in train] == [("d1", TEXT), ("b.jsonl/d1", "Another story.")]


def test_a_value_keeps_its_marks_and_its_evidence_in_the_text():
    evidence = [{"start": 0, "end": 6}, {"start": 0, "end": 900}]
    [document] = read(line(tool(kind={"value": "etcher", "negated": True, "evidence": evidence})))
    assert document.records[0].slots["kind"] == Value("etcher", evidence=((0, 6),), negated=True)


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("Łódź".encode("cp1250"))
    (tmp_path / "b.txt").write_bytes("Łódź".encode("utf-8-sig"))
    assert [d.text for d in read_documents(tmp_path, encoding="cp1250")] == ["Łódź", "Łódź"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("image.txt", bytes(range(256)), "not text"),
        ("wide.txt", "No mark at all.".encode("utf-16-le"), "not text.*--encoding"),
        ("long.txt", b"x" * 1_000_001, "limit of 1,000,000"),
        ("keys.xlsx", b"PK\x03\x04 and no more", "not a whole .xlsx"),
        ("keys.spacy", b"nonsense", "not a whole DocBin"),
        ("keys.xls", b"\xd0\xcf", "Save it as"),
    ],
    ids=lambda item: str(item)[:12],
)
def test_files_that_cannot_be_read(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(WrapupError, match=f"{name}.*{message}"):
        list(read_documents(tmp_path / name))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (b'\n{"text": "a"}\n{"id": "x", "text": "b"}', [Document("2", "a"), Document("x", "b")]),
        (b"\nOne line.\nAnother.\n", [Document("1", "\nOne line.\nAnother.\n")]),
        (b"", []),
    ],
)
def test_standard_input(monkeypatch, given, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert list(read_documents("-")) == expected


def test_docs_carry_the_document_and_a_plain_docbin_gives_texts(sm, tmp_path):
    [document] = read(line(tool(kind="stepper"), date="2024-03-06", meta={"tags": ["a"]}))
    assert from_doc(to_doc(sm, document)) == document
    DocBin(docs=[sm.make_doc("One."), sm.make_doc("Two.")]).to_disk(tmp_path / "plain.spacy")
    documents = list(read_documents(tmp_path / "plain.spacy"))
    assert documents == [Document("1", "One."), Document("2", "Two.")]


def test_brat_and_muc_are_recognised(tmp_path):
    (tmp_path / "brat").mkdir()
    (tmp_path / "brat" / "a.txt").write_text(TEXT)
    (tmp_path / "brat" / "a.ann").write_text("T1\tcompany 0 6\tNorvik\n")
    (tmp_path / "messages").write_text(f"NEWS-0001\n\n{TEXT}\n")
    (tmp_path / "keys").write_text(
        '0.  MESSAGE: ID  NEWS-0001\n1.  MESSAGE: TEMPLATE  1\n2.  COMPANY: NAME  "Norvik"\n'
    )
    [brat] = read_documents(tmp_path / "brat", SCHEMA)
    [muc] = read_documents(tmp_path / "keys", SCHEMA, texts=tmp_path / "messages")
    for document in (brat, muc):
        assert (document.text, document.records[0].slots["name"].value) == (TEXT, "Norvik")


def test_only_gold_is_taken_as_keys_and_the_rest_is_counted(tmp_path):
    lines = [line(id="a"), line(id="b", reviewed=False), '{"id": "c", "text": "x"}']
    (tmp_path / "keys.jsonl").write_text("\n".join(lines))
    notices = []
    train, dev = read_keys([tmp_path / "keys.jsonl", None], SCHEMA, notify=notices.append)
    assert ([document.id for document in train], dev) == (["a"], [])
    assert [notice.partition(": ")[2] for notice in notices] == [
        "skipped 1 of 3 documents, as they have no `records`: c.",
        "skipped 1 of 3 documents, as they are not reviewed: b.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no document has an answer key"), (line(tool(), text=""), "no text for d1.*--texts")],
)
def test_keys_that_cannot_teach(tmp_path, content, message):
    (tmp_path / "keys.jsonl").write_text(content)
    with pytest.raises(WrapupError, match=message):
        read_keys([tmp_path / "keys.jsonl"], SCHEMA)
