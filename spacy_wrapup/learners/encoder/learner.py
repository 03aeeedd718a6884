"""The optional encoder: a Hugging Face model, fine-tuned to score each word for each label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.special import logit

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.windows import Window, epoch, overlapping
from spacy_wrapup.progress import track

if TYPE_CHECKING:
    from spacy_wrapup.learners.encoder.network import Network

BATCH_PIECES = 256
# A small corpus gets more epochs than the usual, up to the most, to make this many updates.
USUAL_EPOCHS, MOST_EPOCHS, LEAST_UPDATES = 4, 20, 600
# The part of the pieces that training hides, so that context counts as well as the word.
HIDDEN_SHARE = 0.05
# Bounds the memory that a long document takes.
WINDOWS_AT_ONCE = 32


class Encoder:
    """A trained encoder. Several threads may use it at once."""

    def __init__(self, network: "Network") -> None:
        self._network = network

    def predict(self, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each document, a logit for each word and label."""
        # Documents share no batch: padding would change the rounding, and so the results.
        return [self._predict(words) for words in documents]

    def _predict(self, words: Sequence[str]) -> np.ndarray:
        network = self._network
        pieces, firsts = network.pieces(words)
        windows = list(overlapping(len(pieces), network.layout.width))
        kept = [np.zeros((0, network.layout.labels), dtype=np.float32)]
        for start in range(0, len(windows), WINDOWS_AT_ONCE):
            batch = windows[start : start + WINDOWS_AT_ONCE]
            logits = network.predict([pieces[read] for read, _ in batch])
            kept += [rows[keep] for rows, (_, keep) in zip(logits, batch, strict=True)]
        return np.concatenate(kept)[firsts]

    def files(self) -> dict[str, bytes]:
        """All that `from_files` needs, as safetensors and JSON, by file name."""
        return self._network.files()

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        network_class = _network_class()
        try:
            return cls(network_class.from_files(files))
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
    # The most word pieces that the model reads at once.
    window: int = 64
    # The part of the windows with no positive that each epoch reads.
    empty_share: float = 0.2
    # The folds are merged into this many groups, and one model is trained without each.
    groups: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        for setting, is_valid, remedy in (
            ("epochs", self.epochs is None or self.epochs >= 1, "1 or more"),
            (
                "learning_rate",
                self.learning_rate is None or self.learning_rate > 0,
                "a number above 0",
            ),
            ("window", self.window >= 16, "16 or more"),
            ("empty_share", 0 < self.empty_share <= 1, "a number above 0 and at most 1"),
            ("groups", self.groups >= 2, "2 or more"),
        ):
            if not is_valid:
                value = getattr(self, setting)
                raise WrapupError(f"The encoder's {setting} is {value!r}. Use {remedy}.")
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
        start = _network_class().pretrained(self.name, self.window, targets[0].shape[1])
        examples = [_example(start, *pair) for pair in zip(documents, targets, strict=True)]
        rng = np.random.default_rng(self.seed)
        groups = np.unique(folds, return_inverse=True)[1] % self.groups
        count = groups.max() + 1
        out_of_fold = {}
        final = start.copy()
        for group in range(count):
            network, title = start.copy(), f"Encoder {group + 1} of {count + 1}"
            training = [examples[index] for index in np.flatnonzero(groups != group)]
            network.start_at(_log_odds(training, start.layout.labels))
            self._train(network, training, 1, rng, title)
            for index in track(np.flatnonzero(groups == group).tolist(), f"{title}, scoring"):
                [out_of_fold[index]] = Encoder(network).predict([documents[index]])
            final.move_towards(network, 1 / (group + 1))
        # With a single fold, no model has been trained yet.
        part = 1 / USUAL_EPOCHS if count > 1 else 1
        self._train(final, examples, part, rng, f"Encoder {count + 1} of {count + 1}")
        return Encoder(final), [out_of_fold[index] for index in range(len(documents))]

    def _train(
        self,
        network: "Network",
        examples: Sequence[Window],
        part: float,
        rng: np.random.Generator,
        title: str,
    ) -> None:
        """Give the network this part of a full training."""

        def draw() -> list[list[Window]]:
            return epoch(examples, network.layout.width, BATCH_PIECES, self.empty_share, rng)

        batches = draw()
        enough = LEAST_UPDATES / max(1, len(batches))
        epochs = self.epochs or min(max(USUAL_EPOCHS, enough), MOST_EPOCHS)
        for _ in range(round(epochs * part) - 1):
            batches += draw()
        update = network.trainer((self.learning_rate or network.usual_rate) * part**0.5)
        for step, batch in enumerate(track(batches, title)):
            batch = [_with_pieces_hidden(window, network.layout.blank, rng) for window in batch]
            update(batch, (step + 0.5) / len(batches))


def _example(network: "Network", words: Sequence[str], targets: np.ndarray) -> Window:
    """A whole document, with each word's targets on its first piece."""
    pieces, firsts = network.pieces(words)
    by_piece = np.full((len(pieces), network.layout.labels), -1, dtype=np.int8)
    by_piece[firsts] = targets
    return Window(pieces, by_piece)


def _log_odds(examples: Sequence[Window], labels: int) -> np.ndarray:
    positives = sum(((each.targets == 1).sum(axis=0) for each in examples), np.ones(labels))
    known = sum(((each.targets >= 0).sum(axis=0) for each in examples), np.full(labels, 2))
    return logit(positives / known)


def _with_pieces_hidden(window: Window, blank: int, rng: np.random.Generator) -> Window:
    hidden = rng.random(len(window.pieces)) < HIDDEN_SHARE
    return window._replace(pieces=np.where(hidden, blank, window.pieces))


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise WrapupError(
            "The encoder needs PyTorch and Transformers. "
            'Install them with: pip install "spacy-wrapup[encoder]"'
        )


def _network_class() -> type["Network"]:
    _require_extra()
    from spacy_wrapup.learners.encoder.network import Network

    return Network
