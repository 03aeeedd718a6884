"""Running the parts of a pipeline that is being trained, with their work cached."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import cpu_count
from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.concepts import ConceptFinder
from spacy_wrapup.components.discourse import records
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model import stored
from spacy_wrapup.model.records import Document, Place
from spacy_wrapup.progress import track
from spacy_wrapup.text.cleaning import clean
from spacy_wrapup.training.parse_cache import open_cache
from spacy_wrapup.training.parsing import parse

# Below this many characters, starting more processes costs more than it saves.
_WORTH_PROCESSES = 500_000
# Each holds a copy of the pipeline.
_MOST_PROCESSES = 4


def component(nlp: Language, kind: type) -> Any:
    found = [component for _, component in nlp.components if isinstance(component, kind)]
    if len(found) != 1:
        raise WrapupError(
            "A pipeline to train needs one each of wrapup_svo, wrapup_concepts, wrapup_coref and "
            "wrapup_discourse, in that order."
        )
    return found[0]


def parsed(
    nlp: Language, texts: list[str], passages: dict[str, list[Place]], cache: Path | None
) -> list[Doc]:
    """The texts after all that comes before `wrapup_concepts`."""
    # `spacy train` hands over the pipeline with its frozen components disabled.
    before = nlp.component_names[: nlp.component_names.index(component(nlp, ConceptFinder).name)]
    frozen = nlp.config["training"]["frozen_components"]
    wanted = [name for name in before if name in frozen or name not in nlp.disabled]
    paused = [name for name in wanted if name in nlp.disabled]
    for name in paused:
        nlp.enable_pipe(name)
    try:
        with nlp.select_pipes(disable=[name for name in nlp.pipe_names if name not in wanted]):
            chosen = sum(end - start for own in passages.values() for start, end in own)
            many = (chosen or sum(map(len, texts))) > _WORTH_PROCESSES
            processes = min(cpu_count(), _MOST_PROCESSES) if many else 1
            return parse(nlp, texts, cache=cache, passages=passages, n_process=processes)
    finally:
        for name in paused:
            nlp.disable_pipe(name)


def drafted(nlp: Language, documents: Sequence[Document], cache: Path | None) -> list[Document]:
    """With the records that the fitted pipeline finds in them."""
    finder, texts = component(nlp, ConceptFinder), [own.text for own in documents]
    readables = (clean(text, nlp.lang or "en") for text in texts)
    chosen = map(finder.choose_passages, readables) if finder.chooses_passages else ()
    passages = {text: own for text, own in zip(texts, chosen, strict=False) if own}
    docs, drafts = parsed(nlp, texts, passages, cache), []
    with open_cache(cache) as kept:
        for document, doc in zip(documents, track(docs, "Drafting records"), strict=True):
            doc.user_data[stored.DOCUMENT] = {"date": document.date}
            finder(doc, cache=kept)
            for _, step in nlp.components[nlp.component_names.index(finder.name) + 1 :]:
                doc = step(doc)
            drafts.append(replace(document, records=records(doc), reviewed=False))
    return drafts
