"""Quicker ways to run the components of a base pipeline, with the same results."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.language import Language
from spacy.pipeline import AttributeRuler, DependencyParser, EntityRecognizer, Tok2Vec
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from spacy_wrapup.acceleration import encoding, entities, rules, transitions

# Few enough documents for a layer's arrays to stay in the processor's cache.
_BATCH_SIZE = 32
# By exact class, as a subclass may do anything.
_SHORTCUTS: dict[type, Callable[[Any, list[Doc]], bool]] = {
    Tok2Vec: encoding.set_tensors,
    DependencyParser: transitions.set_parses,
    EntityRecognizer: entities.set_entities,
    AttributeRuler: rules.set_attributes,
}


def run_shortcut(component: object, docs: Sequence[Doc]) -> bool:
    """Annotate `docs` in place. False, with nothing changed, if spaCy must run the component."""
    shortcut = _SHORTCUTS.get(type(component))
    with_words = [doc for doc in docs if len(doc)]
    return bool(shortcut and with_words and shortcut(component, with_words))


def prepare(nlp: Language) -> Language:
    """Let the components that spaCy runs use NumPy's BLAS, small batches and sets of words."""
    nlp.batch_size = nlp.config["nlp"]["batch_size"] = _BATCH_SIZE
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.components:
        if type(component) is EnglishLemmatizer and not hasattr(component.lemmatize, "func"):
            rules.prepare_lemmatizer(component)
        model = getattr(component, "model", None)
        if isinstance(model, Model):
            for node in model.walk():
                # A GPU's or Apple's own back end is already quicker.
                if type(node.ops) is NumpyOps:
                    node.ops = ops
    return nlp
