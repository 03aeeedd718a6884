"""The default ranker on small corpora, and where few or most documents are relevant.

python -m benchmarks.patterns.samples acquisitions corpus/reuters/train.jsonl
"""

from pathlib import Path

import numpy as np

from benchmarks.patterns import scenarios
from benchmarks.patterns.filtering import Judge
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.patterns.learning import Learned
from spacy_wrapup.training.bootstrap import load_learner

SAMPLES = ((300, 0.03), (300, 0.17), (300, 0.6), (2000, 0.03), (2000, 0.17), (2000, 0.6))
DRAWS = 5


def main() -> None:
    parser = scenarios.make_parser(__doc__)
    parser.add_argument("scenario", choices=scenarios.KEYWORDS)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    bootstrapper, scenario = scenarios.make_bootstrapper(arguments), arguments.scenario
    documents = list(read_documents(arguments.corpus))
    analyses = bootstrapper.analyse([document.text for document in documents])
    relevant = np.array([scenarios.is_relevant(document, scenario) for document in documents])
    seeds, random = (
        scenarios.seeds_of(scenario) + scenarios.keywords_of(scenario),
        np.random.default_rng(0),
    )

    print(f"Document F1: the mean of {DRAWS} draws, and their range.\n")
    print("| documents | relevant | seeds alone | keyword search | default | with --share |")
    print("| --- " * 6 + "|")
    for size, share in SAMPLES:
        scores = []
        for _ in range(DRAWS):
            count = round(size * share)
            drawn = [
                *random.choice(np.flatnonzero(relevant), count, replace=False),
                *random.choice(np.flatnonzero(~relevant), size - count, replace=False),
            ]
            judge = Judge([analyses[n] for n in drawn], relevant[drawn].tolist())
            runs = [
                load_learner(share=known)(judge.corpus, seeds, bootstrapper.lexicon)
                for known in (None, share)
            ]
            alone, *ends = (
                list(judge.curve(run))[-1]
                for run in (Learned(scenarios.seeds_of(scenario), None), *runs)
            )
            steps = alone, judge.keywords(scenario), *ends
            scores.append([100 * step.documents.f1 for step in steps])
        cells = (f"{x.mean():.0f} ({x.min():.0f} to {x.max():.0f})" for x in np.array(scores).T)
        print(f"| {size} | {share:.0%} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
