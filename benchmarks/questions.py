"""Strict F1 from questions alone, with some keys, and of the pipeline that the reader teaches.

    python -m benchmarks.questions CORPORA [--only NAME ...] [--sizes 0 5 10 25 100] [--taught 0 25]

The first documents of a corpus are held out, and keys are drawn from the next. No test split is
read. The reader's work is cached in the work folder, so only the first run is slow.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

import yaml

from benchmarks.corpora.sources import ASSETS
from benchmarks.scoreboard import ROOT, Scoreboard
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.formats.reading import read_keys
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.training.assembly import add_components, load_trainer
from spacy_wrapup.training.workbench import drafted

QUESTIONS = yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())
# How many documents are held out, and how many the keys are drawn from.
SPLITS = {
    "acquisitions": (100, 298),
    "geneva": (63, 100),
    "osha": (100, 25),
    "muc4-flat": (50, 25),
    "kleister-nda": (20, 25),
}


def corpus(board: Scoreboard, name: str) -> tuple[Schema, list[Document]]:
    schema, options = ASSETS / name / "schema.yml", {}
    if schema.exists():
        keys = board.lines(name, "dev" if name == "muc4-flat" else "all")
    else:
        keys, schema = board.tables(name) / "train.csv", board.work / f"{name}-draft" / "schema.yml"
        if (pdfs := keys.with_name("pdfs")).exists():
            options["texts"] = pdfs
        if not schema.exists():
            board.wrapup("init", keys, *(f"--texts={pdfs}" for _ in options), "-o", schema.parent)
    definition = read_schema(schema)
    return definition, read_keys([keys], definition, **options)[0][: sum(SPLITS[name])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=SPLITS, default=SPLITS)
    parser.add_argument("--sizes", nargs="*", type=int, default=[0, 5, 10, 25, 100])
    parser.add_argument("--taught", nargs="+", type=int, default=[], help="sizes to teach from")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--paraphrase", action="store_true", help="use the second wordings")
    parser.add_argument("--no-reader", action="store_true", help="train default pipelines")
    parser.add_argument("--pool", action="store_true", help="also score questions on the pool")
    parser.add_argument("--encoder")
    parser.add_argument("--work", type=Path, default=ROOT / "output" / "scoreboard")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    board = Scoreboard(options.corpora, options.work, quick=False)
    nlp = add_components(load_pipeline("en_core_web_md"))
    trainer = replace(load_trainer(cache=str(options.work / "cache")), encoder=options.encoder)
    for name in options.only:
        schema, documents = corpus(board, name)
        held_out, pool = documents[: SPLITS[name][0]], documents[SPLITS[name][0] :]
        wordings = {label: own[options.paraphrase] for label, own in QUESTIONS[name].items()}
        asking = schema.changed(lambda slot, own=wordings: replace(slot, ask=own[slot.label]))
        rules = {"normalisation": "muc"} if name == "muc4-flat" else {}
        for size, is_taught in [(n, 0) for n in options.sizes] + [(n, 1) for n in options.taught]:
            scores = []
            for draw in range(options.draws if 0 < size < len(pool) else size <= len(pool)):
                keys = random.Random(draw).sample(pool, size)
                trainer.fit(nlp, schema if options.no_reader else asking, keys, pool * is_taught)
                found = drafted(nlp, held_out, trainer.cache_folder)
                scores.append(100 * score_documents(schema, found, held_out, **rules).overall.f1)
            if not (size or is_taught) and options.pool:
                pooled = score_documents(
                    schema, drafted(nlp, pool, trainer.cache_folder), pool, **rules
                ).overall
                print(f"{name}, 0 keys, on the pool: {100 * pooled.f1:.1f}")
            if scores:
                each = " ".join(f"{score:.1f}" for score in scores)
                what = "taught" if is_taught else "keys"
                print(f"{name}, {size} {what}: {mean(scores):.1f} ({each})", flush=True)


if __name__ == "__main__":
    main()
