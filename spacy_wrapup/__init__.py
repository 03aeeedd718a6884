"""Turn documents into linked records with spaCy."""

from typing import TYPE_CHECKING, Any

from spacy_wrapup.errors import WrapupError

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = ["WrapupError", "to_line"]


def to_line(doc: "Doc", *, id: str | None = None) -> dict[str, Any]:
    """The Doc's line of JSON Lines output, as a dict."""
    from spacy_wrapup.components.line import to_document

    line = to_document(doc).to_dict()
    return line if id is None else {**line, "id": id}
