"""Quicker ways to run one pipeline, leaving the rest of the process as it is."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.language import Language
from spacy.pipeline import AttributeRuler, EntityRecognizer, Tok2Vec
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from spacy_wrapup.components import batch_networks, batch_rules

Item = TypeVar("Item")

# For `nlp.pipe`: few enough documents for a layer's arrays to stay in the processor's cache.
BATCH_SIZE = 8
# For `annotate`: the parser steps through many documents at little more cost than through one.
_MOST_DOCUMENTS = 128
_MOST_CHARACTERS = 60_000
# By exact class, as a subclass may do anything.
_SHORTCUTS: dict[type, Callable[[Any, list[Doc]], bool]] = {
    Tok2Vec: batch_networks.set_tensors,
    EntityRecognizer: batch_networks.set_entities,
    AttributeRuler: batch_rules.set_attributes,
    EnglishLemmatizer: batch_rules.set_lemmas,
}


def use_fast_backend(nlp: Language) -> Language:
    """Multiply matrices with NumPy's BLAS, not BLIS, in small batches; index the lemmas."""
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.components:
        if type(component) is EnglishLemmatizer:
            batch_rules.index_known_words(component)
        model = getattr(component, "model", None)
        if isinstance(model, Model):
            for node in model.walk():
                # A GPU's or Apple's own back end is already quicker.
                if type(node.ops) is NumpyOps:
                    node.ops = ops
    nlp.batch_size = nlp.config["nlp"]["batch_size"] = BATCH_SIZE
    return nlp


def in_batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Batches for `annotate`, of about the same number of characters."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if len(batch) == _MOST_DOCUMENTS or characters >= _MOST_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def annotate(
    nlp: Language,
    docs: Sequence[Doc],
    *,
    disable: Container[str] = (),
    component_cfg: dict[str, dict[str, Any]] | None = None,
) -> list[Doc]:
    """What `nlp.pipe` gives for one batch, with each component run in its quickest way."""
    batch = list(docs)
    for name, component in nlp.pipeline:
        if name in disable:
            continue
        shortcut = _SHORTCUTS.get(type(component))
        with_words = [doc for doc in batch if len(doc)]
        if shortcut and with_words and shortcut(component, with_words):
            continue
        options = (component_cfg or {}).get(name, {})
        if hasattr(component, "pipe"):
            batch = list(component.pipe(batch, batch_size=max(len(batch), BATCH_SIZE), **options))
        else:
            batch = [component(doc, **options) for doc in batch]
    return batch
