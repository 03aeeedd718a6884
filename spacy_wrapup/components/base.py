"""What the components that read a parse share."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.stored import EXCERPTS, PASSAGES
from spacy_wrapup.text.tokens import Tokens


class Annotator:
    """Stores its findings on the Doc. Neighbours in a pipeline are handed the same `Tokens`."""

    name: str
    # Tells `acceleration.backend.Conductor` to pass `tokens_of`.
    reads_tokens = True
    # Whether it keeps to the passages that the first pass chose, if there are such.
    reads_passages = False

    def __call__(
        self, doc: Doc, *, tokens_of: Callable[..., Tokens] = Tokens, **settings: Any
    ) -> Doc:
        chosen = (PASSAGES if self.reads_passages else EXCERPTS) in doc.user_data
        self.annotate(doc, tokens_of(doc, chosen), **settings)
        return doc

    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        raise NotImplementedError

    def require(self, doc: Doc, key: str, findings: str, component: str) -> Any:
        """What an earlier component stored."""
        if key not in doc.user_data:
            raise WrapupError(
                f"{self.name} needs {findings}. Add {component} to the pipeline before it."
            )
        return doc.user_data[key]
