"""What the components found in a Doc, as a document of the output."""

from typing import Any

from spacy.tokens import Doc

from spacy_wrapup.model import stored
from spacy_wrapup.model.records import Document, Record


def to_document(doc: Doc) -> Document:
    data = doc.user_data
    about = data.get(stored.DOCUMENT, {})
    document = Document(
        about.get("id", ""),
        doc.text,
        date=about.get("date"),
        meta=about.get("meta"),
        reviewed=False,
        pages=tuple(about.get("pages", ())),
    )
    if stored.RECORDS in data:
        document.records = [Record.from_dict(record) for record in data[stored.RECORDS]]
    if stored.CERTAINTY in data:
        document.extra["certainty"] = data[stored.CERTAINTY]
    if stored.RELEVANCE in data:
        document.extra |= {
            "relevant": data[stored.RELEVANCE]["relevant"],
            "relevance": data[stored.RELEVANCE]["relevance"],
            "sentences": list(data[stored.RELEVANCE].get("sentences", ())),
            "matches": [
                {name: match[name] for name in ("pattern", "start", "end", "negated")}
                for match in data[stored.MATCHES]
            ],
        }
    return document


def to_line(doc: Doc, *, id: str | None = None) -> dict[str, Any]:
    """The Doc's line of JSON Lines output, as a dict."""
    line = to_document(doc).to_dict()
    return line if id is None else {**line, "id": id}
