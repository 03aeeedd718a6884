"""`wrapup_clean`: hands the parser a cleaned shadow of the Doc."""

from collections.abc import Container

from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.svo import ClauseFinder
from spacy_wrapup.text.shadow import carry_over, is_shadow, make_shadow


class Cleaner:
    """Goes first in the pipeline. `wrapup_svo` turns the shadow back into the user's text."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp = nlp
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        if is_shadow(doc) or not self.is_undone():
            return doc
        shadow = make_shadow(doc.text, self.nlp.make_doc)
        if shadow is None:
            return doc
        carry_over(doc, shadow)
        return shadow

    def is_undone(self, disabled: Container[str] = ()) -> bool:
        """Whether a later component will restore the user's text."""
        for name, component in reversed(self.nlp.pipeline):
            if component is self or (isinstance(component, ClauseFinder) and name not in disabled):
                return component is not self
        return False
