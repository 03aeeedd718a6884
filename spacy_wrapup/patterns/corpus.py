"""An unlabelled corpus, reduced to what learning needs: its words, and where patterns match."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from spacy_wrapup.patterns.keywords import Keywords, Piece, pieces_of
from spacy_wrapup.patterns.language import NOUN, Pattern
from spacy_wrapup.patterns.triples import Fillers, Occurrence
from spacy_wrapup.patterns.word_model import common_words
from spacy_wrapup.text.tokens import Tokens

# What fewer documents than this say may be private, and is never learned.
SHARED = 2
# Enough to judge a pattern at a glance.
_EXAMPLES, _LONGEST_EXAMPLE, _BEFORE = 2, 300, 90


class Sentence(NamedTuple):
    start: int
    end: int
    words: list[str]
    clauses: list[Fillers]
    pieces: Sequence[Piece] = ()


class Analysis(NamedTuple):
    """All that is kept of one parsed document."""

    text: str
    sentences: list[Sentence]


def analyse(tokens: Tokens, triples: Iterable[Occurrence]) -> Analysis:
    parts = zip(pairwise(tokens.sentence_bounds), common_words(tokens), strict=True)
    sentences = [
        Sentence(tokens.starts[a], tokens.ends[b - 1], w, [], pieces_of(tokens, range(a, b)))
        for (a, b), w in parts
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
        self._keywords: dict[Pattern, list[int]] = {}

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def predicate_counts(self) -> Counter[str]:
        return Counter(clause.verbs[0] for clause in self.clauses if not clause.oblique)

    @cached_property
    def _obliques(self) -> dict[str, list[str]]:
        """Each verb with its prepositions: "sell to" and "sell for" under "sell"."""
        found = defaultdict(list)
        for verb in sorted({clause.verbs[0] for clause in self.clauses if clause.oblique}):
            found[verb.rpartition(" ")[0]].append(verb)
        return dict(found)

    @cached_property
    def object_counts(self) -> Counter[str]:
        return Counter(filler for clause in self.clauses for filler in clause.objects)

    @cached_property
    def lemmas(self) -> dict[str, str]:
        """Each word's commonest lemma."""
        counts = Counter(piece[:2] for sentence in self.sentences for piece in sentence.pieces)
        return dict(pair for pair, _ in reversed(counts.most_common()))

    def usual_oblique(self, pattern: Pattern) -> Pattern | None:
        """The pattern with the preposition that most often has its object: "sell to" a COMPANY."""
        rivals = [pattern._replace(verb=verb) for verb in self._obliques.get(pattern.verb, ())]
        return rivals[self.clause_matches(rivals).sum(axis=0).argmax()] if rivals else None

    def has(self, pattern: Pattern) -> bool:
        return pattern in self._columns

    def matches(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Sentences by patterns: 1 where the pattern matches."""
        if keywords := Keywords(new := {p for p in patterns if p.is_keyword} - {*self._keywords}):
            self._keywords |= {keyword: [] for keyword in new}
            for number, sentence in enumerate(self.sentences):
                for keyword, _ in keywords.find(sentence.pieces):
                    self._keywords[keyword].append(number)
        clauses = self.clause_matches(patterns).tocoo()
        found = [self._keywords.get(pattern, []) for pattern in patterns]
        rows = np.concatenate([self.homes[clauses.row], *filter(None, found)])
        columns = np.append(clauses.col, np.repeat(np.arange(len(found)), list(map(len, found))))
        parts = np.ones(len(rows)), (rows, columns)
        # The sign is taken after a sentence's matches are summed.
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
        counts = Counter(c.exact for c in self.clauses if not (c.oblique or c.nominal))
        return sorted(pattern for pattern, count in counts.items() if count >= minimum)

    def examples(self, pattern: Pattern) -> list[str]:
        """The shortest sentences that match, as they are the quickest to judge."""
        texts = {" ".join(self.text_of(n).split()) for n in self.matches([pattern]).indices}
        shortest = sorted(texts, key=lambda text: (len(text), text))[:_EXAMPLES]
        return [shorten(text, _LONGEST_EXAMPLE, placeholder="...") for text in shortest]

    def excerpt(self, sentence: int, pattern: Pattern) -> str:
        """One printable line round the pattern's word, as a sentence may be a whole table."""
        text = " ".join(self.text_of(sentence).split())
        word = pattern.verb.removesuffix(NOUN).partition(" ")[0]
        forms = (form for form, lemma, _ in self.sentences[sentence].pieces if lemma == word)
        place = text.lower().find(next(forms, word))
        start = text.find(" ", place - _BEFORE) + 1 if place > _BEFORE else 0
        line = "..." * bool(start) + shorten(text[start:], 2 * _BEFORE, placeholder="...")
        return "".join(filter(str.isprintable, line))

    def text_of(self, sentence: int) -> str:
        start, end, *_ = self.sentences[sentence]
        return self.texts[self.documents[sentence]][start:end]
