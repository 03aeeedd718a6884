"""From an annotated Doc to its output line."""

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
    )
    if stored.RECORDS in data:
        document.records = [Record.from_dict(record) for record in data[stored.RECORDS]]
    if stored.RELEVANCE in data:
        document.extra = {
            "relevant": data[stored.RELEVANCE]["relevant"],
            "relevance": data[stored.RELEVANCE]["relevance"],
            "matches": [
                {name: match[name] for name in ("pattern", "start", "end", "negated")}
                for match in data[stored.MATCHES]
            ],
        }
    return document
