"""`wrapup train`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify_unfit


@options.for_keys
def train(
    schema: Annotated[Path, typer.Option(help="The schema, in YAML.")],
    train: Annotated[list[Path], typer.Option(help="Documents with their keys. Can be repeated.")],
    output: Annotated[Path, typer.Option(help="The folder for the trained pipeline.")],
    dev: Annotated[Path | None, typer.Option(help="Keys to score the result on.")] = None,
    base: options.SchemaBase = None,
    code: options.Code = None,
    config: Annotated[str, typer.Option(help="default, id3, encoder or a file.")] = "default",
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face model to fine-tune, by name or folder.")
    ] = None,
    dictionary: Annotated[
        Path | None, typer.Option(help="Written patterns and keywords, in JSON Lines.")
    ] = None,
    cache: options.Cache = None,
    seed: Annotated[int | None, typer.Option(help="Decides the split into folds.")] = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Train a pipeline from a schema and example records."""
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.components.results import to_document
    from spacy_wrapup.components.saving import check_replaceable, saving
    from spacy_wrapup.formats.documents.docbin import to_doc
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.scored_gold import read_splits
    from spacy_wrapup.progress import track
    from spacy_wrapup.scoring.scores import score_documents
    from spacy_wrapup.training.assembly import add_components, load_trainer
    from spacy_wrapup.training.summary import in_words

    check_replaceable(output, overwrite)
    definition, base = options.with_base(read_schema(schema), base)
    documents, held_out = read_splits(train, [dev], definition, **reading)
    notify_unfit(
        documents + held_out, definition.language, "They can mislead training: take them out."
    )
    given: dict[str, Any] = {
        "cache": str(options.cache_for(output, cache)),
        "dictionary": dictionary and str(dictionary),
        "encoder": encoder and {"@misc": "wrapup.EncoderLearner.v1", "name": encoder},
        "seed": seed,
    }
    nlp = add_components(load_pipeline(base, code=code or ()))
    trainer = load_trainer(config, **{name: v for name, v in given.items() if v is not None})
    summary = trainer.fit(nlp, definition, documents)
    with saving(nlp, output, overwrite) as folder:
        (folder / "training.txt").write_text(summary.text(), encoding="utf-8")
        if trees := summary.trees():
            (folder / "trees.txt").write_text(trees + "\n", encoding="utf-8")
    summary.show()
    if held_out:
        docs = track(nlp.pipe(to_doc(nlp, d) for d in held_out), "Scoring dev", len(held_out))
        counts = score_documents(definition, map(to_document, docs), held_out).overall
        print(f"Dev: {in_words(counts)}.")
    print(f"Saved the pipeline to {output}, with the whole summary in its training.txt.")
