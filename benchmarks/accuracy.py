"""Trains with the default settings, and writes and scores records for held-out documents.

python -m benchmarks.accuracy SCHEMA TRAIN.jsonl OUT_DIR --test DEV.jsonl
python -m benchmarks.accuracy SCHEMA ALL.jsonl OUT_DIR --folds 5
"""

import argparse
import resource
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.components.results import to_document
from spacy_wrapup.components.saving import saving
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.lang.identifying import base_for
from spacy_wrapup.learners.encoder.reader import load_reader
from spacy_wrapup.model import stored
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.curves import calibration_error
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.training.assembly import RECORD_COMPONENTS, add_components, load_trainer
from spacy_wrapup.training.parsing import parse
from spacy_wrapup.training.trainer import Trainer

CACHE = Path(".wrapup-cache")


def new_pipeline(language: str = "") -> Language:
    return add_components(load_pipeline(base_for(language)))


def predict(nlp: Language, documents: Sequence[Document], cache: Path) -> Iterator[Document]:
    with nlp.select_pipes(disable=RECORD_COMPONENTS):
        docs = parse(nlp, [document.text for document in documents], cache=cache)
    for doc, document in zip(docs, documents, strict=True):
        doc.user_data[stored.DOCUMENT] = {"id": document.id, "date": document.date}
        for name in RECORD_COMPONENTS:
            doc = nlp.get_pipe(name)(doc)
        yield to_document(doc)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", type=read_schema)
    parser.add_argument("train", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--metric", default="strict")
    parser.add_argument("--normalisation", default="default")
    parser.add_argument("--cache", type=Path, default=CACHE)


def report(
    name: str, predicted: list[Document], gold: Sequence[Document], options: argparse.Namespace
) -> None:
    schema: Schema = options.schema
    write_documents(options.output / f"{name}.jsonl", predicted, schema, overwrite=True)
    rules = {"metric": options.metric, "normalisation": options.normalisation}
    scores = score_documents(schema, predicted, gold, **rules)
    strict = score_documents(schema, predicted, gold)
    print(
        f"{name}: P {scores.overall.precision:.2%} R {scores.overall.recall:.2%} "
        f"F1 {scores.overall.f1:.2%}; values {scores.values.f1:.2%}, "
        f"pointers {scores.pointers.f1:.2%}, several records {scores.several_records.f1:.2%}; "
        f"calibration error {calibration_error(strict) or 0:.3f}",
        flush=True,
    )


def drop_offsets(record: Record) -> None:
    for name, held in record.slots.items():
        bare = [replace(value, start=None, end=None) for value in record.values(name)]
        record.slots[name] = bare if isinstance(held, list) else bare[0]


def resources_used() -> str:
    own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = sum(use.ru_utime + use.ru_stime for use in (own, workers))
    return f"{seconds:.0f} s of CPU and {own.ru_maxrss / 1e6:.1f} GB in the main process"


def variants(trainer: Trainer, options: argparse.Namespace) -> Iterator[tuple[str, Trainer]]:
    yield options.config, trainer
    if options.id3:
        yield "id3", replace(trainer, learner=load_trainer("id3").learner)
    for stage in options.untrained:
        yield f"untrained-{stage}", replace(trainer, untrained=[stage])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("--test", type=Path, nargs="*", default=[])
    parser.add_argument("--folds", type=int, help="cross-validate; a fold is the index modulo this")
    parser.add_argument("--config", default="default")
    parser.add_argument("--id3", action="store_true", help="also fit the stages with ID3")
    parser.add_argument("--untrained", nargs="*", default=[], help="also go without learning each")
    parser.add_argument("--no-offsets", action="store_true", help="drop the training keys' offsets")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    documents = list(read_documents(options.train, options.schema))
    for record in (r for d in documents for r in d.records or () if options.no_offsets):
        drop_offsets(record)
    nlp = new_pipeline(options.schema.language)
    trainer = load_trainer(options.config, cache=str(options.cache))

    if options.folds:
        predicted: list[Document] = []
        for fold in range(options.folds):
            others = [d for number, d in enumerate(documents) if number % options.folds != fold]
            trainer.fit(nlp, options.schema, others)
            predicted += predict(nlp, documents[fold :: options.folds], options.cache)
        report(f"{options.config}-folds", predicted, documents, options)
        return

    documents.sort(key=lambda document: (document.text, document.id))
    schema = options.schema.adapted(documents)
    reader = trainer.encoder and load_reader(trainer.encoder, schema.language, answers=False)
    analysed = trainer.fit_sentences(nlp, schema, documents, reader)
    for name, variant in variants(trainer, options):
        report(
            f"{name}-out-of-fold", variant.fit_stages(nlp, analysed).out_of_fold, documents, options
        )
        if variant is trainer:
            with saving(nlp, options.output / name, overwrite=True):
                print(f"{name}: trained with {resources_used()}")
        for path in [] if variant.untrained else options.test:
            gold = list(read_documents(path, options.schema))
            report(f"{name}-{path.stem}", list(predict(nlp, gold, options.cache)), gold, options)


if __name__ == "__main__":
    main()
