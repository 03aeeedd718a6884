"""Document and sentence filtering by each ranker, at each iteration, beside the baselines.

python -m benchmarks.patterns.filtering terrorism --corpus corpus/muc4-flat/dev.jsonl \\
    --supplement corpus/muc4-flat/train.jsonl --schema assets/muc4-flat/schema.yml --output output

No ranker sees a label. Each learns from the corpus that is scored, and with --supplement also from
both corpora together, and from the supplement alone.
"""

import csv
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from benchmarks.patterns import scenarios
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns.corpus import Analysis, Corpus
from spacy_wrapup.patterns.learning import Learned
from spacy_wrapup.patterns.word_model import document_relevance
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.training.bootstrap import load_learner

CONFIGS = ("default", "semantic", "documents")


class Step(NamedTuple):
    iteration: int
    patterns: int
    documents: Counts
    # Documents by matches alone, without the word model.
    matched: Counts
    sentences: Counts


class Judge:
    """A scored corpus. A sentence is relevant if it holds a value of its document's key."""

    def __init__(
        self, analyses: list[Analysis], relevant: list[bool], sentences: list[bool] | None = None
    ) -> None:
        self.analyses, self.corpus = analyses, Corpus(analyses)
        self.relevant = np.array(relevant)
        self.sentences = np.array(sentences or [False] * len(self.corpus.sentences))

    def step(self, sentences: np.ndarray, documents=None, iteration=0, patterns=0) -> Step:
        matched = np.bincount(self.corpus.documents, sentences, len(self.corpus)) > 0
        return Step(
            iteration,
            patterns,
            _counts(matched if documents is None else documents, self.relevant),
            _counts(matched, self.relevant),
            _counts(sentences, self.sentences),
        )

    def keywords(self, scenario: str) -> Step:
        patterns = [entry.pattern for entry in scenarios.keywords_of(scenario)]
        return self.step(self.corpus.matches(patterns).sum(axis=1) > 0)

    def curve(self, learned: Learned) -> Iterator[Step]:
        """What `wrapup_patterns` would give, had learning stopped after each iteration."""
        model, documents = learned.topic and learned.topic.model, self.corpus.documents
        words = [[sentence.words for sentence in a.sentences] for a in self.analyses]
        places = np.arange(len(documents)) - np.searchsorted(documents, documents)
        sentences, count = np.zeros(len(self.sentences), bool), 0
        matched: list[list] = [[] for _ in words]
        for iteration, entries in groupby(learned.entries, key=lambda e: e.iteration or 0):
            for entry in entries:
                found = self.corpus.matches([entry.pattern]).indices
                sentences[found], count = True, count + 1
                for n in found:
                    matched[documents[n]].append((places[n], entry.pattern, entry.confidence))
            scores = [document_relevance(model, *pair) for pair in zip(words, matched, strict=True)]
            yield self.step(sentences, np.array(scores) >= 0.5, iteration, count)


def _counts(predicted: np.ndarray, gold: np.ndarray) -> Counts:
    correct = int((predicted & gold).sum())
    return Counts(correct, int(predicted.sum()), correct, int(gold.sum()))


def holds_key_value(document: Document, analysis: Analysis, schema: Schema) -> list[bool]:
    locator = Locator(document.text, document.date)
    starts = [sentence.start for sentence in analysis.sentences]
    holding = {
        bisect_right(starts, start) - 1
        for record in document.records or ()
        for slot, _, value in record.items()
        if schema.slot(record.type, slot).is_open
        for start, _ in schema.slot(record.type, slot).places(locator, value)
    }
    return [number in holding for number in range(len(starts))]


def print_table(baselines: dict[str, Step], curves: dict[str, list[Step]]) -> None:
    """The published rankers have no stop, so they are shown at their best for each measure."""
    columns = ["method", "patterns", "document P", "R", "F1", "F1 by matches"]
    columns += ["sentence P", "R", "F1"] if baselines["seeds alone"].sentences.gold else []
    print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    rows = {name: (step, step) for name, step in baselines.items()}
    for name, steps in curves.items():
        rows[f"{name}, last iteration"] = steps[-1], steps[-1]
        if not name.startswith("default"):
            rows[f"{name}, best iteration"] = (
                max(steps, key=lambda step: step.documents.f1),
                max(steps, key=lambda step: step.sentences.f1),
            )
    for name, (step, for_sentences) in rows.items():
        figures = [*_figures(step.documents), step.matched.f1, *_figures(for_sentences.sentences)]
        cells = [name, str(step.patterns), *(f"{100 * figure:.1f}" for figure in figures)]
        print(f"| {' | '.join(cells[: len(columns)])} |")


def _figures(counts: Counts) -> tuple[float, float, float]:
    return counts.precision, counts.recall, counts.f1


def write_iterations(curves: dict[str, list[Step]], path: Path) -> None:
    measures = Step._fields[2:]
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(
            ["ranker", "iteration", "patterns", *(f"{m}_{x}" for m in measures for x in "prf")]
        )
        for name, steps in curves.items():
            for step in steps:
                figures = (f"{x:.4f}" for counts in step[2:] for x in _figures(counts))
                table.writerow([name, step.iteration, step.patterns, *figures])


def plot(baselines: dict[str, Step], curves: dict[str, list[Step]], path: Path) -> None:
    has_sentences = baselines["seeds alone"].sentences.gold > 0
    measures = ["documents", "sentences"] if has_sentences else ["documents"]
    figure = Figure(figsize=(3.5 + 4 * len(measures), 3.8), layout="constrained")
    for axes, measure in zip(
        figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True
    ):
        for number, (name, steps) in enumerate(curves.items()):
            style = f"C{number % len(CONFIGS)}{('-', '--', ':')[number // len(CONFIGS)]}"
            scores = [100 * getattr(step, measure).f1 for step in steps]
            axes.plot(scores, style, label=name, marker="o", markevery=[-1], markersize=4)
        for name, style in (("keyword search", "-."), ("everything is relevant", ":")):
            score = 100 * getattr(baselines[name], measure).f1
            axes.axhline(score, color="grey", linestyle=style, label=name)
        axes.set(xlabel="iteration", ylabel="F1", title=f"Filtering {measure}")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = scenarios.make_parser(__doc__)
    parser.add_argument("scenarios", nargs="+", choices=scenarios.KEYWORDS)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--supplement", type=Path)
    parser.add_argument("--schema", type=Path, help="of the corpus's keys, to score sentences")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    bootstrapper = scenarios.make_bootstrapper(arguments)
    schema = arguments.schema and read_schema(arguments.schema)
    documents = sorted(read_documents(arguments.corpus, schema), key=lambda d: d.text)
    more = (
        sorted(d.text for d in read_documents(arguments.supplement)) if arguments.supplement else []
    )

    @cache
    def sources(plain: bool) -> tuple[list[Analysis], dict[str, Corpus]]:
        """The published rankers take arguments only as the parse gives them."""
        bootstrapper.matcher.plain = plain
        own, others = map(bootstrapper.analyse, ([d.text for d in documents], more))
        corpora = {"corpus": Corpus(own)}
        if others:
            both = sorted(own + others, key=lambda analysis: analysis.text)
            corpora |= {"both": Corpus(both), "supplement": Corpus(others)}
        return own, corpora

    pairs = zip(documents, sources(False)[0], strict=True)
    holding = schema and [x for d, a in pairs for x in holds_key_value(d, a, schema)]
    arguments.output.mkdir(parents=True, exist_ok=True)
    for scenario in arguments.scenarios:
        relevant = [scenarios.is_relevant(document, scenario) for document in documents]
        judges = {plain: Judge(sources(plain)[0], relevant, holding) for plain in (False, True)}
        seeds, judge, curves = scenarios.seeds_of(scenario), judges[False], {}
        for source, config in product(sources(False)[1], CONFIGS):
            plain = config != "default"
            learned = load_learner(config)(sources(plain)[1][source], seeds, bootstrapper.lexicon)
            curves[f"{config} ({source})"] = list(judges[plain].curve(learned))
        given = seeds + scenarios.keywords_of(scenario)
        both = load_learner()(judge.corpus, given, bootstrapper.lexicon)
        baselines = {
            "default, with the keywords too": list(judge.curve(both))[-1],
            "everything is relevant": judge.step(np.ones(len(judge.sentences), bool)),
            "keyword search": judge.keywords(scenario),
            "seeds alone": next(judge.curve(Learned(seeds, None))),
        }
        print(f"\n{scenario}: {judge.relevant.sum()} of {len(documents)} documents are relevant\n")
        print_table(baselines, curves)
        write_iterations(curves, arguments.output / f"{scenario}.csv")
        plot(baselines, curves, arguments.output / f"{scenario}.png")


if __name__ == "__main__":
    main()
