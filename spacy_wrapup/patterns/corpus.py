"""An unlabelled corpus, reduced to what learning needs: its words, and where patterns match."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import compress, pairwise
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from spacy_wrapup.patterns.language import ANY, Pattern, is_lemma
from spacy_wrapup.patterns.triples import Fillers, Occurrence
from spacy_wrapup.patterns.word_model import common_words
from spacy_wrapup.text.tokens import Tokens

# What fewer documents than this say may be private, and is never learned.
SHARED = 2
# Enough to judge a pattern at a glance.
_EXAMPLES, _LONGEST_EXAMPLE = 2, 300


class Sentence(NamedTuple):
    start: int
    end: int
    words: list[str]
    clauses: list[Fillers]


class Analysis(NamedTuple):
    """All that is kept of one parsed document."""

    text: str
    sentences: list[Sentence]


def analyse(tokens: Tokens, triples: Iterable[Occurrence]) -> Analysis:
    parts = zip(pairwise(tokens.sentence_bounds), common_words(tokens), strict=True)
    sentences = [Sentence(tokens.starts[a], tokens.ends[b - 1], w, []) for (a, b), w in parts]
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
        self.homes = np.fromiter((n for n, s in enumerate(self.sentences) for _ in s.clauses), int)
        # Clauses by all the patterns that match anywhere. The last column is for any other.
        numbers: dict[tuple[str, str, str], int] = {}
        columns, bounds = array("q"), [0]
        for clause in self.clauses:
            columns.extend(numbers.setdefault(each, len(numbers)) for each in clause.patterns())
            bounds.append(len(columns))
        parts = np.ones(len(columns), bool), columns, bounds
        self._index = sparse.csr_array(parts, (len(self.clauses), len(numbers) + 1)).tocsc()
        self._columns = numbers

    def __len__(self) -> int:
        return len(self.texts)

    def matches(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Sentences by patterns: 1 where the pattern matches."""
        clauses = self.clause_matches(patterns)
        parts = clauses.data, self.homes[clauses.indices], clauses.indptr
        # The sign is taken after a sentence's clauses are summed.
        return sparse.csc_array(parts, shape=(len(self.sentences), len(patterns))).sign()

    def clause_matches(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Clauses by patterns."""
        return self._index[:, [self._columns.get(p, -1) for p in patterns]].astype(float)

    def by_document(self, sentence_rows: Any) -> Any:
        """Each document's sum of its sentences' rows."""
        count = len(self.sentences)
        members = np.ones(count), (self.documents, np.arange(count))
        return sparse.csr_array(members, shape=(len(self), count)) @ sentence_rows

    def exact_patterns(self, minimum: int) -> list[Pattern]:
        """The paper's candidates: one for each clause, if it has at least so many."""
        counts = Counter(clause.exact for clause in self.clauses if not clause.oblique)
        return sorted(pattern for pattern, count in counts.items() if count >= minimum)

    def general_patterns(self, minimum: int, classes: Container[str]) -> list[Pattern]:
        """Patterns with classes and wildcards too, that match at least so many clauses.

        They leave out the words of names, and entity labels that have a class.
        """
        exact = Counter(filler for clause in self.clauses for filler in clause.exact)
        anyhow = Counter(filler for clause in self.clauses for filler in clause.all())
        usable = {f for f in anyhow if f in classes or f == ANY or 2 * exact[f] >= anyhow[f]}
        frequent = compress(self._columns, np.diff(self._index.indptr) >= minimum)
        patterns = sorted(Pattern(*fillers) for fillers in frequent if usable.issuperset(fillers))
        return [p for p in patterns if p.verb != ANY or any(map(is_lemma, p))]

    def examples(self, pattern: Pattern) -> list[str]:
        """The shortest sentences that match, as they are the quickest to judge."""
        texts = {" ".join(self.text_of(n).split()) for n in self.matches([pattern]).indices}
        shortest = sorted(texts, key=lambda text: (len(text), text))[:_EXAMPLES]
        return [shorten(text, _LONGEST_EXAMPLE, placeholder="...") for text in shortest]

    def text_of(self, sentence: int) -> str:
        start, end, *_ = self.sentences[sentence]
        return self.texts[self.documents[sentence]][start:end]
