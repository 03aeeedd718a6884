"""Quicker ways to run one pipeline, leaving the rest of the process as it is."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.language import Language
from spacy.pipeline import AttributeRuler, EntityRecognizer, Tok2Vec
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from spacy_wrapup.acceleration import networks as batch_networks
from spacy_wrapup.acceleration import rules as batch_rules
from spacy_wrapup.components.clean import Cleaner

Item = TypeVar("Item")

# Few enough documents for a layer's arrays to stay in the processor's cache.
BATCH_SIZE = 32
# Our commands know their input, and take more of the short ones.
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
    """Multiply matrices with BLAS, and let this pipeline's `pipe` take the shortcuts."""
    for _, component in use_blas(nlp).components:
        if type(component) is EnglishLemmatizer:
            batch_rules.index_known_words(component)
    nlp.pipe = partial(_pipe, nlp)  # type: ignore[method-assign]
    return nlp


def use_blas(nlp: Language) -> Language:
    """NumPy's BLAS in place of BLIS, in small batches."""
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


def _pipe(nlp: Language, texts: Iterable[Any], **options: Any) -> Iterator[Any]:
    """`Language.pipe`, which keeps the work of contexts and of several processes."""
    spacys = partial(type(nlp).pipe, nlp)
    if options.pop("as_tuples", False):
        yield from spacys(texts, as_tuples=True, **options)
    elif options.get("n_process", 1) != 1:
        yield from spacys(texts, **options)
    else:
        options.pop("n_process", None)
        most = options.pop("batch_size", None) or nlp.batch_size
        # Nothing may be left as the cleaned copy of the user's text.
        disabled = options["disable"] = [
            n for n in nlp.pipe_names if n in options.get("disable", ())
        ]
        disabled += [n for n, c in nlp.pipeline if type(c) is Cleaner and not c.is_undone(disabled)]
        docs = spacys(texts, disable=nlp.pipe_names)
        for batch in in_batches(docs, _characters, most):
            yield from annotate(nlp, batch, **options)


def _characters(doc: Doc) -> int:
    return doc[-1].idx if len(doc) else 0


def in_batches(
    items: Iterable[Item], length: Callable[[Item], int], most: int = _MOST_DOCUMENTS
) -> Iterator[list[Item]]:
    """Batches for `annotate`, of about the same number of characters."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if len(batch) == most or characters >= _MOST_CHARACTERS:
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
    """What spaCy's `pipe` gives for one batch, with each component run in its quickest way."""
    batch = list(docs)
    for name, component in nlp.pipeline:
        if name in disable:
            continue
        shortcut = _SHORTCUTS.get(type(component))
        with_words = [doc for doc in batch if len(doc)]
        if not (shortcut and with_words and shortcut(component, with_words)):
            alone: Iterator[Doc] = type(nlp).pipe(
                nlp,
                batch,
                batch_size=_MOST_DOCUMENTS,
                disable=[other for other in nlp.pipe_names if other != name],
                component_cfg={name: dict((component_cfg or {}).get(name, {}))},
            )
            batch = list(alone)
    return batch
