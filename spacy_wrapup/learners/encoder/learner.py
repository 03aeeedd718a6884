"""The optional encoder: a Hugging Face model, fine-tuned to score each word for each label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.windows import Window, epoch
from spacy_wrapup.progress import track

if TYPE_CHECKING:
    from spacy_wrapup.learners.encoder.network import PieceScorer

# The most word pieces in a window, and in a batch. Short ones are quick on a CPU.
WINDOW_PIECES, BATCH_PIECES = 64, 256
# Most windows have no positive, so each epoch reads only this part of those.
EMPTY_SHARE = 0.2
# A model for each fold would take too long, so the folds are merged into this many groups.
GROUPS = 3
# A small corpus gets more epochs than the usual, up to the most, to make this many updates.
USUAL_EPOCHS, MOST_EPOCHS, LEAST_UPDATES = 4, 20, 600
# The part of the pieces that training hides, so that context counts as well as the word.
HIDDEN_SHARE = 0.05
# A tokenizer that fits the texts lacks only a few rare signs, never half of the words.
MOST_UNKNOWN = 0.5


class Encoder:
    """A trained encoder. Several threads may use it at once."""

    def __init__(self, network: "PieceScorer") -> None:
        self._network = network

    def predict(self, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each document, a logit for each word and label."""
        # Documents share no batch: padding would change the rounding, and so the results.
        return list(map(self._network.predict, documents))

    def files(self) -> dict[str, bytes]:
        """All that `from_files` needs, as safetensors and JSON, by file name."""
        return self._network.files()

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        scorer_class = _scorer_class()
        try:
            return cls(scorer_class.from_files(files))
        except Exception as error:  # Safetensors and tokenizers raise no narrower kind.
            raise WrapupError(
                f"The pipeline's encoder-* files are missing or damaged ({error!r}). "
                "Copy the pipeline again, or train it anew."
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        """For worker processes."""
        return self.from_files, (self.files(),)


@dataclass(frozen=True)
class EncoderLearner:
    # A Hugging Face model's name, or a folder that holds one.
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    # None chooses by the size of the corpus.
    epochs: int | None = None
    # None chooses by the size of the model.
    learning_rate: float | None = None

    def __post_init__(self) -> None:
        for setting, value in (("epochs", self.epochs), ("learning_rate", self.learning_rate)):
            if value is not None and not value > 0:
                raise WrapupError(f"The encoder's {setting} is {value!r}. Use a number above 0.")
        # Say so now, not after the corpus has been parsed.
        _require_extra()

    def fit(
        self, documents: Sequence[Sequence[str]], targets: Sequence[np.ndarray], folds: np.ndarray
    ) -> tuple[Encoder, list[np.ndarray]]:
        """The encoder, and each document's logits from a model that did not see its fold.

        A document's targets are 1, 0 or -1 (ignored), for each word and label. The encoder starts
        from the mean weights of the cross-fitted models, and reads all the documents once more.
        """
        if not len(documents):
            raise WrapupError("The encoder has no documents to learn from.")
        start = _scorer_class().pretrained(self.name, WINDOW_PIECES, targets[0].shape[1])
        examples = [_example(start, *pair) for pair in zip(documents, targets, strict=True)]
        if (unknown := start.unknown_share(documents)) > MOST_UNKNOWN:
            raise WrapupError(
                f"The tokenizer of the encoder {self.name!r} does not know {unknown:.0%} of the "
                "words of these documents. Choose a model of their language."
            )
        rng = np.random.default_rng(0)
        groups = np.unique(folds, return_inverse=True)[1] % GROUPS
        count = groups.max() + 1
        out_of_fold = {}
        final = start.copy()
        for group in range(count):
            network, title = start.copy(), f"Encoder {group + 1} of {count + 1}"
            training = [examples[index] for index in np.flatnonzero(groups != group)]
            network.start_at(training)
            self._train(network, training, 1, rng, title)
            for index in track(np.flatnonzero(groups == group).tolist(), f"{title}, scoring"):
                out_of_fold[index] = network.predict(documents[index])
            final.move_towards(network, 1 / (group + 1))
        # With a single fold, no model has been trained yet.
        part = 1 / USUAL_EPOCHS if count > 1 else 1
        self._train(final, examples, part, rng, f"Encoder {count + 1} of {count + 1}")
        return Encoder(final), [out_of_fold[index] for index in range(len(documents))]

    def _train(
        self,
        network: "PieceScorer",
        examples: Sequence[Window],
        part: float,
        rng: np.random.Generator,
        title: str,
    ) -> None:
        """Give the network this part of a full training."""

        def draw() -> list[list[Window]]:
            return epoch(examples, network.layout.width, BATCH_PIECES, EMPTY_SHARE, rng)

        batches = draw()
        enough = LEAST_UPDATES / max(1, len(batches))
        epochs = self.epochs or min(max(USUAL_EPOCHS, enough), MOST_EPOCHS)
        for _ in range(round(epochs * part) - 1):
            batches += draw()
        blank, rate = network.layout.blank, (self.learning_rate or network.usual_rate) * part**0.5
        hidden = ([_with_pieces_hidden(w, blank, rng) for w in b] for b in track(batches, title))
        network.learn(hidden, len(batches), rate)


def _example(network: "PieceScorer", words: Sequence[str], targets: np.ndarray) -> Window:
    """A whole document, with each word's targets on its first piece."""
    pieces, firsts = network.pieces(words)
    by_piece = np.full((len(pieces), network.layout.labels), -1, dtype=np.int8)
    by_piece[firsts] = targets
    return Window(pieces, by_piece)


def _with_pieces_hidden(window: Window, blank: int, rng: np.random.Generator) -> Window:
    hidden = rng.random(len(window.pieces)) < HIDDEN_SHARE
    return window._replace(pieces=np.where(hidden, blank, window.pieces))


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise WrapupError('The encoder needs PyTorch: run pip install "spacy-wrapup[encoder]"')


def _scorer_class() -> type["PieceScorer"]:
    _require_extra()
    from spacy_wrapup.learners.encoder.network import PieceScorer

    return PieceScorer
