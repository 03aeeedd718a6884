"""Simulates `wrapup review` with gold keys: what the order of documents does to the pipeline.

    python -m benchmarks.order SCHEMA KEYS OUT.json [--seeds 0 1 2] [--orders random teaching ...]

Each seed draws a pool and a held-out set from KEYS. An order takes documents from the pool ten at a
time, and a pipeline is trained on them and scored. Runs that OUT.json already has are not repeated.
"""

import argparse
import json
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from benchmarks.accuracy import add_common_arguments, new_pipeline, predict
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.model.records import Document
from spacy_wrapup.review.order import least_certain, most_instructive
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.training.assembly import load_trainer

POOL, HELD_OUT, BATCH = 240, 150, 10
FEW, MANY = 60, 100
# The order by certainty needs a pipeline, which is trained again after so many documents.
RETRAINING = 20
# The share of a finished run that is checked.
CHECKED = 0.25
Documents = Sequence[Document]


@dataclass
class Simulation:
    options: argparse.Namespace

    def __post_init__(self) -> None:
        self.nlp, self.trainer = new_pipeline(), load_trainer(cache=str(self.options.cache))

    def drafts(self, keys: Documents, documents: Documents) -> list[Document]:
        self.trainer.fit(self.nlp, self.options.schema, keys)
        return list(predict(self.nlp, documents, self.options.cache))

    def uncertain(self, keys: Documents, waiting: Documents) -> Documents:
        return (least_certain(self.drafts(keys, waiting)) if keys else waiting)[:RETRAINING]

    def orders(self) -> dict[str, tuple[int, Callable[[Documents, Documents], Documents]]]:
        """How many documents each takes, and how it chooses the next. The pool is shuffled."""
        return {
            "random": (FEW, lambda _, waiting: waiting[:BATCH]),
            "more": (MANY, lambda _, waiting: waiting[:BATCH]),
            "teaching": (FEW, lambda keys, waiting: most_instructive(keys, waiting, BATCH)),
            "longest": (FEW, lambda _, waiting: sorted(waiting, key=words)[-BATCH:]),
            "uncertain": (FEW, self.uncertain),
        }

    def run(self, order: str, pool: Documents, held_out: Documents) -> dict[str, float]:
        (size, choose), options = self.orders()[order], self.options
        keys, waiting = list[Document](), {document.id: document for document in pool}
        while len(keys) < size:
            unread = [replace(document, records=None) for document in waiting.values()]
            keys += [waiting.pop(document.id) for document in choose(keys, unread)]
        drafts = self.drafts(keys, held_out)
        rules = {"metric": options.metric, "normalisation": options.normalisation}
        scores = score_documents(options.schema, drafts, held_out, **rules)
        errors = {d.id: len(d.alignment.wrong) + len(d.alignment.missed) for d in scores.documents}
        checked = least_certain(drafts)[: round(CHECKED * len(drafts))]
        return {
            "F1": 100 * scores.overall.f1,
            "length": statistics.mean(map(words, keys)) / statistics.mean(map(words, pool)),
            "% errors checked": 100 * sum(errors[d.id] for d in checked) / sum(errors.values()),
            "% words checked": 100 * sum(map(words, checked)) / sum(map(words, drafts)),
        }


def words(document: Document) -> int:
    return len(document.text.split())


def show(results: dict[str, dict[str, dict[str, float]]]) -> None:
    for order, runs in results.items():
        names = next(iter(runs.values()))
        means = (f"{n} {statistics.mean(run[n] for run in runs.values()):.2f}" for n in names)
        chance = results.get("random", {})
        gains = [runs[seed]["F1"] - chance[seed]["F1"] for seed in runs if seed in chance]
        gain = ""
        if len(gains) > 1:
            error = statistics.stdev(gains) / len(gains) ** 0.5
            gain = f"; over random {statistics.mean(gains):+.1f}, standard error {error:.1f}"
        print(f"{order}, {len(runs)} seeds: {', '.join(means)}{gain}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--orders", nargs="+")
    options = parser.parse_args()
    documents, simulation = list(read_documents(options.train, options.schema)), Simulation(options)
    results = json.loads(options.output.read_text()) if options.output.exists() else {}
    options.output.parent.mkdir(parents=True, exist_ok=True)
    for seed in options.seeds:
        drawn = Random(seed).sample(documents, POOL + HELD_OUT)
        for order in options.orders or simulation.orders():
            if str(seed) not in results.get(order, {}):
                run = simulation.run(order, drawn[:POOL], drawn[POOL:])
                results.setdefault(order, {})[str(seed)] = run
                options.output.write_text(json.dumps(results))
    show(results)


if __name__ == "__main__":
    main()
