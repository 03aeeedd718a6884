"""Web pages, with lxml: what a reader sees, less the site's navigation. Nothing is fetched."""

import re
from pathlib import Path

import webencodings
from lxml import etree

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.markup import LINE, Role, text_of
from spacy_wrapup.formats.documents.texts import check_is_text, decode
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model.records import Document

_TAGS = {
    Role.HIDDEN: "script style noscript template nav iframe object svg canvas button datalist rt",
    Role.PARAGRAPH: "p div h1 h2 h3 h4 h5 h6 title table caption ul ol dl dt dd pre blockquote hr "
    "main article section aside header footer address figure figcaption form fieldset legend "
    "details summary center textarea",
    Role.ITEM: "li",
    Role.ROW: "tr",
    Role.CELL: "td th",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_CHARSET = re.compile(
    rb"(?i)<(?:meta|\?xml)\b[^<>]{0,200}?(?:charset|encoding)\s*=[\s\"']*([\w:-]+)"
)
# Browsers show what follows these, and lxml would drop it.
_ENDS = re.compile(r"(?i)</(?:body|html)\s*>|[\x00-\x08]")
_UNSHOWN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_SITE_PART = re.compile(r"(?i)nav|menu|breadcrumb|sidebar|header|footer|aside")
_IN_STORY = etree.XPath("boolean(ancestor::main | ancestor::article | ancestor::*[@role='main'])")
_UNTYPED = ("hidden", "password", "submit", "reset", "button", "image", "search")


def read(data: bytes, path: Path, options: Options) -> Document:
    declared = _CHARSET.search(data)
    known = declared and webencodings.lookup(declared[1].decode())
    # A page that could be searched as ASCII is not in UTF-16, whatever it says.
    encoding = known.codec_info.name if known and "utf-16" not in known.name else options.encoding
    markup = decode(data, path, encoding)
    check_is_text(markup, path)
    if not (text := page_text(markup, path)):
        raise WrapupError(
            f"{path}: this page has no text. If a script writes it, open the page in a browser "
            "and save it from there."
        )
    return Document("", text)


def page_text(markup: str, path: Path) -> str:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(_ENDS.sub("", markup).encode(errors="replace"), parser)
    if root is None:
        return ""
    if parser.error_log.filter_from_fatals():
        raise WrapupError(
            f"{path}: its elements are nested too deeply to be read. Open it in a browser, and "
            "save it as a PDF."
        )
    preformatted = {element for pre in root.iter("pre") for element in pre.iter()}

    def words(text: str | None, parent: etree._Element | None) -> str:
        return re.sub(
            r"\s+", " ", (text or "").replace("\n", LINE if parent in preformatted else " ")
        )

    def describe(element: etree._Element) -> tuple[Role, str]:
        if _is_unshown(element) or _is_navigation(element):
            return Role.HIDDEN, ""
        own = LINE if element.tag == "br" else _entry(element) + words(element.text, element)
        return _ROLES.get(element.tag, Role.INLINE), own

    return text_of(root, path, describe, lambda element: words(element.tail, element.getparent()))


def _is_unshown(element: etree._Element) -> bool:
    if element.tag == "option":
        return element.get("selected") is None
    # A script often shows a hidden page once it has loaded.
    is_hidden = element.get("hidden") is not None or _UNSHOWN.search(element.get("style", ""))
    return bool(is_hidden) and element.tag not in ("html", "body")


def _is_navigation(element: etree._Element) -> bool:
    """Whether it says that it is, or is named like a part of the site and is mostly links."""
    if element.get("role") in ("navigation", "menubar", "search"):
        return True
    names = f"{element.tag} {element.get('class', '')} {element.get('id', '')}"
    if element.tag in ("html", "body") or not _SITE_PART.search(names) or _IN_STORY(element):
        return False
    if element.xpath("boolean(.//main | .//article | .//h1[not(.//a)])"):
        return False
    if element.tag == "footer" and element.xpath("boolean(../main | ../article)"):
        return True
    linked = sum(map(_letters, element.iter("a")))
    return 2 * linked > _letters(element) and len(element.findall(".//a")) > 1


def _letters(element: etree._Element) -> int:
    return len("".join(element.xpath("string()").split()))


def _entry(element: etree._Element) -> str:
    """What was typed or ticked in a form's field."""
    if element.tag != "input" or (kind := element.get("type", "").lower()) in _UNTYPED:
        return ""
    if kind in ("checkbox", "radio"):
        return " ☐ " if element.get("checked") is None else " ☒ "
    return f" {element.get('value', '')} "
