"""What a training config can name. Entry points lead here, so it imports late."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_wrapup.errors import WrapupError


@registry.callbacks("wrapup.Assembler.v1")
def make_assembler() -> Callable[[Language], Language]:
    from spacy_wrapup.training.assembly import assemble

    return assemble


@registry.callbacks("wrapup.Trainer.v1")
def make_trainer(
    schema_file: str | None,
    train: str | None,
    learner: Any,
    encoder: Any = None,
    dictionary: str | None = None,
    cache: str | None = None,
    seed: int = 0,
    unlabelled: str | None = None,
) -> Callable[[Language], Language]:
    from spacy_wrapup.training.trainer import Trainer

    return Trainer(schema_file, train, learner, encoder, dictionary, cache, seed, unlabelled)


@registry.misc("wrapup.BoostedLearner.v1")
def make_boosted_learner(learn_rate: float = 0.1, trees: int = 150) -> Any:
    from spacy_wrapup.learners.boosted import BoostedLearner

    return BoostedLearner(learn_rate, trees)


@registry.misc("wrapup.ID3Learner.v1")
def make_id3_learner(beta: float = 1.0, betas: dict[str, float] | None = None) -> Any:
    from spacy_wrapup.learners.id3.learner import ID3Learner

    return ID3Learner(beta, betas)


@registry.misc("wrapup.EncoderLearner.v1")
def make_encoder_learner(name: str | None = None) -> str:
    from spacy_wrapup.learners.encoder.reader import DEFAULT_READER

    return name or DEFAULT_READER


@registry.readers("wrapup.Corpus.v1")
def make_corpus(
    path: str | None, schema_file: str | None, limit: int | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Examples from keys in any format that we read."""

    def examples(nlp: Language) -> Iterator[Example]:
        from spacy_wrapup.formats.documents.docbin import to_doc
        from spacy_wrapup.formats.reading import read_keys
        from spacy_wrapup.formats.schema import read_schema
        from spacy_wrapup.formats.scored_gold import admitting
        from spacy_wrapup.model.records import Document

        if path is None and schema_file and read_schema(schema_file).has_questions:
            # Questions need no keys, but spaCy's loop needs an example.
            yield Example(nlp.make_doc(""), to_doc(nlp, Document("", "", [])))
            return
        if path is None or schema_file is None:
            raise WrapupError("Name the files: --paths.schema, --paths.train and --paths.dev.")
        # The trainer reads its keys itself, so these are only ever scored.
        schema = read_schema(schema_file).in_language(nlp.lang or "en")
        [documents] = read_keys([path], admitting(schema), notify=print)
        for gold in islice(documents, limit):
            yield Example(
                to_doc(nlp, Document(gold.id, gold.text, date=gold.date)), to_doc(nlp, gold)
            )

    return examples
