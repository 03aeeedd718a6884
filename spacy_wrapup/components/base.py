"""What the components that read a parse share."""

from typing import Any

from spacy.tokens import Doc

from spacy_wrapup.text.tokens import Tokens


class Annotator:
    """Stores its findings on the Doc. Neighbours in a pipeline can be handed the same `Tokens`."""

    def __call__(self, doc: Doc, **settings: Any) -> Doc:
        self.annotate(doc, Tokens(doc), **settings)
        return doc

    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        raise NotImplementedError
