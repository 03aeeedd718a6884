"""Word documents, with python-docx: the text as it stands once every change is accepted."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from docx.opc.constants import RELATIONSHIP_TYPE as PARTS
from docx.opc.package import OpcPackage
from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import parse_xml
from lxml import etree

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.markup import LINE, PARAGRAPH, Role, text_of
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model import limits
from spacy_wrapup.model.records import Document

# A `Fallback` repeats a text box for older programs, and the properties `pPr` hold tab stops.
_ROLES = dict.fromkeys(["del", "moveFrom", "Fallback", "pPr", "rPr", "rt"], Role.HIDDEN)
_ROLES |= {"tbl": Role.PARAGRAPH, "txbxContent": Role.PARAGRAPH, "tr": Role.ROW, "tc": Role.CELL}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": LINE, "cr": LINE, "noBreakHyphen": "-"}
_ON = "[not(@w:val='0' or @w:val='false')]"
_IS_UNSHOWN = etree.XPath(
    f"boolean(w:rPr/w:vanish{_ON} | w:trPr/w:del | w:sdtPr/w:showingPlcHdr{_ON})", namespaces=nsmap
)
# The break between two paragraphs can be deleted too.
_JOINS_THE_LAST = etree.XPath(
    "boolean(preceding-sibling::*[1]/w:pPr/w:rPr[w:del or w:moveFrom])", namespaces=nsmap
)
_IS_ITEM = etree.XPath(
    "boolean(w:pPr/w:numPr[w:numId/@w:val!='0']"
    " | w:pPr/w:pStyle[starts-with(@w:val, 'ListBullet') or starts-with(@w:val, 'ListNumber')])",
    namespaces=nsmap,
)
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, AttributeError)


def read(data: bytes, path: Path, options: Options) -> Document:
    try:
        _check_size(data, path)
        main = OpcPackage.open(BytesIO(data)).main_document_part
        if (body := parse_xml(main.blob).find(qn("w:body"))) is None:
            raise WrapupError(f"{path}: this is no Word document. Give it its true suffix.")
        before, after = (
            [
                text_of(parse_xml(link.target_part.blob), path, _describe)
                for link in main.rels.values()
                if link.reltype in kinds and not link.is_external
            ]
            for kinds in ([PARTS.HEADER], [PARTS.FOOTNOTES, PARTS.ENDNOTES, PARTS.FOOTER])
        )
    except WrapupError:
        raise
    except (*_DAMAGE, etree.XMLSyntaxError):
        raise WrapupError(
            f"{path}: this is not a whole DOCX file. Get a new copy, or open it in Word and save "
            "it as a Word Document."
        ) from None
    # Each section may repeat the header and the footer.
    texts = dict.fromkeys([*before, text_of(body, path, _describe), *after])
    if not (text := "\n\n".join(filter(None, texts))):
        raise WrapupError(
            f"{path}: this document has no text. If it holds a scan, save it as a PDF and add "
            "text with an OCR program."
        )
    return Document("", text)


def _check_size(data: bytes, path: Path) -> None:
    """A zip file yields no more than the sizes that it states."""
    parts = ZipFile(BytesIO(data)).infolist()
    markup = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
    for some, limit in ((markup, limits.MARKUP_BYTES), (parts, limits.FILE_BYTES)):
        if sum(part.file_size for part in some) > limit:
            raise WrapupError(
                f"{path}: it unpacks to more than the limit of {limit:,} bytes. Split it into "
                "several documents."
            )


def _describe(element: etree._Element) -> tuple[Role, str]:
    name = str(element.tag).rpartition("}")[2]
    if name in ("r", "tr", "sdt") and _IS_UNSHOWN(element):
        return Role.HIDDEN, ""
    if name == "p" and not _JOINS_THE_LAST(element):
        return (Role.ITEM, "") if _IS_ITEM(element) else (Role.INLINE, PARAGRAPH)
    words = element.text or "" if name == "t" else _SIGNS.get(name, "")
    return _ROLES.get(name, Role.INLINE), words
