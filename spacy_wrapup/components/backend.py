"""Quicker settings for one pipeline, leaving the rest of the process as it is."""

from spacy.language import Language
from thinc.api import Model, NumpyOps

# Few enough documents for a layer's arrays to stay in the processor's cache.
BATCH_SIZE = 8


def use_fast_backend(nlp: Language) -> Language:
    """Multiply matrices with NumPy's BLAS instead of BLIS, in small batches."""
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.components:
        model = getattr(component, "model", None)
        if isinstance(model, Model):
            for node in model.walk():
                # A GPU's or Apple's own back end is already quicker.
                if type(node.ops) is NumpyOps:
                    node.ops = ops
    nlp.batch_size = nlp.config["nlp"]["batch_size"] = BATCH_SIZE
    return nlp
