"""Records on acquisitions: with no labels, and what patterns add to a few.

python -m benchmarks.patterns.records corpus/acquisitions/all.jsonl corpus/reuters/train.jsonl

Patterns are learned from the unlabelled Reuters stories. Strict F1, with our own normalisation.
"""

import random
from pathlib import Path
from statistics import mean

from spacy.language import Language

from benchmarks.corpora.sources import ASSETS
from benchmarks.patterns import scenarios
from spacy_wrapup.components.results import to_document
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model import stored
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns.learning import Learned
from spacy_wrapup.scoring.scores import Scores, score_documents
from spacy_wrapup.training.assembly import add_components, load_trainer
from spacy_wrapup.training.bootstrap import MATCHER, load_learner
from spacy_wrapup.training.parsing import parse

SIZES, DRAWS, SCORED = (25,), 4, 198


def score(nlp: Language, schema: Schema, gold: list[Document], cache: Path) -> Scores:
    docs = parse(nlp, [document.text for document in gold], cache=cache)
    for doc, document in zip(docs, gold, strict=True):
        doc.user_data[stored.DOCUMENT] = {"id": document.id}
    return score_documents(schema, map(to_document, docs), gold)


def main() -> None:
    parser = scenarios.make_parser(__doc__)
    parser.add_argument("keys", type=Path)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    schema = read_schema(ASSETS / "acquisitions" / "schema.yml")
    gold, cache = list(read_documents(arguments.keys, schema)), arguments.cache
    texts = [document.text for document in read_documents(arguments.corpus)]
    seeds = scenarios.seeds_of("acquisitions")
    bound = sorted({label for seed in seeds for label in seed.slots.values()})

    print(f"| no labels | all slots P | R | F1 | {' | '.join(bound)} | those three |")
    print("| --- " * 8 + "|")
    bootstrapper = scenarios.make_bootstrapper(arguments)
    nlp = bootstrapper.nlp
    learned = bootstrapper.run(load_learner(), texts, seeds)
    for name, patterns in (("seeds alone", Learned(seeds, None)), ("learned patterns", learned)):
        bootstrapper.install(patterns, schema)
        scores = score(nlp, schema, gold, cache)
        slots, overall = [scores.per_slot[label] for label in bound], scores.overall
        figures = overall.precision, overall.recall, overall.f1, *(counts.f1 for counts in slots)
        together = sum(slots[1:], slots[0]).f1
        print("|", " | ".join([name, *(f"{100 * x:.1f}" for x in (*figures, together))]), "|")

    scores = score(nlp, schema, gold[1::2], cache).per_slot
    unmet = sum((scores[label] for label in bound[1:]), scores[bound[0]]).f1
    print(f"\nOn every second story, which development never met: {100 * unmet:.1f} on those three")

    print(f"\nF1 on {SCORED} other stories: the mean of {DRAWS} draws, and each draw's gain.\n")
    print("| training documents | without patterns | with | gains |\n" + "| --- " * 4 + "|")
    random.Random(0).shuffle(gold)
    held_out, pool = gold[:SCORED], gold[SCORED:]
    trainer = load_trainer(cache=str(cache))
    for size in SIZES:
        without, with_patterns = [], []
        for draw in range(DRAWS):
            for results, disabled in ((without, [MATCHER]), (with_patterns, [])):
                with add_components(nlp).select_pipes(disable=disabled):
                    trainer.fit(nlp, schema, pool[draw * size : (draw + 1) * size])
                    results.append(100 * score(nlp, schema, held_out, cache).overall.f1)
        gains = ", ".join(f"{b - a:+.1f}" for a, b in zip(without, with_patterns, strict=True))
        print(f"| {size} | {mean(without):.1f} | {mean(with_patterns):.1f} | {gains} |", flush=True)


if __name__ == "__main__":
    main()
