"""Keys and texts in CSV files and workbooks, as people make them."""

import datetime

import openpyxl
import pytest

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents, read_keys
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

DEAL = {"buyer": "text", "targets": {"many": True}, "status": {"values": ["agreed", "done"]}}
FLAT = Schema.from_dict({"records": {"deal": {"slots": DEAL}}})
LINKED = Schema.from_dict(
    {
        "records": {
            "company": {"slots": {"name": "text"}},
            "deal": {"slots": {"buyer": {"to": "company"}, "closed": "date", "share": "number"}},
        }
    }
)
TEXTS = {"007": "Société Norvik bought Altek and Brill, Inc.", "12": "Rain.", "x": "Altek grew."}
CLEAN = (
    'document,buyer,targets,status\n007,Société Norvik | Norvik,"Altek; Brill, Inc",done\n12,,,\n'
)
SLOTS = {
    "buyer": Value("Société Norvik", ("Norvik",)),
    "targets": [Value("Altek"), Value("Brill, Inc")],
    "status": Value("done"),
}
EXPECTED = [
    Document("007", TEXTS["007"], [Record("r1", "deal", SLOTS)]),
    Document("12", "Rain.", []),
    Document("x", "Altek grew."),
]


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    for id, text in TEXTS.items():
        (tmp_path / "texts" / f"{id}.txt").write_text(text, encoding="utf-8")
    return tmp_path / "texts"


@pytest.fixture
def notices():
    return []


@pytest.fixture
def read(tmp_path, texts, notices):
    """Reads a CSV file's content, or a workbook's rows by sheet."""

    def read(content, schema=FLAT, **options):
        path = tmp_path / ("keys.xlsx" if isinstance(content, dict) else "keys.csv")
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        options = {"texts": texts, "notify": notices.append, **options}
        return list(read_documents(path, schema, **options))

    return read


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Unicode text": CLEAN.replace(",", "\t").replace("\t Inc", ", Inc").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").replace("; Inc", ", Inc"),
    "title and blank rows": "Deals, 2024\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "case and spaces": CLEAN.replace("document,buyer", "Doc_ID , BUYER ").replace("done", " Done "),
    "ids as numbers": CLEAN.replace("007", "7").replace("12,", "12.0,"),
    "ids as file names": CLEAN.replace("007", "texts\\007.TXT"),
    "line breaks between values": CLEAN.replace("; ", "\n"),
    "dashes for nothing": CLEAN.replace("12,,,", "12,-,N/A,---"),
    "index of a data frame": "," + CLEAN.replace("\n007", "\n0,007").replace("\n12", "\n1,12"),
    "totals": CLEAN + "Total,1,2,\n",
    "printed pages": "Deals\n"
    + CLEAN.replace("\n12", "\nDeals\ndocument,buyer,targets,status\n12"),
    "numbered columns": "file,buyer,targets 1,targets 2,status\n"
    '007,Société Norvik|Norvik,Altek,"Brill, Inc",done\n12\n',
    "workbook": {
        "Notes": [["Made in March"]],
        "Sheet1": [
            ["Deals"],
            [],
            [None, "Article", "Buyer", "Targets", "Status"],
            [None, 7, "Société Norvik | Norvik", "Altek\nBrill, Inc", "DONE"],
            [None, 12.0],
        ],
    },
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(read, content):
    assert read(content) == EXPECTED


def test_a_code_page_must_be_named(read):
    with pytest.raises(WrapupError, match=r"keys\.csv, line 2: .*--encoding"):
        read(CLEAN.encode("cp1252"))
    [document, _] = read(CLEAN.encode("cp1252"), encoding="cp1252", texts=None)
    assert document.records == EXPECTED[0].records


def test_a_text_with_no_row_is_unread_unless_the_user_says_otherwise(read, notices):
    assert read(CLEAN)[2].records is None
    assert "1 of 3 texts have no row" in notices[0]
    assert read(CLEAN, no_row="nothing")[2].records == []


def test_texts_of_another_split_never_become_negative_examples(tmp_path, texts):
    (tmp_path / "train.csv").write_text("document,buyer,targets,status\n007,Norvik\n")
    (tmp_path / "dev.csv").write_text("document,buyer,targets,status\nx,Altek\n")
    paths = [tmp_path / "train.csv", tmp_path / "dev.csv"]
    splits = read_keys(paths, FLAT, texts=texts, no_row="nothing")
    assert [[document.id for document in split] for split in splits] == [["007", "12"], ["x"]]


def test_columns_can_be_named_and_ignored(read, notices):
    content = CLEAN.replace("document", "Ref").replace("status\n", "status,Comment\n")
    assert read(content, id_column="ref") == EXPECTED
    assert "not slots, and were not read: Comment" in notices[0]
    notices.clear()
    assert read(content, id_column="ref", ignore_columns=["comment"]) == EXPECTED
    assert not any("Comment" in notice for notice in notices)


@pytest.mark.parametrize("cited", ["007; x", '"7, X"'])
def test_a_row_that_cites_two_texts_teaches_each_what_it_states(read, cited):
    first, second, _ = read(f"document,buyer,targets,status\n{cited},Norvik,Altek; Zenit,done")
    done, altek = Value("done"), Value("Altek")
    targets = [altek, Value("Zenit")]
    assert first.records[0].slots == {"buyer": Value("Norvik"), "targets": targets, "status": done}
    assert second.records[0].slots == {"targets": [altek], "status": done}


def test_a_cited_text_that_states_nothing_teaches_nothing(read, notices):
    _, rain, _ = read("document,buyer,targets,status\n007; 12,Norvik,,done")
    assert rain.records == [Record("r1", "deal", {"status": Value("done")}, optional=True)]
    assert "row 2: 12 states none" in notices[0]


@pytest.mark.parametrize("pointer", [2, "the norvik"])
def test_pointers_name_an_id_or_a_key_value(read, pointer):
    day = datetime.date(2024, 3, 5)
    cited, other, _ = read(
        {
            "Companies": [["doc", "id", "name"], [7, 1, "Altek"], [7, 2, "Norvik"]],
            "Deals": [["doc", "id", "buyer", "closed", "share"], ["7; x", 2, pointer, day, 0.5]],
        },
        LINKED,
    )
    slots = {"buyer": Value("company:2"), "closed": Value("2024-03-05"), "share": Value("0.5")}
    assert cited.records[1:] == [
        Record("company:2", "company", {"name": Value("Norvik")}),
        Record("deal:2", "deal", slots),
    ]
    assert other.records[0].slots == {}


def test_a_file_for_each_record_type(tmp_path, texts):
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys" / "company.csv").write_text("document,name\nx,Altek\n")
    (tmp_path / "keys" / "deal.csv").write_text("document;buyer;closed;share\nx;Altek\n")
    document, *_ = read_documents(tmp_path / "keys", LINKED, texts=texts, no_row="nothing")
    assert [record.slots for record in document.records] == [
        {"name": Value("Altek")},
        {"buyer": Value("r1")},
    ]


def test_cells_are_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["document", "closed", "share"])
    book.active.append([7, datetime.date(2016, 3, 1), 0.075])
    for cell, style in zip(book.active[2], ["000", "mmm-yy", "0.0%"], strict=True):
        cell.number_format = style
    book.save(tmp_path / "keys.xlsx")
    [document] = read_documents(tmp_path / "keys.xlsx", LINKED, notify=print)
    assert document.id == "007"
    assert document.records[0].slots == {"closed": Value("2016-03"), "share": Value("7.5%")}


def test_texts_in_a_column(read):
    content = 'id,Story text,date,source\na,"One,\ntwo",5 March 2024,wire\nb,Three,,\n'
    assert read(content, None, texts=None, text_column="story text") == [
        Document("a", "One,\ntwo", date="2024-03-05", meta={"source": "wire"}),
        Document("b", "Three"),
    ]


def test_rows_with_one_text_are_one_document(read):
    content = "text,buyer,targets,status\nA and B bid.,A\nRain.\nA and B bid.,B\n"
    assert [len(document.records) for document in read(content, texts=None)] == [2, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "y,Norvik", "row 4: .*texts has no text with the id 'y'"),
        (CLEAN + ",Norvik", "row 4: the row names no document"),
        (CLEAN + "x,A,B,sold", "row 4, column status: 'sold' is not a value"),
        (CLEAN + "x,#REF!", "row 4, column buyer: .*spreadsheet error"),
        (CLEAN + "x,Brill, Inc,B,done", "row 4: 'done' is in column 5, which has no heading"),
        (CLEAN + 'x,"Norvik\nx,Altek', "row 4: a quotation mark is out of place"),
        (CLEAN.replace("buyer", "buyers"), "the column 'buyers' is not a slot"),
        (CLEAN.replace("document", "ref"), "--id-column.*ref, buyer"),
        ("file,article,buyer\nx,x,A", "'file' and 'article' could each be"),
        ("document,buyer,Buyer\nx,A,", "2 columns have the heading 'buyer'"),
        ("document,targets,targets\nx,A,B", "number them"),
        (CLEAN + "document,status,buyer\nx,done,A", "row 4: .*header of a second table"),
        ("", "there is no table"),
        ("document,who\nx,A", "do not tell which record type"),
        ("document,buyer,reviewed\nx,A,maybe", "row 2: .*yes or no"),
        ("id,text,buyer\na,One,A\na,Two,B", "row 3: an earlier row has another text"),
    ],
)
def test_what_is_unclear_gets_a_message(read, content, message):
    with pytest.raises(WrapupError, match=f"keys.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("names", "message"),
    [(["Altek"], "no company row"), (["Norvik", "NORVIK"], "row 2 or .*row 3")],
)
def test_pointers_that_name_no_row_or_two(read, names, message):
    companies = [["doc", "name"], *([7, name] for name in names)]
    with pytest.raises(WrapupError, match=f"sheet deal, row 2, column buyer: .*{message}"):
        read({"company": companies, "deal": [["doc", "buyer"], [7, "Norvik"]]}, LINKED)


def test_column_order_and_a_point_in_an_id_change_nothing(read):
    [document] = read("status,targets,buyer,document\ndone,B,A,12.0", texts=None)
    assert (document.id, list(document.records[0].slots)) == ("12", ["buyer", "targets", "status"])


@pytest.mark.parametrize(
    ("row", "message"),
    [("a;;;1200,5", "column share: '1200,5' is not clear"), ("-;;;%", "names no document")],
)
def test_decimal_commas_and_a_row_of_units_are_refused(read, row, message):
    with pytest.raises(WrapupError, match=f"row 2.*{message}"):
        read(f"document;buyer;closed;share\n{row}", LINKED, texts=None)


def test_a_number_that_fits_two_ids(read, texts):
    (texts / "07.txt").write_text("Other.")
    with pytest.raises(WrapupError, match="'7' could mean any of 007, 07"):
        read(CLEAN.replace("007", "7"))


@pytest.mark.parametrize(("id", "other"), [("1,001", "1001"), ("1.000", None), ("2024/1", None)])
def test_an_id_does_not_join_a_text_that_fits_only_a_part_of_it(read, texts, id, other):
    (texts / "1.txt").write_text("One.")
    content = f'document,buyer\n"{id}",Norvik\n'
    with pytest.raises(WrapupError, match=f"no text with the id '{id}'"):
        read(content)
    if other:
        (texts / f"{other}.txt").write_text("Other.")
        assert [document.id for document in read(content) if document.records] == [other]


@pytest.mark.parametrize("separator", ",;\t")
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(read, separator):
    rows = [
        "id|text",
        "a|Rain.",
        'b|"No comment, he said.',
        "c|Sun.",
        "",
        'd|A pipe of 3"',
        "e|Fog.",
    ]
    with pytest.raises(WrapupError, match="row 3: a quotation mark is out of place"):
        read("\n".join(rows).replace("|", separator), None, texts=None)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text", ["Hello\n\tOne, two; three", "It cost\n1,200 crowns", "Total sales"]
)
def test_prose_is_not_taken_for_rows(read, separator, text):
    documents = read(f'id{separator}text\na{separator}"{text}"\n', None, texts=None)
    assert documents == [Document("a", text)]


def test_marks_can_be_typed(read):
    [document] = read("document,targets\nd,[Negated] Altek; Brill; [sic] Oy", texts=None)
    expected = [Value("Altek", negated=True), Value("Brill"), Value("[sic] Oy")]
    assert document.records[0].slots == {"targets": expected}
