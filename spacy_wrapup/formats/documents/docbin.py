"""spaCy's Doc and DocBin, with a document's records and other fields in `user_data`."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.validation import RawDocument, parse_document
from spacy_wrapup.model import stored
from spacy_wrapup.model.records import Document

# spaCy's tokenizer takes quadratic time between two spaces, so a run this long stays one token.
_UNSPLIT = re.compile(r"\S{200}")


def to_doc(nlp: Language, document: Document) -> Doc:
    """The document as a Doc that is only tokenised."""
    return with_fields(nlp.make_doc(document.text), document)


def with_fields(doc: Doc, document: Document) -> Doc:
    about = document.to_dict()
    del about["text"]
    if "records" in about:
        doc.user_data[stored.RECORDS] = about.pop("records")
    doc.user_data[stored.DOCUMENT] = about
    return doc


def from_doc(doc: Doc) -> Document:
    """The inverse of `to_doc`."""
    return parse_document(RawDocument(_fields(doc), "Doc"), None)


def _fields(doc: Doc) -> dict[str, Any]:
    data = {**doc.user_data.get(stored.DOCUMENT, {}), "records": doc.user_data.get(stored.RECORDS)}
    # A DocBin hands lists back as tuples.
    return {**json.loads(json.dumps(data)), "text": doc.text}


def read_docbin(path: Path) -> Iterator[RawDocument]:
    """A Doc with no id gets its number."""
    try:
        docs = DocBin(store_user_data=True).from_bytes(path.read_bytes()).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            data = _fields(doc)
            yield RawDocument(
                {**data, "id": data.get("id") or str(number)}, f"{path}, Doc {number}"
            )
    except (ValueError, KeyError, TypeError, IndexError, zlib.error):
        raise WrapupError(f"{path}: this is not a whole DocBin. Write it again.") from None


def write_docbin(path: Path, documents: Iterable[Document]) -> None:
    nlp = spacy.blank("en")
    nlp.tokenizer.token_match = _UNSPLIT.match  # type: ignore[union-attr]
    docs = DocBin(attrs=["ORTH"], store_user_data=True)
    for document in documents:
        try:
            docs.add(to_doc(nlp, document))
        except OverflowError:
            raise WrapupError(
                f"Document {document.id!r} has a number too large for a DocBin. Put it in quotes."
            ) from None
    docs.to_disk(path)
