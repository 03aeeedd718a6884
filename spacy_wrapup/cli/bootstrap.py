"""`wrapup bootstrap`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify, notify_unfit
from spacy_wrapup.errors import WrapupError

if TYPE_CHECKING:
    from spacy_wrapup.patterns.asking import Question
    from spacy_wrapup.patterns.corpus import Corpus
    from spacy_wrapup.patterns.learning import Learned

_SHOWN = 10
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None, "skip": None}


@options.for_texts
def bootstrap(
    corpus: Annotated[list[Path], typer.Option(help="Unlabelled documents. Can be repeated.")],
    output: Annotated[Path, typer.Option(help="The folder for the pipeline.")],
    seeds: Annotated[Path | None, typer.Option(help="Patterns or keywords, one a line.")] = None,
    examples: Annotated[
        Path | None, typer.Option(help="Sentences to derive seeds from, one a line.")
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(help="The schema of the slots that the seeds are bound to.")
    ] = None,
    classes: Annotated[Path | None, typer.Option(help="More semantic classes, in YAML.")] = None,
    share: Annotated[
        float | None, typer.Option(help="The relevant share of the corpus, if you know it.")
    ] = None,
    ask: Annotated[
        int, typer.Option(min=0, help="Ask you to accept or strike so many patterns, such as 20.")
    ] = 0,
    iterations: Annotated[int | None, typer.Option(min=0, help="Stop after so many.")] = None,
    config: Annotated[
        str, typer.Option(help="default, semantic, documents or a file.")
    ] = "default",
    base: options.Base = options.BASE,
    code: options.Code = None,
    cache: options.Cache = None,
    n_process: Annotated[int, typer.Option(min=1, help="Processes that parse.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="Parse on this Dask cluster.")] = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Learn extraction patterns from a few seeds and unlabelled text."""
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.components.saving import check_replaceable, saving
    from spacy_wrapup.formats.atomic import check_new
    from spacy_wrapup.formats.reading import read_documents
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.patterns.classes import read_classes
    from spacy_wrapup.patterns.pattern_file import read_entries
    from spacy_wrapup.training.bootstrap import (
        PATTERNS_PATH,
        Bootstrapper,
        earlier_edits,
        examples_path,
        load_learner,
        save_examples,
    )

    check_replaceable(output, overwrite)
    check_new(examples_path(output), overwrite)
    given = read_entries(seeds) if seeds else []
    definition = read_schema(schema) if schema else None
    documents = [document for path in corpus for document in read_documents(path, **reading)]
    texts = [document.text for document in documents]
    if not any(map(str.strip, texts)):
        raise WrapupError(f"{corpus[0]}: it holds no text. Give --corpus documents to learn from.")
    nlp = load_pipeline(base, code=code or ())
    notify_unfit(documents, nlp.lang or "en", "They give no useful patterns: take them out.")
    known = read_classes(*filter(None, [classes]), language=nlp.lang)
    settings = {"share": share, "iterations": iterations}
    learner = load_learner(config, **{name: v for name, v in settings.items() if v is not None})
    edits = earlier_edits(nlp, output)
    cache = options.cache_for(output, cache)
    learned = Bootstrapper(nlp, known, cache, n_process, scheduler, notify).run(
        learner,
        texts,
        given,
        examples=examples,
        edits=edits,
        schema=definition,
        answer=_ask,
        questions=ask,
    )
    with saving(nlp, output, overwrite):
        save_examples(learned, output)
    _summarise(learned, len(texts), learner.word_model)
    print(
        f"Saved the pipeline to {output}. Review {output / PATTERNS_PATH} beside its examples in "
        f"{examples_path(output)}, and run this again with --overwrite: it keeps your changes."
    )


def _ask(question: "Question", corpus: "Corpus") -> bool | None:
    from spacy_wrapup.patterns.asking import Enough

    part = f", a part of your seed {question.within}," if question.within else ""
    print(
        f"\n{question.pattern}{part} matches sentences such as these ({question.total:,} in all):"
    )
    for sentence in question.sentences:
        print(f"  > {corpus.excerpt(sentence, question.pattern)}")
    while True:
        try:
            reply = input("Are at least half of them what you seek? [y]es, [n]o, [s]kip, [q]uit: ")
        except (EOFError, KeyboardInterrupt):
            # The answers so far are kept.
            reply = "q"
            print()
        if (reply := reply.strip().lower()) in _ANSWERS:
            return _ANSWERS[reply]
        if reply in ("q", "quit"):
            raise Enough


def _summarise(learned: "Learned", documents: int, wants_word_model: bool) -> None:
    kept = [entry for entry in learned.entries if not entry.rejected]
    new = [entry for entry in kept if entry.iteration]
    print(
        f"Documents: {documents:,}. Seeds: {len(kept) - len(new):,}. "
        f"Struck out: {len(learned.entries) - len(kept):,}. Learned: {len(new):,}."
    )
    for entry in new[:_SHOWN]:
        print(f"  {entry.score:.2f}  {entry.pattern}")
    if not new:
        print("Nothing in the corpus was shown to name the same event, so the seeds stand alone.")
    if learned.topic:
        print(f"About {learned.topic.share:.0%} of the documents are taken for relevant.")
    elif wants_word_model:
        print(
            "The documents with a seed are too few, or too like the rest, to show a topic. "
            "A document is relevant if a pattern matches."
        )
