"""The default ranker beside the keyword search: GENEVA's sentences, and Reuters' documents.

python -m benchmarks.patterns.unseen CORPORA [--test] [--answers 20]

CORPORA holds geneva/ and reuters21578/. Without --test, GENEVA's val.json is scored, and every
third story of Reuters' training split. No ranker sees a label, but for the answers that --answers
simulates: yes, if at least half of the sentences shown are relevant.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from nltk.stem import PorterStemmer

from benchmarks.patterns import scenarios
from benchmarks.patterns.geneva import read_geneva, read_scenarios
from benchmarks.patterns.reuters import read_reuters
from spacy_wrapup.patterns.asking import interview
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.pattern_file import Entry, parse_entries
from spacy_wrapup.patterns.similarity import Lexicon
from spacy_wrapup.training.bootstrap import Bootstrapper, load_learner

# F1 by scenario, and then by method.
Table = dict[str, dict[str, float]]


def f1(found: np.ndarray, gold: np.ndarray) -> float:
    return float(200 * (found & gold).sum() / max(found.sum() + gold.sum(), 1))


def matched(corpus: Corpus, entries: Sequence[Entry]) -> np.ndarray:
    """The sentences that `wrapup_patterns` would choose."""
    active = [entry.pattern for entry in entries if not entry.rejected]
    excepted = corpus.clause_matches([e.pattern for e in entries if e.excepted]).sum(axis=1) > 0
    clauses = (corpus.clause_matches(active).sum(axis=1) > 0) & ~excepted
    found = corpus.matches([pattern for pattern in active if pattern.is_keyword]).sum(axis=1) > 0
    found[corpus.homes[clauses]] = True
    return found


def answered(corpus, seeds, lexicon, relevant: np.ndarray, known: np.ndarray, limit: int):
    """The seeds after so many answers. The user can judge only the `known` sentences."""

    def answer(question, _) -> bool | None:
        shown = [number for number in question.sentences if known[number]]
        return relevant[shown].mean() >= 0.5 if shown else None

    return interview(load_learner(), corpus, seeds, lexicon, answer, limit)


def geneva(corpus: Corpus, lexicon: Lexicon, folder: Path, split: str, answers: int = 0) -> Table:
    documents = list(read_geneva(folder).values())
    units = [sentence for document in documents for sentence in document]
    firsts = np.cumsum([0, *map(len, documents)])
    # GENEVA's sentence in which each of ours begins.
    homes = np.array(
        [
            firsts[n] + bisect_right([unit.start for unit in documents[n]], sentence.start) - 1
            for n, sentence in zip(corpus.documents, corpus.sentences, strict=True)
        ]
    )
    scored = np.array([unit.split == split for unit in units])
    known = scored | (split == "test")
    stem = cache(PorterStemmer().stem)
    stems = [{stem(word) for piece in s.pieces for word in piece[:2]} for s in corpus.sentences]
    table: Table = {}
    for name, verbs in read_scenarios(folder).items():
        gold = known & [name in unit.types for unit in units]
        seeds = parse_entries("\n".join(f"*+{verb}+*" for verb in verbs), name)
        starts = {"default": seeds, "from bare words": parse_entries("\n".join(verbs), name)}
        if answers:
            given = answered(corpus, seeds, lexicon, gold[homes], known[homes], answers)
            starts[f"{answers} answers"] = given
        found = {
            "seeds alone": matched(corpus, seeds),
            "keyword search": np.array([not own.isdisjoint(map(stem, verbs)) for own in stems]),
        }
        for method, given in starts.items():
            found[method] = matched(corpus, load_learner()(corpus, given, lexicon).entries)
        table[name] = {
            method: f1((np.bincount(homes, own, len(units)) > 0)[scored], gold[scored])
            for method, own in found.items()
        }
    return table


def reuters(corpus: Corpus, lexicon: Lexicon, topics: list[list[str]], answers: int = 0) -> Table:
    def documents(entries: Sequence[Entry]) -> np.ndarray:
        return np.bincount(corpus.documents, matched(corpus, entries), len(corpus)) > 0

    table: Table = {}
    for name, topic in scenarios.REUTERS_TOPICS.items():
        gold = np.array([topic in own for own in topics])
        patterns, keywords = scenarios.seeds_of(name), scenarios.keywords_of(name)
        starts = {
            "default": patterns + keywords,
            "from keywords": keywords,
            "from patterns": patterns,
        }
        if answers:
            relevant, known = gold[corpus.documents], np.ones(len(corpus.sentences), bool)
            given = answered(corpus, starts["default"], lexicon, relevant, known, answers)
            starts[f"{answers} answers"] = given
        found = {"seeds alone": documents(patterns), "keyword search": documents(keywords)}
        for method, given in starts.items():
            learned = load_learner()(corpus, given, lexicon)
            by_matches = documents(learned.entries)
            found[method] = learned.topic.relevance >= 0.5 if learned.topic else by_matches
        table[name] = {method: f1(own, gold) for method, own in found.items()}
    return table


def tables(
    bootstrapper: Bootstrapper, corpora: Path, test: bool = False, answers: int = 0, step: int = 3
) -> Iterator[tuple[str, Table]]:
    lexicon, folder = bootstrapper.lexicon, corpora / "geneva"
    corpus = Corpus(bootstrapper.analyse(list(read_geneva(folder))))
    yield "GENEVA's sentences", geneva(corpus, lexicon, folder, "test" if test else "val", answers)
    archive = corpora / "reuters21578" / "reuters21578.tar.gz"
    stories = list(read_reuters(archive, "test" if test else "train"))[:: 1 if test else step]
    corpus = Corpus(bootstrapper.analyse([story.text for story in stories]))
    topics = [story.meta["topics"] for story in stories]
    yield "Reuters' documents", reuters(corpus, lexicon, topics, answers)


def means(table: Table) -> dict[str, float]:
    columns = defaultdict(list)
    for row in table.values():
        for method, figure in row.items():
            columns[method].append(figure)
    return {method: mean(figures) for method, figures in columns.items()}


def print_table(title: str, table: Table) -> None:
    rows = table | {"**mean**": means(table)}
    print(f"\n| {title} | {' | '.join(rows['**mean**'])} |")
    print("| --- " * (len(rows["**mean**"]) + 1) + "|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in row.values())} |", flush=True)


def main() -> None:
    parser = scenarios.make_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--test", action="store_true", help="score the test splits")
    parser.add_argument("--answers", type=int, default=0)
    parser.add_argument("--step", type=int, default=3, help="take every so many training stories")
    parser.add_argument("--means", action="store_true", help="print only the default's two means")
    arguments = parser.parse_args()
    options = arguments.test, arguments.answers, arguments.step
    for title, table in tables(scenarios.make_bootstrapper(arguments), arguments.corpora, *options):
        if arguments.means:
            print(f"{title}\t{means(table)['default']:.2f}")
        else:
            print_table(title, table)


if __name__ == "__main__":
    main()
