"""CPU time of the learning loop, and of its similarities beside pairwise calls to NLTK.

python -m benchmarks.patterns.speed corpus/reuters/train.jsonl

NLTK needs WordNet 3.0 as `corpora/wordnet`. It is given our counts, and timed on a random sample of
the word pairs that the loop compares.
"""

import random
from collections import defaultdict
from pathlib import Path
from time import process_time

from nltk.corpus import wordnet

from benchmarks.patterns import scenarios
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.lang import grammar
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.similarity import Lexicon, WordNetSimilarity, jiang_conrath
from spacy_wrapup.training.bootstrap import load_learner

SAMPLE = 3000


def nltk_counts(words_by_pos: dict[str, list[str]]) -> dict[str, dict[int, float]]:
    """Our counts in NLTK's layout, for these words' senses and all above them."""
    counts: dict[str, dict[int, float]] = {}
    for pos, words in words_by_pos.items():
        table = grammar().hierarchy(pos)
        senses = {
            above for word in words for s in table.senses(word) for above in table.ancestors(s)
        }
        counts[pos] = {wordnet.synset(table.names[s]).offset(): table.counts[s] for s in senses}
        counts[pos][0] = table.total
    return counts


def nltk_similarity(measure: str, first: str, second: str, pos: str, counts: dict) -> float:
    """The closest pair of senses."""
    ones, others = ([lemma.synset() for lemma in wordnet.lemmas(w, pos)] for w in (first, second))
    values = (getattr(wordnet, measure)(one, other, counts) for one in ones for other in others)
    return max(values, default=0.0)


def compare_with_nltk(pairs: list[tuple[str, str, str]], lexicon: Lexicon) -> tuple[float, float]:
    """NLTK's seconds for the pairs once its synsets are loaded, and the greatest difference."""
    words = defaultdict(list)
    for first, second, pos in pairs:
        words[pos] += first, second
    counts = nltk_counts(words)
    for _ in ("warming up", "timed"):
        start = process_time()
        theirs = [nltk_similarity("jcn_similarity", *pair, counts) for pair in pairs]
    seconds = process_time() - start
    ours = (WordNetSimilarity(jiang_conrath)([b], pos, lexicon)(a)[0] for a, b, pos in pairs)
    return seconds, max(abs(a - min(b, 1.0)) for a, b in zip(ours, theirs, strict=True))


def main() -> None:
    parser = scenarios.make_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    bootstrapper = scenarios.make_bootstrapper(arguments)
    lexicon, seeds = bootstrapper.lexicon, scenarios.seeds_of("acquisitions")
    analyses = bootstrapper.analyse([d.text for d in read_documents(arguments.corpus)])
    start = process_time()
    corpus = Corpus(analyses)
    print(f"Indexing {len(corpus):,} documents: {process_time() - start:.1f} s")
    exact = corpus.exact_patterns(2)
    for config in ("default", "documents", "semantic"):
        learner, start = load_learner(config), process_time()
        entries = learner(corpus, seeds, lexicon).entries
        seconds = process_time() - start
        print(f"{config}: {entries[-1].iteration} iterations, {seconds:.1f} s")

    # Each accepted word is compared once with each candidate's word in the same place.
    pairs, vectorised = [], 0.0
    for place, pos in enumerate("nvn"):
        accepted, waiting = (
            [word for word in sorted({p[place] for p in patterns}) if _in_wordnet(word, pos)]
            for patterns in ([entry.pattern for entry in entries], exact)
        )
        start = process_time()
        list(map(WordNetSimilarity(jiang_conrath)(waiting, pos, lexicon), accepted))
        vectorised += process_time() - start
        pairs += [(first, second, pos) for first in accepted for second in waiting]
    sampled, difference = compare_with_nltk(random.Random(0).sample(pairs, SAMPLE), lexicon)
    estimate = sampled * len(pairs) / SAMPLE
    print(
        f"NLTK: {sampled:.1f} s for {SAMPLE:,} of the semantic ranker's {len(pairs):,} word pairs, "
        f"so about {estimate:.0f} s for all. That is {estimate / vectorised:.0f} times our "
        f"{vectorised:.2f} s for them, and {estimate / seconds:.0f} times our whole loop. "
        f"Greatest difference: {difference:.1e}"
    )


def _in_wordnet(word: str, pos: str) -> bool:
    return word.isalpha() and word.islower() and bool(grammar().hierarchy(pos).senses(word))


if __name__ == "__main__":
    main()
