"""Open a PDF and read its pages, with PDFium. It is built without the engine that runs scripts."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.pdf.flowing import flow
from spacy_wrapup.formats.documents.pdf.ordering import ordered_lines
from spacy_wrapup.formats.documents.pdf.pieces import Piece, read_pieces
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document

# PDFium must not be called from two threads at once, even for two files.
_ONE_AT_A_TIME = Lock()
# A scanned page has no more text than a stamp or a page number.
_STAMP_CHARACTERS = 100
# A scan covers at least this share of its page, and a logo less.
_SCAN_SHARE = 0.5
_OCR = "Add text with an OCR program, such as OCRmyPDF"


def read(data: bytes, path: Path, options: Options) -> Document:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
            pieces, stamps = _read_pages(pdf, path, options.notify)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            problem = "this PDF needs a password. Open it, and save a copy that has none"
        else:
            problem = "this PDF is damaged or cut short. Get a new copy, or save it again"
        raise WrapupError(f"{path}: {problem}.") from None
    text, starts = flow(list(map(ordered_lines, pieces)), stamps)
    return Document("", text, pages=starts)


def _read_pages(
    pdf: pypdfium2.PdfDocument, path: Path, notify: Callable[[str], None]
) -> tuple[list[list[Piece]], list[list[str]]]:
    """Each page's pieces, and the stamps that are on no page before it."""
    if len(pdf) > limits.PDF_PAGES:
        raise WrapupError(
            f"{path}: its {len(pdf):,} pages pass the limit of {limits.PDF_PAGES:,}. "
            "Split it into several documents."
        )
    is_form = pdf.get_formtype() != raw.FORMTYPE_NONE
    if is_form:
        pdf.init_forms()
    pages, stamps, scans, seen, length = [], [], [], set[str](), 0
    for number in range(len(pdf)):
        if is_form:
            # What was typed into a form's fields is no text of the page until this.
            with closing(pdf[number]) as page:
                raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(pdf[number]) as page:
            characters = page.get_textpage()
            check_length(length := length + characters.count_chars(), path)
            pieces, turned = read_pieces(characters)
            if _is_scan(page, characters.count_chars()):
                scans.append(str(number + 1))
        pages.append(pieces)
        stamps.append([stamp for stamp in turned if stamp not in seen])
        seen.update(turned)
    if len(scans) == len(pages) or not any(pages):
        raise WrapupError(f"{path}: this PDF has no text, so it is a scan or is blank. {_OCR}.")
    if scans:
        notify(f"{path}: these pages are pictures, and were not read: {some(scans)}. {_OCR}.")
    return pages, stamps


def _is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    if characters > _STAMP_CHARACTERS:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > (_SCAN_SHARE * page.get_width() * page.get_height() if characters else 0)
