"""What calamine does not tell of a sheet's cells: number formats, formulas and hidden rows."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from spacy_wrapup.formats.tables.number_formats import shown
from spacy_wrapup.formats.tables.sheets import Row

_TRUE = ("1", "true")
# A total of a range, whose column it captures; or what Excel puts in a table's row of totals.
_TOTAL = re.compile(
    r"(?:SUM|SUBTOTAL|COUNTA?|AVERAGE)\((?:\d+,)?\$?([A-Z]+)\$?\d+:|SUBTOTAL\(1\d\d,\w*\[[^[]"
)
_UNCOMPUTED = "the formula has no saved result. Open the file in a spreadsheet program, and save it"
_HIDDEN = "the row is hidden. Unhide it if it counts, or delete it"


def shown_rows(archive: ZipFile, sheet: str, values: Sequence[Sequence[object]]) -> list[Row]:
    """The sheet's rows that hold anything, given their stored values."""
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def find(part: str, route: str) -> list[Element]:
        # In any namespace, as Strict OOXML has its own.
        root = fromstring(archive.read(parts[part])) if part in parts else Element("none")
        return root.findall("{*}" + route.replace("/", "/{*}"))

    [link] = [e for e in find("xl/workbook.xml", "sheets/sheet") if e.get("name") == sheet]
    [id] = [id for name, id in link.items() if name.endswith("}id")]
    [target] = [e for e in find("xl/_rels/workbook.xml.rels", "Relationship") if e.get("Id") == id]
    part = "xl/" + target.attrib["Target"].lower().removeprefix("/").removeprefix("xl/")
    codes = {str(id): code for id, code in BUILTIN_FORMATS.items() if id}
    for code in find("xl/styles.xml", "numFmts/numFmt"):
        codes[code.attrib["numFmtId"]] = code.get("formatCode", "")
    ids = (style.get("numFmtId", "") for style in find("xl/styles.xml", "cellXfs/xf"))
    styles = {str(index): codes.get(id, "") for index, id in enumerate(ids)}
    # Programs that do not compute formulas may store 0, and ask for a calculation on opening.
    is_stale = any(e.get("fullCalcOnLoad") in _TRUE for e in find("xl/workbook.xml", "calcPr"))

    rows, hidden, number = [], [], 0
    for _, element in iterparse(archive.open(parts[part])):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            number = int(element.get("r", number + 1))
            stored = values[number - 1] if number <= len(values) else []
            row = _row(element, number, stored, styles, is_stale)
            if any(row.cells) or row.faults:
                rows.append(row)
                # A filter or a collapsed group changes the view, and not what the table says.
                if element.get("hidden") in _TRUE and element.get("outlineLevel", "0") == "0":
                    hidden.append(row)
            element.clear()
        elif tag in ("autoFilter", "tablePart"):
            hidden.clear()
    for row in hidden:
        row.faults = dict.fromkeys(range(len(row.cells)), _HIDDEN)
    return rows


def _row(
    element: Element, number: int, stored: Sequence[object], styles: dict[str, str], is_stale: bool
) -> Row:
    row, space, x = Row(number, [""] * len(stored)), element.tag.removesuffix("row"), -1
    for cell in element.iterfind(f"{space}c"):
        x = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if "r" in cell.attrib else x + 1
        if x < len(stored):
            row.cells[x] = shown(stored[x], styles.get(cell.get("s", "0"), ""))
        if (formula := cell.findtext(f"{space}f")) is not None:
            result = cell.findtext(f"{space}v")
            is_empty_string = result == "" and cell.get("t") == "str"
            if not (result or is_empty_string) or (is_stale and result == "0"):
                row.faults[x] = _UNCOMPUTED
            if (total := _TOTAL.match(formula)) and total[1] in (None, get_column_letter(x + 1)):
                row.adds_up = True
    return row
