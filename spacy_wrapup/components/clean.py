"""`wrapup_clean`: the place from which a pipeline's components read cleaned text."""

from spacy.tokens import Doc

from spacy_wrapup.acceleration.backend import NeedsCleaning


class Cleaner(NeedsCleaning):
    """It only marks the place: a component cannot hand the next one a copy and get it back."""

    def __call__(self, doc: Doc) -> Doc:
        return doc
