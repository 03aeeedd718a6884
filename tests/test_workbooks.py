"""A workbook is read as a spreadsheet program shows it."""

import datetime
import re
import zipfile

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.model.schema import Schema

SLOTS = {"buyer": "text", "target": "text", "price": "number", "done": {"values": ["Yes", "No"]}}
SCHEMA = Schema.from_dict({"records": {"deal": {"slots": SLOTS}}})
HEADER = ["document", "buyer", "target", "price", "done"]
ROWS = [["a", "Norvik", "Altek", 5], ["a", "Norvik", "Brill", 7], ["b", "Zenit"]]
EXPECTED = [["a", "Norvik", "Altek", "5"], ["a", "Norvik", "Brill", "7"], ["b", "Zenit"]]
DAY = datetime.date(2024, 3, 5)


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    return book


@pytest.fixture
def read(tmp_path, book):
    """Saves the book, changes its XML to what other programs write, and reads it as rows."""

    def read(*changes, **options):
        book.save(tmp_path / "saved.xlsx")
        path = tmp_path / "keys.xlsx"
        with zipfile.ZipFile(tmp_path / "saved.xlsx") as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                xml = old.read(name).decode()
                for pattern, replacement in changes:
                    xml = re.sub(pattern, replacement, xml)
                new.writestr(name, xml)
        return [
            [document.id, *(value.value for _, _, value in record.items())]
            for document in read_documents(path, SCHEMA, notify=print, **options)
            for record in document.records or pytest.fail(f"{document.id} has no records")
        ]

    return read


STRICT = [
    ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
    ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
]
WRITTEN = {
    "Strict OOXML": STRICT,
    "empty fills": [("<fill>.*?</fill>", "<fill/>")],
    "a colour that is none": [('<color theme="1"', '<color rgb="blue"')],
    "a wrong size": [('<dimension ref="[^"]*"', '<dimension ref="A1"')],
    "no cell addresses": [(r' r="\w+"', "")],
    "relative paths": [('Target="/xl/', 'Target="')],
}


@pytest.mark.parametrize("changes", WRITTEN.values(), ids=WRITTEN)
def test_workbooks_as_other_programs_write_them(read, changes):
    assert read(*changes) == EXPECTED


@pytest.mark.parametrize("change", [("</sheetData>", ""), ("<sheets>.*</sheets>", "<sheets/>")])
def test_a_damaged_workbook_is_refused(read, change):
    with pytest.raises(WrapupError, match=r"keys\.xlsx: (this is not a whole|there is no table)"):
        read(change)


def test_a_cell_in_the_far_corner_is_refused_before_memory_runs_out(book, read):
    book.active["F9"] = "far"
    with pytest.raises(WrapupError, match="cells far from the table"):
        read(('r="F9"', 'r="XFD1048576"'), ('row r="9"', 'row r="1048576"'))


def test_a_merged_cell_counts_in_each_row_and_column(book, read):
    book.active.append(["c", "Kvarn"])
    for cells in ("A2:A3", "B2:B3", "B4:C4", "A5:A6", "B5:B6"):
        book.active.merge_cells(cells)
    assert read() == [*EXPECTED[:2], ["b", "Zenit", "Zenit"], ["c", "Kvarn"]]


def test_a_header_of_two_rows_and_a_banner(book, read):
    book.active.insert_rows(1)
    book.active["A1"], book.active["B1"], book.active["A6"] = "document", "Deal", "Checked in May"
    for cells in ("A1:A2", "B1:E1", "A6:E6"):
        book.active.merge_cells(cells)
    assert read() == EXPECTED


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_hidden_sheets_are_not_read(book, read, state, capsys):
    book.copy_worksheet(book.active).sheet_state = state
    book.create_chartsheet("chart")
    assert read() == EXPECTED
    assert "Copy: the sheet is hidden" in capsys.readouterr().out


def test_filtered_rows_and_hidden_columns_are_read_and_rows_hidden_by_hand_are_not_guessed(
    book, read
):
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    with pytest.raises(WrapupError, match=r"row 3.*the row is hidden"):
        read()
    book.active.auto_filter.ref = "A1:E4"
    assert read() == EXPECTED


@pytest.mark.parametrize(
    "row",
    [
        ["Total", None, None, 12],
        ["Grand total:", "3", "-", "USD 12 million"],
        ["a Total", None, None, 12],
        [None, "Subtotal", None, 12],
        ["Summe", None, None, "=SUM(D2:D3)"],
        [None, None, "=SUBTOTAL(103,Deals[target])"],
        [name.upper() for name in HEADER],
    ],
)
@pytest.mark.parametrize("place", [4, 5])
def test_totals_and_repeated_headers_are_no_documents(book, read, row, place):
    book.active.insert_rows(place)
    for column, value in enumerate(row, 1):
        book.active.cell(place, column, value)
    assert read() == EXPECTED


def test_a_document_or_a_value_may_be_called_total(book, read, tmp_path):
    (tmp_path / "texts.csv").write_text("id,text\na,One\nb,Total\ntotal,Nine\n")
    book.active.append(["total", None, None, 9])
    book.active.append(["b", "Total", None, 3])
    rows = read(texts=tmp_path / "texts.csv")
    assert rows == [*EXPECTED, ["b", "Total", "3"], ["total", "9"]]


@pytest.mark.parametrize(
    ("value", "style", "expected"),
    [
        (7, "000", "007"),
        (12345, "000", "12345"),
        (12, '"INV-"0000', "INV-0012"),
        (2134, "00000\\-0", "00213-4"),
        (5, '0 "days"', "5 days"),
        (7, "0_);(0)", "7"),
        (1200000, "#,##0.00", "1200000"),
        (0.075, "0%", "7.5%"),
        (DAY, "dd/mm/yyyy", "2024-03-05"),
        (DAY, "[$-409]mmmm\\ yyyy;@", "2024-03"),
        (DAY, "d-mmm", "5-Mar"),
        (DAY, "mmmm d", "March 5"),
        (datetime.time(4, 5), "h:mm", "4:05"),
    ],
)
@pytest.mark.parametrize("changes", [[], STRICT], ids=["usual", "strict"])
def test_number_formats(book, read, value, style, expected, changes):
    book.active["B4"] = value
    book.active["B4"].number_format = style
    assert read(*changes)[2] == ["b", expected]


def test_truth_values_fill_a_slot_of_yes_and_no(book, read):
    book.active["E2"], book.active["E3"], book.active["E4"] = True, False, "TRUE"
    assert [row[-1] for row in read()] == ["Yes", "No", "Yes"]


FORMULAS = {
    "plain": "<f>C2</f>",
    "array": '<f t="array" ref="B4:B4">C2</f>',
    "shared": '<f t="shared" si="0"/>',
}


@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
def test_a_formula_is_its_saved_result_and_is_refused_without_one(book, read, formula):
    book.active["B4"] = ArrayFormula("B4:B4", "=C2")
    cell = '<c r="B4".*?</c>'
    assert read((cell, f'<c r="B4" t="str">{formula}<v>Zenit</v></c>')) == EXPECTED
    for result in ("", "<v/>", "<v>0</v>"):
        with pytest.raises(WrapupError, match="row 4, column buyer: the formula has no saved"):
            read((cell, f'<c r="B4">{formula}{result}</c>'))


def test_a_last_row_of_nothing_but_formulas_is_not_lost(book, read):
    book.active.append(["=A4", "=B4"])
    with pytest.raises(WrapupError, match="row 5, column document: the formula has no saved"):
        read()


def test_formulas_that_nothing_reads_need_no_result(book, read):
    book.active["F1"], book.active["F2"] = "remark", "=D2*2"
    book.create_sheet("Notes")["A1"] = "=1+1"
    assert read() == EXPECTED


def test_a_sum_beside_a_record_does_not_make_it_a_total(book, read):
    book.active["F1"], book.active["F2"], book.active["F3"] = "all", "=SUM(D2:D3)", "=SUM(T[price])"
    assert read() == EXPECTED


def test_an_error_is_no_id(book, read):
    book.active["A4"] = "#N/A"
    with pytest.raises(WrapupError, match=r"row 4, column document: .*error #N/A"):
        read()
