"""What the components that read a parse share."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc

from spacy_wrapup.text.tokens import Tokens


class Annotator:
    """Stores its findings on the Doc. Neighbours in a pipeline are handed the same `Tokens`."""

    # Tells `acceleration.backend.Conductor` to pass `tokens_of`.
    reads_tokens = True

    def __call__(
        self, doc: Doc, *, tokens_of: Callable[[Doc], Tokens] = Tokens, **settings: Any
    ) -> Doc:
        self.annotate(doc, tokens_of(doc), **settings)
        return doc

    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        raise NotImplementedError
