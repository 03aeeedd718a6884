"""Saving a pipeline without the words that it has met, all of which spaCy would list."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.pipeline import EditTreeLemmatizer, EntityLinker


def save_no_words(nlp: Language) -> Language:
    """spaCy's `before_to_disk` could only empty the live vocabulary, and serves only its CLI."""
    nlp.to_disk = partial(_to_disk, nlp)  # type: ignore[method-assign]
    return nlp


def _to_disk(nlp: Language, path: str | Path, exclude: Iterable[str] = ()) -> None:
    """spaCy's `to_disk`, with only the strings that nothing would add again on loading."""
    exclude = list(exclude)
    type(nlp).to_disk(nlp, path, exclude=[*exclude, "strings"])
    # An entity linker's knowledge base saves a second copy of the strings.
    copies = list(Path(path).glob("*/kb/strings.json"))
    if not {"strings", "vocab"}.intersection(exclude):
        copies.append(Path(path, "vocab", "strings.json"))
    for copy in copies:
        srsly.write_json(copy, sorted(_needed_strings(nlp)))


def _needed_strings(nlp: Language) -> set[str]:
    needed: set[str] = set()
    for _, component in nlp.components:
        labels = getattr(component, "labels", None)
        if isinstance(labels, Collection):
            # With their parts, such as a morphologizer's features.
            for label in map(str, labels):
                needed.update([label, *re.split("[|=]", label)])
        if isinstance(component, EditTreeLemmatizer):
            trees = component.label_data["trees"]
            needed.update(tree[part] for tree in trees for part in {"orig", "subst"} & tree.keys())
        if isinstance(component, EntityLinker):
            needed.update(component.kb.get_entity_strings(), component.kb.get_alias_strings())
    # Vectors are found by hash, so only other people's code may ask for their words, which are
    # the base's own. They take longer to load than all the rest of a pipeline.
    modules = (type(component).__module__ for _, component in nlp.components)
    if not all(module.startswith(("spacy.", "spacy_wrapup.")) for module in modules):
        # All or none: in a base that was saved without them, some would come from our texts.
        with suppress(KeyError):
            keys = getattr(nlp.vocab.vectors, "key2row", ())
            needed.update([nlp.vocab.strings[key] for key in keys])
    return needed
