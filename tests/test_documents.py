"""PDF, DOCX, HTML and EML files, which the tests build for themselves."""

import json
import random
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents, read_keys
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model import limits
from spacy_wrapup.model.records import Document
from spacy_wrapup.running.extractor import Unreadable
from spacy_wrapup.running.sources import read_sources

FERRY = (
    "The harbour board met in the spring and agreed that the old ferry would be sold to the "
    "highest bidder before the end of the year, whatever the state of her engines might be."
)
BRIDGE = (
    "A new bridge will carry the road across the river by next summer, and the tolls that it "
    "earns are to pay for the upkeep of both of the lighthouses on the northern shore."
)


def read(path, **options) -> Document:
    [document] = read_documents(path, **options)
    return document


def drawn(path: Path, *pages, **settings) -> Path:
    """A page is a list of strings, each with its place from the top left corner."""
    canvas = Canvas(str(path), **settings)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        for x, y, words in page:
            canvas.drawString(x, 842 - y, words)
        canvas.showPage()
    canvas.save()
    return path


def lines(text, x=72, y=100, width=450):
    wrapped = simpleSplit(text, "Helvetica", 10, width) if isinstance(text, str) else text
    return [(x, y + 12 * n, line) for n, line in enumerate(wrapped)]


def typeset(path: Path, story, columns=1, height=700) -> Path:
    def furnish(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, 800, "Minutes of the Harbour Board")
        canvas.drawCentredString(300, 30, f"Minute book 7, sheet {document.page}")

    frames = [Frame(60 + n * 490 / columns, 60, 490 / columns - 10, height) for n in range(columns)]
    template = PageTemplate(frames=frames, onPage=furnish)
    BaseDocTemplate(str(path), pageTemplates=[template]).build(story)
    return path


def scan(path: Path, *texts: str) -> Path:
    canvas = Canvas(str(path))
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
    for text in texts:
        canvas.showPage()
        canvas.drawString(72, 700, text)
    canvas.save()
    return path


def word_file(path: Path, *markup: str) -> Path:
    document = docx.Document()
    for element in parse_xml(f"<w:body {nsdecls('w')}>{''.join(markup)}</w:body>"):
        document.element.body.append(element)
    document.save(path)
    return path


def run(words: str) -> str:
    return f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'


def mail(path: Path, body="The ferry is sold.", **settings) -> Path:
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Brandt <zoe@example.org>", "Fähre"
    message["Date"] = "Tue, 05 Mar 2024 23:30:00 -0800"
    message.set_content(body, **settings)
    path.write_bytes(message.as_bytes())
    return path


def page(tmp_path: Path, markup: str, encoding="utf-8") -> str:
    (tmp_path / "page.html").write_bytes(markup.encode(encoding))
    return read(tmp_path / "page.html").text


@pytest.mark.parametrize("seed", range(24))
def test_paragraphs_come_back_whole_from_any_layout(tmp_path, seed):
    chance = random.Random(seed)
    words = [*FERRY.lower().replace(".", "").split(), "Ada Okoro", "Norvik Marine"]
    paragraphs = [
        f"Item {n} is that {' '.join(chance.choices(words, k=chance.randint(20, 90)))} at last."
        for n in range(14)
    ]
    style = ParagraphStyle(
        "any",
        fontName=chance.choice(["Helvetica", "Times-Roman", "Courier"]),
        leading=chance.choice([12, 14, 20]),
        alignment=chance.choice([0, 4]),
        spaceAfter=8,
    )
    story = [Paragraph(text, style) for text in paragraphs]
    found = read(typeset(tmp_path / "a.pdf", story, 1 + seed % 2, height=220)).text.split("\n\n")
    furniture = ["Minutes of the Harbour Board", "Minute book 7, sheet 1"]
    assert [text for text in found if text not in furniture] == paragraphs
    assert [text for text in found if text in furniture] == furniture


@pytest.mark.parametrize("order", [list, reversed, lambda all: sorted(all, key=lambda s: s[1])])
def test_columns_are_read_from_the_left_however_they_were_drawn(tmp_path, order):
    title = "Report of the harbour board to the members of the town council"
    strings = [(150, 60, title), *lines(FERRY, width=210), *lines(BRIDGE, x=310, width=210)]
    text = read(drawn(tmp_path / "a.pdf", order(strings))).text
    assert text == f"{title}\n\n{FERRY}\n\n{BRIDGE}"


def test_a_name_and_a_word_run_on_across_pages(tmp_path):
    start = (
        "The board met in the spring and agreed to sell the old ferry and her moorings to Norvik"
    )
    middle = (
        "Marine, which is to take her away before the winter and to pay the whole of the insur-"
    )
    pages = [
        [(300, 800, f"- {n} -"), (72, 40, "Harbour Board"), (72, 100, line)]
        for n, line in enumerate([start, middle, "ance."], 1)
    ]
    document = read(drawn(tmp_path / "a.pdf", *pages))
    assert document.text == f"Harbour Board\n\n{start} {middle[:-1]}ance."
    assert [document.text[n : n + 5] for n in document.pages] == ["Harbo", "Marin", "ance."]


def test_a_footnote_and_a_lone_header_cut_no_sentence(tmp_path):
    *first, last = simpleSplit(FERRY, "Helvetica", 10, 300)
    one = [*lines(first, y=700), (72, 790, "1 She was built in Oslo.")]
    text = read(
        drawn(tmp_path / "a.pdf", one, [(72, 40, "Letter to Ms Okoro"), (72, 99, last)])
    ).text
    assert set(text.split("\n\n")) == {FERRY, "1 She was built in Oslo.", "Letter to Ms Okoro"}


@pytest.mark.parametrize(
    ("head", "tail", "whole"),
    [
        ("mainte-", "nance", "maintenance"),
        ("Smith-", "Okoro", "Smith-Okoro"),
        ("Nor-", "vik", "Norvik"),
        ("30-", "day", "30-day"),
        ("co-", "owner", "co-owner"),
        ("third-", "party", "third-party"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_is_the_word_s(tmp_path, head, tail, whole):
    start, end = "Each party and each co-owner of the ferry has agreed to the", "terms of sale."
    path = drawn(tmp_path / "a.pdf", lines([f"{start} {head}", f"{tail} {end}"]))
    assert read(path).text == f"{start} {whole} {end}"


def test_an_address_and_a_form_keep_their_lines(tmp_path):
    written = ["Ada Okoro", "Norvik Marine Services Limited", "Bergen", "Vessel: Tern", "Tons: 40"]
    assert read(drawn(tmp_path / "a.pdf", lines(written))).text == "\n".join(written)


def test_an_email_address_and_a_last_answer_are_no_wrapped_line_or_page_number(tmp_path):
    strings = [*lines(["Ada Okoro", "ada@example.org", "Boats owned:"]), (72, 144, "1")]
    text = read(drawn(tmp_path / "a.pdf", strings)).text
    assert text == "Ada Okoro\nada@example.org\nBoats owned:\n\n1"


def test_a_table_keeps_its_rows(tmp_path):
    rows = [["Buyer", "Vessel", "Price"], ["Ada Okoro", "Tern", "$900"], ["Li Wei", "Auk", "$70"]]
    by_column = [s for n in range(3) for s in lines([row[n] for row in rows], x=72 + 150 * n)]
    assert read(drawn(tmp_path / "a.pdf", by_column)).text == "\n".join(map("\t".join, rows))
    rows[1][0] = "Norvik Marine Services Of Bergen"
    cells = [[Paragraph(cell) for cell in row] for row in rows]
    text = read(typeset(tmp_path / "b.pdf", [Table(cells, colWidths=90)])).text
    assert "\n".join(map("\t".join, rows)) in text


def test_like_pages_lose_no_value(tmp_path):
    pages = [lines([f"Invoice {4410 + n}", "Vessel: Tern", f"Due: {n + 7}0"]) for n in range(3)]
    text = read(drawn(tmp_path / "a.pdf", *pages)).text
    assert all(words in text for page in pages for _, _, words in page)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read_and_a_stamp_cuts_no_sentence(tmp_path, angle):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.translate(300, 400)
    canvas.rotate(angle)
    canvas.setFont("Helvetica", 10)
    for x, y, words in lines(FERRY, x=-100, y=0, width=250):
        canvas.drawString(x, -y, words)
    canvas.rotate(45)
    canvas.drawString(-20, -20, "DRAFT")
    canvas.save()
    assert read(tmp_path / "a.pdf").text == f"{FERRY}\n\nDRAFT"


def test_what_was_typed_into_a_pdf_form_is_read(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(72, 700, "Vessel:")
    canvas.acroForm.textfield("Tern", x=200, y=695, height=18)
    canvas.save()
    assert read(tmp_path / "a.pdf").text == "Vessel:\tTern"


def test_scanned_pages_among_others_are_named(tmp_path):
    with pytest.warns(UserWarning, match="pictures, and were not read: '?1.*OCR"):
        document = read(scan(tmp_path / "a.pdf", "The ferry is sold."))
    assert (document.text, document.pages) == ("The ferry is sold.", (0, 0))


def test_a_word_document_is_read_with_its_changes_accepted(tmp_path):
    gone = "<w:del><w:r><w:delText>June</w:delText></w:r></w:del>"
    path = word_file(
        tmp_path / "a.docx",
        f"<w:p>{run('Due in ')}{gone}<w:ins>{run('Ju')}</w:ins>{run('ly.')}</w:p>",
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:moveFrom>{run('Tern')}</w:moveFrom>",
        f"{run('She is the ')}</w:p><w:p><w:moveTo>{run('Tern')}</w:moveTo>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
        "<w:r><w:instrText>INCLUDETEXT other.txt</w:instrText></w:r></w:p>",
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Auk')}</w:p></w:tc></w:tr></w:tbl>",
    )
    assert read(path).text == "Due in July.\n\nShe is the Tern"


def test_a_word_document_keeps_its_tables_lists_and_letterhead(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour Board"
    table = document.add_table(2, 3)
    for cell, words in zip(
        table._cells, ["Buyer", "Note", "Price", "Ada\nOkoro", "", "$9"], strict=True
    ):
        cell.text = words
    document.add_paragraph("Sold with:")
    for item in ("oars", "sails"):
        document.add_paragraph(item, style="List Bullet")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx").text == (
        "Harbour Board\n\nBuyer\tNote\tPrice\nAda Okoro\t\t$9\n\nSold with:\n• oars\n• sails"
    )


def test_a_web_page_loses_its_scripts_and_navigation_and_keeps_its_facts(tmp_path):
    text = page(
        tmp_path,
        """<html><head><style>p {}</style><script>alert("x")</script></head><body>
        <nav><a href="/">Home</a></nav><div class="top-menu"><a>News</a> | <a>About</a></div>
        <main><h1>Ferry sold</h1><p>Nor<b>vik</b>&nbsp;Marine <!-- no -->paid
          &pound;900.<br>Cash.<p hidden>Old price<p>Berth: <input value="7">
        <table><tr><th>Vessel<td><p>Tern<tr><th>Buyer<td><a>Ada</a> <a>Okoro</a></table>
        <ul><li><a>Oars</a><li><a>Sails</a></ul></main><footer>All rights reserved</footer>
        </body></html><pre>Added
later</pre>""",
    )
    assert text == (
        "Ferry sold\n\nNorvik Marine paid £900.\nCash.\n\nBerth: 7\n\n"
        "Vessel\tTern\nBuyer\tAda Okoro\n\n• Oars\n• Sails\n\nAdded\nlater"
    )


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-16"),
        ("<meta charset=iso-8859-1>", "cp1252"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=macintosh">', "mac-roman"),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252"),
    ],
)
def test_a_web_page_is_read_in_the_encoding_that_it_declares(tmp_path, head, encoding):
    assert page(tmp_path, f"{head}<p>Zoë’s ferry</p>", encoding) == "Zoë’s ferry"


def test_tags_that_are_never_closed_lose_no_text(tmp_path):
    assert page(tmp_path, "<font>a " * 1500 + "end").endswith("a a end")
    with pytest.raises(WrapupError, match="nested too deeply"):
        page(tmp_path, "<div>a " * 5000)


def test_no_file_that_a_document_refers_to_is_read(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    address = (tmp_path / "secret").as_uri()
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{address}">]>'
    assert "swordfish" not in page(tmp_path, f'{entity}<p>a &e;</p><iframe src="{address}">')
    plain = zipfile.ZipFile(word_file(tmp_path / "a.docx", f"<w:p>{run('a HERE')}</w:p>"))
    with zipfile.ZipFile(tmp_path / "b.docx", "w") as changed:
        for name in plain.namelist():
            data = plain.read(name).replace(b"<w:document", entity.encode() + b"<w:document")
            changed.writestr(name, data.replace(b"HERE", b"&e;"))
    with pytest.raises(WrapupError, match="not a whole DOCX"):
        read(tmp_path / "b.docx")


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        ("Zoë sold the ferry.", {"charset": "cp1252", "cte": "base64"}),
        ("<p>Zoë sold\nthe ferry.<script>x</script>", {"subtype": "html"}),
        ("Zoë sold \nthe ferry.", {"params": {"format": "flowed"}}),
    ],
)
def test_an_email_gives_its_date_headers_and_body(tmp_path, body, settings):
    document = read(mail(tmp_path / "a.eml", body, **settings))
    assert document.date == "2024-03-05"
    assert document.text == (
        "From: Zoë Brandt <zoe@example.org>\nDate: Tue, 05 Mar 2024 23:30:00 -0800\n"
        "Subject: Fähre\n\nZoë sold the ferry."
    )


def test_an_email_gives_one_alternative_and_only_the_names_of_attachments(tmp_path):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Sale", "some day"
    message.set_content("Sold.")
    message.add_alternative("<p>Sold.</p>", subtype="html")
    message.add_attachment("Other words", filename="notes.txt")
    (tmp_path / "a.eml").write_bytes(message.as_bytes())
    document = read(tmp_path / "a.eml")
    assert document.text.endswith("Subject: Sale\nAttachments: notes.txt\n\nSold.")
    assert document.date is None


def bomb(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", bytes(limits.MARKUP_BYTES + 1))


def oversized(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


FAULTS = {
    "scan.pdf": (scan, "no text.*OCR"),
    "locked.pdf": (lambda path: drawn(path, lines(FERRY), encrypt="pass"), "needs a password"),
    "cut.pdf": (lambda path: path.write_bytes(drawn(path, []).read_bytes()[:200]), "damaged"),
    "long.pdf": (lambda path: drawn(path, *[[]] * (limits.PDF_PAGES + 1)), "limit of 2,000"),
    "large.pdf": (oversized, "limit of 200,000,000 bytes"),
    "empty.pdf": (Path.touch, "empty"),
    "word.pdf": (word_file, r"call it \.docx"),
    "pdf.docx": (lambda path: drawn(path, lines(FERRY)), r"is a PDF.*\.pdf"),
    "pdf.txt": (lambda path: drawn(path, lines(FERRY)), r"is a PDF.*\.pdf"),
    "old.docx": (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99)), "password"),
    "cut.docx": (lambda path: path.write_bytes(word_file(path).read_bytes()[:999]), "not a whole"),
    "blank.docx": (word_file, "no text"),
    "bomb.docx": (bomb, "unpacks to more than"),
    "app.html": (lambda path: path.write_text("<script>write()</script>"), "no text"),
    "long.html": (lambda path: path.write_text("<p>" + "word " * 300_000), "limit of 1,000,000"),
    "note.eml": (lambda path: path.write_text("Only a note."), "no e-mail"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_file_that_gives_no_text_is_named_with_the_cause_and_a_run_goes_on(tmp_path, name):
    make, cause = FAULTS[name]
    make(tmp_path / name)
    good = mail(tmp_path / "zz.eml")
    with pytest.raises(WrapupError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)
    for sources in ([tmp_path], [tmp_path / name, good]):
        fault, document = read_sources(list(map(str, sources)), notify=print)
        assert isinstance(fault, Unreadable) and document.id == "zz"


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.eml"])
def test_damage_anywhere_gives_a_text_or_a_message(tmp_path, name):
    makers = {".pdf": lambda p: drawn(p, lines(FERRY), pageCompression=0), ".eml": mail}
    path, chance = tmp_path / name, random.Random(0)
    whole = makers.get(path.suffix, lambda p: word_file(p, run(FERRY)))(path).read_bytes()
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        [result] = read_sources([str(path)], notify=print)
        assert isinstance(result, Unreadable) or result.text.encode()


@pytest.fixture
def coded(tmp_path):
    """Reads the keys of a table with these ids over a folder of mixed documents."""
    folder = tmp_path / "files"
    folder.mkdir()
    drawn(folder / "1.PDF", lines("First page."), lines("Second page."))
    drawn(folder / "sale.pdf", lines("Signed."))
    word_file(folder / "sale.docx", f"<w:p>{run('Unsigned.')}</w:p>")
    (folder / "~$sale.docx").write_bytes(b"\x05Ada")
    (folder / "index.csv").write_text("id\n1\n")
    mail(folder / "v1.2.eml")
    scan(folder / "scan.pdf")
    (tmp_path / "schema.yml").write_text("records: {sale: {slots: {vessel: text}}}")

    def keys(*ids, notify=lambda notice: None):
        (tmp_path / "keys.csv").write_text("id,vessel\n" + "".join(f"{id},Tern\n" for id in ids))
        schema = read_schema(tmp_path / "schema.yml")
        return read_keys([tmp_path / "keys.csv"], schema, texts=folder, notify=notify)[0]

    return keys


@pytest.mark.parametrize("ids", [("1", "v1.2"), ("1.pdf", "v1.2.eml"), ("files/1.PDF", "V1.2.EML")])
def test_a_key_names_a_document_with_or_without_its_suffix(coded, ids):
    pdf, email = coded(*ids)
    assert (pdf.id, pdf.pages, email.id, email.date) == ("1", (0, 13), "v1.2", "2024-03-05")


def test_files_that_differ_only_by_suffix_stay_apart(coded):
    assert [d.text for d in coded("sale.docx", "Sale.PDF")] == ["Unsigned.", "Signed."]
    with pytest.raises(WrapupError, match=r"could mean any of .*sale\.docx.*sale\.pdf"):
        coded("sale")


def test_a_scan_among_the_training_documents_is_named_and_left_out(coded):
    notices = []
    assert [d.id for d in coded("1", "scan.pdf", notify=notices.append)] == ["1"]
    assert any("OCR" in notice for notice in notices)
    assert any("skipped the keys" in notice for notice in notices)


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy"])
def test_pages_and_long_rules_survive_a_file(tmp_path, suffix):
    document = Document("a", "One.\n\n" + "=" * 20_000 + "\n\nTwo.", pages=(0, 6))
    write_documents(tmp_path / f"a{suffix}", [document])
    assert json.dumps(read(tmp_path / f"a{suffix}").to_dict()) == json.dumps(document.to_dict())
