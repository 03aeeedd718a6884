"""E-mails, with the standard library: the headers that a reader sees, and then the body."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

import webencodings

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.html import page_text
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.options import Options
from spacy_wrapup.model.records import Document

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
# In RFC 3676, a space at the end of a line says that the line was wrapped.
_FLOWED = re.compile(r"(?<!^--) \n(?:>+ ?| )?(?=.)", re.MULTILINE)


def read(data: bytes, path: Path, options: Options) -> Document:
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        lines = [f"{name}: {_shown(h)}" for name in _HEADERS for h in message.get_all(name, ())]
        sent = getattr(message["Date"], "datetime", None)
        parts = list(_parts(message))
        names = [part.get_filename() or part.get_content_type() for part in parts if _is_file(part)]
        texts = [_text(part, path, options) for part in parts if not _is_file(part)]
    except WrapupError:
        raise
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        lines = []
    if not lines:
        raise WrapupError(
            f"{path}: this is no e-mail, or its headers are damaged. Save it again from the mail "
            "program as EML, or give it its true suffix."
        )
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise WrapupError(f"{path}: this e-mail is encrypted. Save a decrypted copy.")
    if names:
        lines.append(f"Attachments: {_shown(', '.join(names))}")
    text = "\n\n".join(filter(None, ["\n".join(lines), *texts]))
    return Document("", text, date=sent.date().isoformat() if sent else None)


def _shown(header: object) -> str:
    """The parser leaves bytes that are not ASCII as halves of characters."""
    return " ".join(str(header).encode(errors="surrogateescape").decode(errors="replace").split())


def _parts(part: Any) -> Iterator[EmailMessage]:
    """The parts in order, and of alternatives only one."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
    elif part.get_content_subtype() == "alternative":
        # The last is the fullest: a plain one may only say that the message is in HTML.
        choices = [list(_parts(choice)) for choice in part.iter_parts()]
        yield from next((c for c in choices[::-1] if not all(map(_is_file, c))), ())
    else:
        for inner in part.iter_parts():
            yield from _parts(inner)


def _is_file(part: EmailMessage) -> bool:
    is_cut_short = part.get_content_maintype() == "multipart"
    is_text = part.get_content_type() in ("text/plain", "text/html") or is_cut_short
    return part.is_attachment() or not is_text


def _text(part: Any, path: Path, options: Options) -> str:
    charset = part.get_content_charset("us-ascii")
    known = charset != "us-ascii" and webencodings.lookup(charset)
    encoding = known.codec_info.name if known else options.encoding
    text = decode(part.get_payload(decode=True), path, encoding).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return page_text(text, path)
    if str(part.get_param("format")).lower() == "flowed":
        text = _FLOWED.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return text.strip()
