"""A corpus's sentences as bags of words."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from spacy_wrapup.patterns.corpus import SHARED, Corpus
from spacy_wrapup.patterns.word_model import prominence

# A derived word shares its first letters with the lemma, and adds no more than "-ping" does.
_SHORTEST_STEM, _LONGEST_ENDING = 4, 4


class Bags:
    """How often each sentence has each word that is in two documents or more."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        # The empty word gives the vectoriser a vocabulary even where the corpus has none.
        counter = CountVectorizer(analyzer=list, dtype=np.float64)
        counts = counter.fit_transform([*(s.words for s in corpus.sentences), [""]])[:-1]
        frequencies = corpus.by_document(counts).sign().sum(axis=0)
        shared = frequencies >= SHARED
        self.words: list[str] = counter.get_feature_names_out()[shared].tolist()
        self.counts = sparse.csr_array(counts[:, shared])
        self.idf = np.log((len(corpus) + 1) / frequencies[shared])
        firsts = np.searchsorted(corpus.documents, corpus.documents)
        self.prominence = prominence(np.arange(len(firsts)) - firsts)
        self.sentences = self.weighted(self.counts.sign())

    def forms_of(self, lemma: str) -> np.ndarray:
        """Which words are the lemma or seem derived from it, as "kidnapping" from "kidnap"."""
        stem, longest = lemma[: max(len(lemma) - 1, _SHORTEST_STEM)], len(lemma) + _LONGEST_ENDING
        return np.array([w.startswith(stem) and len(w) <= longest for w in self.words], bool)

    def weighted(self, counts: sparse.sparray, wanted: np.ndarray | bool = True) -> sparse.sparray:
        rows = counts @ sparse.diags_array(self.idf * wanted)
        return sparse.csr_array(normalize(rows) if self.words else rows)

    def best_in_document(self, of_sentences: np.ndarray) -> np.ndarray:
        """Each document's highest value, or zero if that is more."""
        best = np.zeros(len(self.corpus))
        np.maximum.at(best, self.corpus.documents, of_sentences)
        return best
