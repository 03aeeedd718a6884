"""An unlabelled corpus, reduced to what learning needs: its words, and where patterns match."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from spacy_wrapup.patterns.language import ANY, Pattern, is_lemma
from spacy_wrapup.patterns.triples import Fillers, Triple
from spacy_wrapup.text.tokens import Tokens


class Sentence(NamedTuple):
    start: int
    end: int
    words: list[str]
    clauses: list[Fillers]


class Analysis(NamedTuple):
    """All that is kept of one parsed document."""

    text: str
    sentences: list[Sentence]


def common_words(tokens: Tokens) -> list[list[str]]:
    """Each sentence's lemmas, without the names and numbers that tie a text to one story."""
    lemmas, pos = tokens.lemmas, tokens.pos
    return [
        [lemmas[w] for w in range(*bounds) if pos[w] != "PROPN" and lemmas[w].isalpha()]
        for bounds in pairwise(tokens.sentence_bounds)
    ]


def analyse(tokens: Tokens, triples: Iterable[Triple]) -> Analysis:
    sentences = [
        Sentence(tokens.starts[first], tokens.ends[stop - 1], words, [])
        for (first, stop), words in zip(
            pairwise(tokens.sentence_bounds), common_words(tokens), strict=True
        )
    ]
    for triple in triples:
        sentences[tokens.sentences[triple.verb]].clauses.append(triple.fillers)
    return Analysis(tokens.text, sentences)


class Corpus:
    """Sentences and clauses are numbered through the whole corpus."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.texts = [analysis.text for analysis in analyses]
        self.sentences = [sentence for analysis in analyses for sentence in analysis.sentences]
        # The document that each sentence is in.
        self.documents = np.repeat(np.arange(len(analyses)), [len(a.sentences) for a in analyses])
        self.clauses = [clause for sentence in self.sentences for clause in sentence.clauses]
        # The sentence that each clause is in.
        self.homes = np.repeat(
            np.arange(len(self.sentences)), [len(s.clauses) for s in self.sentences]
        )
        # Each pattern that matches anywhere is one integer, made of its fillers' numbers.
        self.fillers = sorted({filler for clause in self.clauses for filler in clause.all()})
        self._numbers = {filler: number for number, filler in enumerate(self.fillers)}
        codes, places = array("q"), array("q")
        for place, clause in enumerate(self.clauses):
            codes.extend(self._codes(clause.subjects, clause.verbs, clause.objects))
            places.extend([place] * (len(codes) - len(places)))
        order = np.argsort(codes, kind="stable")
        self._sorted_codes = np.asarray(codes)[order]
        self._places = np.asarray(places)[order]

    def __len__(self) -> int:
        return len(self.texts)

    def matches(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Sentences by patterns: 1 where the pattern matches."""
        clauses = self.clause_matches(patterns)
        parts = clauses.data, self.homes[clauses.indices], clauses.indptr
        found = sparse.csc_array(parts, shape=(len(self.sentences), len(patterns)))
        found.sum_duplicates()
        return found.sign()

    def clause_matches(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Clauses by patterns."""
        codes = [
            self._codes(*zip(pattern))[0] if all(e in self._numbers for e in pattern) else -1
            for pattern in patterns
        ]
        firsts = np.searchsorted(self._sorted_codes, codes, side="left")
        counts = np.searchsorted(self._sorted_codes, codes, side="right") - firsts
        bounds = np.append(0, np.cumsum(counts))
        rows = self._places[np.repeat(firsts - bounds[:-1], counts) + np.arange(bounds[-1])]
        shape = len(self.clauses), len(patterns)
        return sparse.csc_array((np.ones(len(rows)), rows, bounds), shape=shape)

    def by_document(self, sentence_rows: Any) -> Any:
        """Each document's sum of its sentences' rows."""
        count = len(self.sentences)
        members = (np.ones(count), (self.documents, np.arange(count)))
        return sparse.csr_array(members, shape=(len(self), count)) @ sentence_rows

    def exact_patterns(self, minimum: int) -> list[Pattern]:
        """The paper's candidates: one for each clause, if it has at least so many."""
        counts = Counter(clause.exact for clause in self.clauses if not clause.oblique)
        return sorted(pattern for pattern, count in counts.items() if count >= minimum)

    def general_patterns(self, minimum: int, classes: Container[str]) -> list[Pattern]:
        """Patterns with classes and wildcards too, that match at least so many clauses.

        They leave out the words of names, and entity labels that have a class.
        """
        exact: Counter[str] = Counter()
        anyhow: Counter[str] = Counter()
        for clause in self.clauses:
            exact.update(clause.exact)
            anyhow.update(clause.all())
        usable = np.array(
            [f in classes or f == ANY or 2 * exact[f] >= anyhow[f] for f in self.fillers], bool
        )
        codes, counts = np.unique(self._sorted_codes, return_counts=True)
        numbers = np.column_stack(np.unravel_index(codes[counts >= minimum], (len(usable),) * 3))
        patterns = (
            Pattern(*(self.fillers[number] for number in row))
            for row in numbers[usable[numbers].all(axis=1)].tolist()
        )
        return [p for p in patterns if p.verb != ANY or any(map(is_lemma, p))]

    def text_of(self, sentence: int) -> str:
        start, end, *_ = self.sentences[sentence]
        return self.texts[self.documents[sentence]][start:end]

    def _codes(self, *places: Sequence[str]) -> list[int]:
        size = len(self.fillers)
        numbers = ([self._numbers[filler] for filler in fillers] for fillers in places)
        return [(subject * size + verb) * size + obj for subject, verb, obj in product(*numbers)]
