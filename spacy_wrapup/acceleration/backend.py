"""How a pipeline with our components runs, leaving the rest of the process as it is.

The base components read cleaned copies, which never leave `Conductor.run`. Batches, processes,
contexts and error handlers stay spaCy's work.
"""

import sys
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, partial
from typing import Any, TypeVar, cast

from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.acceleration.copies import CleanedCopy, readable_text, tokenize
from spacy_wrapup.acceleration.shortcuts import prepare, run_shortcut
from spacy_wrapup.acceleration.startup import collector_paused
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.stored import EXCERPTS, PASSAGES, RESTORED_TEXT
from spacy_wrapup.text.cleaning import clean
from spacy_wrapup.text.passages import only, with_context
from spacy_wrapup.text.readable import characters
from spacy_wrapup.text.tokens import Tokens

Item = TypeVar("Item")
Step = tuple[str, Any]
Settings = dict[str, dict[str, Any]]
# From a readable text to the passages that records are drawn from, or None for all of it.
Chooser = Callable[[str], list[Place] | None]

# Our commands know their input, and take more of the short ones.
_MOST_DOCUMENTS = 128
_MOST_CHARACTERS = 60_000
# On fewer tokens, setting a shortcut up takes longer than it saves.
_FEWEST_TOKENS = 60
# Components that do nothing but serve our records. Any other, `wrapup_patterns` too, must see all.
_SERVING_RECORDS = {
    *("tok2vec", "tagger", "parser", "senter", "sentencizer", "attribute_ruler", "lemmatizer"),
    *("ner", "entity_ruler", "wrapup_clean", "wrapup_svo", "wrapup_concepts", "wrapup_coref"),
    *("wrapup_discourse", "morphologizer", "trainable_lemmatizer"),
}


class Cleaner:
    """`wrapup_clean`: from here up to `wrapup_svo`, any pipeline's base reads cleaned copies."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        _conduct(nlp)

    def __call__(self, doc: Doc) -> Doc:
        """It only marks the place: a component cannot hand the next one a copy and get it back."""
        return doc

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        # A pipeline that sources a component runs no factory. All that it does is to name it.
        self._name, caller = name, sys._getframe(1).f_locals.get("self")
        if isinstance(caller, Language):
            _conduct(caller)


def _conduct(nlp: Language) -> None:
    # spaCy's `before_creation` hook refuses a subclass, and no stock pipeline would name it.
    if not isinstance(nlp, Conducted):
        nlp.__class__ = _conducted(cast(type, type(nlp)))


def use_fast_backend(nlp: Language) -> Language:
    """Let the pipeline take the shortcuts, in small batches."""
    _conduct(nlp)
    return prepare(nlp)


def in_place_of(empty: Language, nlp: Language) -> Language:
    """A loaded pipeline, which `spacy train` is to take for the one that its config made."""
    # It insists on the class that the config's `lang` names, whatever the base's is.
    if not isinstance(nlp, type(empty)):
        nlp.__class__ = type(type(nlp).__name__, (type(nlp), type(empty)), {})
    # And it would have the Chinese tokenizer throw its model away.
    if hasattr(nlp.tokenizer, "initialize"):
        nlp.tokenizer.initialize = _already_initialized
    return nlp


def _already_initialized(get_examples: Any = None, *, nlp: Any = None) -> None:
    pass


def serves_only_records(nlp: Language) -> bool:
    """Whether text that gives no value may be left unparsed."""
    # `spacy train` disables the frozen components for a while.
    used = {*nlp.pipe_names, *nlp.config["training"]["frozen_components"]}
    return all(made in _SERVING_RECORDS for n, made in nlp.pipe_factories.items() if n in used)


class Conducted(Language):
    """Mixed into a pipeline's own class, which is `stock`."""

    stock: type[Language]

    def make_doc(self, text: str) -> Doc:
        return Conductor(self).make_doc(text)

    def __call__(self, text: Any, *, disable: Any = (), component_cfg: Any = None) -> Doc:
        return Conductor(self, disable, component_cfg)(text)

    def pipe(self, texts: Any, *, disable: Any = (), component_cfg: Any = None, **rest: Any) -> Any:  # type: ignore[override]
        conductor = Conductor(self, disable, component_cfg)
        yield from conductor.pipeline([("wrapup", conductor)]).pipe(texts, **rest)

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_conducted, (self.stock,), vars(self)


@cache
def _conducted(stock: type) -> type[Conducted]:
    return type(stock.__name__, (Conducted, stock), {"stock": stock})


def _new_conducted(stock: type) -> Conducted:
    return object.__new__(_conducted(stock))


class Conductor:
    """One call's way through a pipeline. To spaCy it is the pipeline's only component."""

    def __init__(
        self, nlp: Language, disable: Container[str] = (), settings: Settings | None = None
    ) -> None:
        self.nlp, self.settings = nlp, settings or {}
        self.stock: type[Language] = getattr(nlp, "stock", type(nlp))
        steps, off = nlp.components, nlp.disabled
        # The base lies between `wrapup_clean` and the first reader of its parse, disabled or not.
        stop = next((n for n, (_, c) in enumerate(steps) if hasattr(c, "reads_tokens")), len(steps))
        start = next((n for n in range(stop) if isinstance(steps[n][1], Cleaner)), 0)
        self.before, self.base, self.after = (
            [(name, component) for name, component in part if not (name in disable or name in off)]
            for part in (steps[:start], steps[start:stop], steps[stop:])
        )
        self.cleans = any(isinstance(c, Cleaner) for _, c in self.base + self.after)
        self.base = [step for step in self.base if not isinstance(step[1], Cleaner)]
        choosers = (c.choose_passages for _, c in self.after if hasattr(c, "choose_passages"))
        self.chooser: Chooser | None = next(choosers, None)

    def pipeline(self, steps: list[Step]) -> Language:
        """A stock pipeline of only these steps."""
        nlp = object.__new__(self.stock)
        vars(nlp).update(vars(self.nlp), _components=steps, _disabled=set(), make_doc=self.make_doc)
        return nlp

    def make_doc(self, text: str, chooser: Chooser | None = None) -> Doc:
        """With a chooser, the Doc has the whole text, but words only in and round the passages."""
        tokenizer = partial(self.stock.make_doc, self.nlp)
        if not self.cleans or len(text) > self.nlp.max_length:
            return tokenizer(text)
        readable = clean(text, self.nlp.lang or "en")
        if not (chooser and (passages := chooser(readable))):
            return tokenize(text, readable, tokenizer)
        excerpts = with_context(readable, passages)
        doc = tokenize(text, only(readable, excerpts), tokenizer)
        doc.user_data |= {RESTORED_TEXT: readable, PASSAGES: passages, EXCERPTS: excerpts}
        return doc

    def __call__(self, text: str | Doc) -> Doc:
        return self.run([self.pipeline([])(text)], is_call=True)[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int) -> Iterator[Doc]:
        for batch in in_batches(docs, characters, batch_size):
            yield from self.run(batch)

    @collector_paused()
    def run(self, docs: list[Doc], *, is_call: bool = False, choose: bool = True) -> list[Doc]:
        """The Docs as one batch. Without `choose`, records are drawn from the whole of each.

        spaCy's `pipe` drops a Doc whose error is ignored. In a call, the Doc goes on.
        """
        docs = self._through(self.before, docs, is_call)
        if choose and self.chooser:
            for doc in (doc for doc in docs if EXCERPTS not in doc.user_data):
                doc.user_data.pop(PASSAGES, None)
                if passages := self.chooser(readable_text(doc)):
                    doc.user_data[PASSAGES] = passages
        if self.cleans and self.base:
            copies = [CleanedCopy(doc) for doc in docs]
            parsed = self._through(self.base, [copy.doc for copy in copies], is_call)
            docs = [copy.write_back(doc) for copy, doc in _paired(copies, parsed)]
        else:
            docs = self._through(self.base, docs, is_call)
        return self._through(self.after, docs, is_call)

    def _through(self, steps: list[Step], docs: list[Doc], is_call: bool) -> list[Doc]:
        tokens_of, is_many = cache(Tokens), sum(map(len, docs)) >= _FEWEST_TOKENS
        for name, component in steps:
            settings = dict(self.settings.get(name, {}))
            if hasattr(component, "reads_tokens"):
                settings["tokens_of"] = tokens_of
            else:
                tokens_of.cache_clear()  # Any other component may change the Doc.
            if is_many and not settings and run_shortcut(component, docs):
                continue
            alone, cfg = self.pipeline([(name, component)]), {name: settings}
            if is_call:
                docs = [Language.__call__(alone, docs[0], component_cfg=cfg)]
            else:
                docs = list(
                    Language.pipe(alone, docs, batch_size=len(docs) or 1, component_cfg=cfg)
                )
        return docs


def _paired(copies: list[CleanedCopy], parsed: list[Doc]) -> Iterable[tuple[CleanedCopy, Doc]]:
    """A component may drop a Doc, or give a new one in its place."""
    if len(copies) == len(parsed):
        return zip(copies, parsed, strict=True)
    left = iter(copies)

    def is_of(copy: CleanedCopy, doc: Doc) -> bool:
        return copy.doc is doc or (copy.doc not in parsed and copy.doc.text == doc.text)

    return [(next(copy for copy in left if is_of(copy, doc)), doc) for doc in parsed]


def in_batches(
    items: Iterable[Item], length: Callable[[Item], int], most: int = _MOST_DOCUMENTS
) -> Iterator[list[Item]]:
    """Batches for `Conductor.run`, of about the same number of characters."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += length(item)
        if len(batch) == most or size >= _MOST_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
