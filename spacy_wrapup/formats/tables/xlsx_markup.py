"""What calamine does not tell of a sheet: number formats, formulas and hidden rows."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple, get_column_letter

_TRUE = ("1", "true")
# A total of a range, whose column it captures, or of a named column of a table.
_TOTAL = re.compile(r"(?:SUM|SUBTOTAL|COUNTA?|AVERAGE)\((?:\d+,)?(?:\$?([A-Z]+)\$?\d+:|\w*\[\w)")
_UNCOMPUTED = "the formula has no saved result. Open the file in a spreadsheet program, and save it"
_HIDDEN = "the row is hidden. Unhide it if it counts, or delete it"


@dataclass
class Markup:
    """Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    faults: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    totals: set[int] = field(default_factory=set)


def read_markup(archive: ZipFile, sheet: str) -> Markup:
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
    styles = [codes.get(e.get("numFmtId", "")) for e in find("xl/styles.xml", "cellXfs/xf")]
    # Programs that do not compute formulas may store 0, and ask for a calculation on opening.
    is_stale = any(e.get("fullCalcOnLoad") in _TRUE for e in find("xl/workbook.xml", "calcPr"))

    markup, hidden, y = Markup(), [], -1
    for _, element in iterparse(archive.open(parts[part])):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            y = int(element.get("r", y + 2)) - 1
            _note_cells(markup, element, y, styles, is_stale)
            # A filter or a collapsed group changes the view, and not what the table says.
            is_hidden = element.get("hidden") in _TRUE and element.get("outlineLevel", "0") == "0"
            if is_hidden and any(map(len, element)):
                hidden.append(y)
            element.clear()
        elif tag in ("autoFilter", "tablePart"):
            hidden.clear()
    for y in hidden:
        markup.faults[y] = dict.fromkeys(range(markup.width), _HIDDEN)
    return markup


def _note_cells(
    markup: Markup, row: Element, y: int, styles: list[str | None], is_stale: bool
) -> None:
    space, x = row.tag.removesuffix("row"), -1
    for cell in row.iterfind(f"{space}c"):
        x = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if "r" in cell.attrib else x + 1
        if not len(cell):
            continue
        markup.height, markup.width = max(markup.height, y + 1), max(markup.width, x + 1)
        if (style := int(cell.get("s", 0))) < len(styles) and (code := styles[style]):
            markup.formats[y, x] = code
        if (formula := cell.findtext(f"{space}f")) is not None:
            result = cell.findtext(f"{space}v")
            is_empty_string = result == "" and cell.get("t") == "str"
            if not (result or is_empty_string) or (is_stale and result == "0"):
                markup.faults[y][x] = _UNCOMPUTED
            if (total := _TOTAL.match(formula)) and total[1] in (None, get_column_letter(x + 1)):
                markup.totals.add(y)
