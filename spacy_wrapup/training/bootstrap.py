"""From seeds and unlabelled texts to a pipeline that matches patterns and drafts records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from threadpoolctl import threadpool_limits

from spacy_wrapup.components.patterns import PATTERN_FILE, PatternMatcher
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns import spacy_wordnet
from spacy_wrapup.patterns.asking import Answerer, interview
from spacy_wrapup.patterns.bindings import bound_schema, with_slots_of
from spacy_wrapup.patterns.classes import Classes
from spacy_wrapup.patterns.corpus import Analysis, Corpus, analyse
from spacy_wrapup.patterns.learning import Learned, PatternLearner
from spacy_wrapup.patterns.pattern_file import Entry, distinct
from spacy_wrapup.patterns.rankers import PaperRanker
from spacy_wrapup.patterns.seeding import derive_seed, idle_seeds
from spacy_wrapup.patterns.similarity import Lexicon
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.assembly import RECORD_COMPONENTS, add_components, from_config
from spacy_wrapup.training.parsing import parse

MATCHER = "wrapup_patterns"
# Within a saved pipeline.
PATTERNS_PATH = f"{MATCHER}/{PATTERN_FILE}"
# Parsed Docs are far larger than what is kept of them.
_DOCS_AT_ONCE = 5000


def load_learner(config: str | Path = "default", **settings: Any) -> PatternLearner:
    """The learner of a config: one of ours by name, or a file."""
    papers = {name: f"bootstrap-{name}.cfg" for name in ("semantic", "documents")}
    ours = {"default": "bootstrap.cfg", **papers}
    return from_config(config, ours, "bootstrap", PatternLearner, settings)


def earlier_edits(nlp: Language, output: Path) -> list[Entry]:
    """The pattern file of an earlier run, as the user left it."""
    if not (output / PATTERNS_PATH).is_file():
        return []
    entries = PatternMatcher(nlp, MATCHER).from_disk(output / MATCHER).entries
    return [replace(entry, place=f"{output / MATCHER}/{entry.place}") for entry in entries]


def examples_path(output: Path) -> Path:
    """Beside the pipeline, which must hold no sentence of the corpus."""
    return Path(f"{output.resolve()}.examples.txt")


def save_examples(learned: Learned, output: Path) -> None:
    blocks = [f"Sentences of the corpus. To change a pattern, edit {output / PATTERNS_PATH}."]
    blocks += ["\n    > ".join([str(p), *texts]) for p, texts in learned.examples.items()]
    with replacing(examples_path(output)) as temporary:
        temporary.write_text("\n\n".join(blocks) + "\n", encoding="utf-8", errors="replace")


@dataclass
class Bootstrapper:
    """Turns `nlp`, the base pipeline, into the bootstrapped one."""

    nlp: Language
    classes: Classes
    cache: Path | None = None
    n_process: int = 1
    scheduler: str | None = None
    notify: Callable[[str], None] = print

    def __post_init__(self) -> None:
        nlp = add_components(self.nlp)
        self._remove(MATCHER, *RECORD_COMPONENTS)
        self.matcher = cast(PatternMatcher, nlp.add_pipe(MATCHER))
        self.matcher.classes = self.classes
        self.lexicon = Lexicon(self.classes, nlp.vocab)

    def run(
        self,
        learner: PatternLearner,
        texts: Sequence[str],
        seeds: Sequence[Entry],
        *,
        examples: Path | None = None,
        edits: Sequence[Entry] = (),
        schema: Schema | None = None,
        answer: Answerer | None = None,
        questions: int = 0,
    ) -> Learned:
        given = self._given(seeds, edits)
        if schema := schema or bound_schema([entry for entry in given if not entry.rejected]):
            schema = schema.in_language(self.nlp.lang or "en")
            given = [entry if entry.rejected else with_slots_of(schema, entry) for entry in given]
        if examples is None:
            _check_any_left(given)
        self.matcher.use(given)
        self.matcher.plain = isinstance(learner.ranker, PaperRanker)
        # The order of a file must not change the result, nor a copy pass for a second document.
        corpus = Corpus(self.analyse(sorted(set(texts))))
        if examples is not None:
            given = distinct([*given, *self._derive(examples, corpus)])
            _check_any_left(given)
        for message in idle_seeds([e for e in given if not e.rejected], corpus, self.lexicon):
            self.notify(message)
        # Nor must the number of cores.
        with threadpool_limits(1):
            if answer:
                given = interview(learner, corpus, given, self.lexicon, answer, questions)
            learned = learner(corpus, given, self.lexicon)
        # Comments on patterns that are gone move to the top.
        by_pattern = {entry.pattern: entry for entry in learned.entries}
        for edit in edits:
            by_pattern.get(edit.pattern, learned.entries[0]).comments += edit.comments
        self.install(learned, schema)
        return learned

    def analyse(self, texts: Sequence[str]) -> list[Analysis]:
        docs = (doc for some in minibatch(texts, _DOCS_AT_ONCE) for doc in self._parse(some))
        return [analyse(*self._read(doc)) for doc in docs]

    def install(self, learned: Learned, schema: Schema | None) -> None:
        self.matcher.use(learned.entries, learned.topic.model if learned.topic else None)
        self._remove(*RECORD_COMPONENTS)
        if schema:
            concepts, _, discourse = (cast(Any, self.nlp.add_pipe(n)) for n in RECORD_COMPONENTS)
            concepts.initialize(schema=schema, entries=self.matcher.concept_entries(schema))
            discourse.initialize(schema=schema)

    def _given(self, seeds: Sequence[Entry], edits: Sequence[Entry]) -> list[Entry]:
        """The seeds, with the user's later changes to the pattern file on top."""
        given = {seed.pattern: replace(seed, iteration=0, seed=None) for seed in seeds}
        for edit in (edit for edit in edits if edit.rejected or edit.iteration is None):
            if edit.rejected and edit.pattern in given and not given[edit.pattern].rejected:
                self.notify(
                    f"{edit.place}: the seed {edit.pattern} is struck out, so it is not used. "
                    "Remove the - before it to use it again."
                )
            given[edit.pattern] = edit
        return [replace(entry, comments=[]) for entry in given.values()]

    def _derive(self, path: Path, corpus: Corpus) -> Iterator[Entry]:
        numbered = enumerate(map(str.strip, decode(path.read_bytes(), path).splitlines()), 1)
        lines = {number: line for number, line in numbered if line and not line.startswith("#")}
        for number, doc in zip(lines, self._parse(list(lines.values())), strict=True):
            place = f"{path}, line {number}"
            pattern = derive_seed(*self._read(doc), corpus)
            if pattern is None:
                raise WrapupError(f"{place}: no verb was found. Write one whole sentence a line.")
            self.notify(f"{place} gives the seed {pattern}.")
            yield Entry(pattern, iteration=0, place=place)

    def _read(self, doc: Doc) -> tuple[Tokens, list[Any]]:
        tokens = Tokens(doc)
        return tokens, self.matcher.triples(doc, tokens)

    def _parse(self, texts: Sequence[str]) -> Iterator[Doc]:
        # What spacy-wordnet sets cannot be cached, so it runs afterwards.
        later = [n for n in self._named(*spacy_wordnet.FACTORIES) if n in self.nlp.pipe_names]
        with self.nlp.select_pipes(disable=[MATCHER, *later]):
            docs = parse(
                self.nlp,
                texts,
                cache=self.cache,
                n_process=self.n_process,
                scheduler=self.scheduler,
            )
        for doc in docs:
            for name in later:
                self.nlp.get_pipe(name)(doc)
            yield doc

    def _remove(self, *factories: str) -> None:
        for name in self._named(*factories):
            self.nlp.remove_pipe(name)

    def _named(self, *factories: str) -> list[str]:
        nlp = self.nlp
        return [n for n in nlp.component_names if nlp.get_pipe_meta(n).factory in factories]


def _check_any_left(given: Sequence[Entry]) -> None:
    if all(entry.rejected for entry in given):
        raise WrapupError(
            "There is no seed to start from. Give --seeds a file with lines such as "
            "COMPANY+appoint+PERSON or keywords, or --examples a file with a sentence a line."
        )
