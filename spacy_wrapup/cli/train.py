"""`wrapup train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify, notify_unfit
from spacy_wrapup.errors import WrapupError

if TYPE_CHECKING:
    from spacy_wrapup.model.records import Document


@options.for_keys
def train(
    schema: Annotated[Path, typer.Option(help="The schema, in YAML.")],
    output: Annotated[Path, typer.Option(help="The folder for the trained pipeline.")],
    train: Annotated[
        list[Path] | None,
        typer.Option(help="Documents with their keys. Can be repeated. Questions need none."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(help="Texts on which the reader teaches a pipeline that runs without it."),
    ] = None,
    dev: Annotated[Path | None, typer.Option(help="Keys to score the result on.")] = None,
    base: options.SchemaBase = None,
    code: options.Code = None,
    config: Annotated[str, typer.Option(help="default, id3, encoder or a file.")] = "default",
    encoder: Annotated[
        str | None, typer.Option(help="The reader: a Hugging Face model, by name or folder.")
    ] = None,
    dictionary: Annotated[
        Path | None, typer.Option(help="Written patterns and keywords, in JSON Lines.")
    ] = None,
    cache: options.Cache = None,
    seed: Annotated[int | None, typer.Option(help="Decides the split into folds.")] = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Train a pipeline from a schema, with example records or questions or both."""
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
    if not (train or definition.has_questions):
        raise WrapupError(
            f"{schema}: there is nothing to learn from. Give keys with --train, or give slots a "
            'question, as in payee: {ask: "Who is to be paid?"}.'
        )
    documents, held_out = read_splits(train or [], [dev], definition, **reading)
    texts = _read_unlabelled(unlabelled or [], reading)
    notify_unfit(
        documents + held_out + texts,
        definition.language,
        "They can mislead training: take them out.",
    )
    given: dict[str, Any] = {
        "cache": str(options.cache_for(output, cache)),
        "dictionary": dictionary and str(dictionary),
        "encoder": encoder and {"@misc": "wrapup.EncoderLearner.v1", "name": encoder},
        "seed": seed,
    }
    nlp = add_components(load_pipeline(base, code=code or ()))
    trainer = load_trainer(config, **{name: v for name, v in given.items() if v is not None})
    summary = trainer.fit(nlp, definition, documents, texts)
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


def _read_unlabelled(paths: list[Path], reading: dict[str, Any]) -> list["Document"]:
    """A file that cannot be read is named, and teaches nothing."""
    from spacy_wrapup.formats.reading import read_documents

    own = {name: given for name, given in reading.items() if name not in ("texts", "no_row")}
    own["on_error"] = lambda error: notify(str(error))
    texts = [text for path in paths for text in read_documents(path, **own) if text.text.strip()]
    if paths and not texts:
        raise WrapupError(f"{paths[0]}: there is no text here. Give --unlabelled some documents.")
    return texts
