"""The part of the encoder that needs PyTorch: a transformer that scores each word piece."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.torch
import torch
from scipy.special import expit
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v2
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.windows import Window

WEIGHTS = "encoder-weights.safetensors"
CONFIG = "encoder-config.json"
TOKENIZER = "encoder-tokenizer.json"

# The output layer starts from nothing, so it learns this much faster than the rest.
HEAD_SPEED = 10
WARM_UP = 0.1

_FIRST_PROCESS = os.getpid()


class Layout(NamedTuple):
    """How windows are put to the transformer."""

    # The most pieces in a window, apart from the special ones before and after it.
    width: int
    before: list[int]
    after: list[int]
    padding: int
    # Stands for a word with no pieces, such as a line break, and for one hidden in training.
    blank: int
    labels: int


class _Scorer(torch.nn.Module):
    def __init__(self, transformer: Any, labels: int) -> None:
        super().__init__()
        self.transformer = transformer.float().eval()
        for module in _lower_third(transformer):
            module.requires_grad_(False)
        self.weight = torch.nn.Parameter(torch.zeros(labels, transformer.config.hidden_size))
        self.bias = torch.nn.Parameter(torch.zeros(labels))

    def train(self, mode: bool = True) -> Self:
        # Thinc switches modes at each call, which threads would trip over. Dropout is also slow
        # on a CPU and draws on the global generator, so training hides pieces instead.
        return self

    def forward(self, pieces: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        device = self.bias.device
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            states = self.transformer(input_ids=pieces.to(device), attention_mask=mask.to(device))
        return torch.nn.functional.linear(states[0].float(), self.weight, self.bias).cpu()


class Network:
    def __init__(self, scorer: _Scorer, tokenizer: Tokenizer, layout: Layout) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # "[SEP]" in a document is text.
        tokenizer.encode_special_tokens = True
        self.scorer, self.tokenizer, self.layout = scorer, tokenizer, layout
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model: Model = PyTorchWrapper_v2(scorer, convert_inputs=_to_torch, device=device)

    @classmethod
    def pretrained(cls, name: str, width: int, labels: int) -> Self:
        """A Hugging Face model with a new output layer."""
        try:
            with _own_generator():
                transformer = AutoModel.from_pretrained(
                    name, use_safetensors=True, trust_remote_code=False
                )
            words: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, safetensors.SafetensorError) as error:
            raise WrapupError(
                f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]}\n"
                "Give the name of a Hugging Face model, or a folder that holds one, "
                "with safetensors weights."
            ) from error
        if transformer.config.is_encoder_decoder or not words.is_fast:
            raise WrapupError(
                f"{name!r} cannot be the encoder. Use a model such as BERT or RoBERTa, "
                "with no decoder and with a tokenizer.json."
            )
        probe = words("a")
        text = [place for place, part in enumerate(probe.sequence_ids()) if part is not None]
        before, after = probe.input_ids[: text[0]], probe.input_ids[text[-1] + 1 :]
        # RoBERTa reserves two positions.
        positions = getattr(transformer.config, "max_position_embeddings", width + 2) - 2
        layout = Layout(
            width=min(width, positions) - len(before) - len(after),
            before=before,
            after=after,
            padding=words.pad_token_id or 0,
            blank=words.mask_token_id or words.unk_token_id or 0,
            labels=labels,
        )
        return cls(_Scorer(transformer, labels), words.backend_tokenizer, layout)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        config = json.loads(files[CONFIG])
        layout = Layout(**config["layout"])
        with _own_generator():
            transformer = AutoModel.from_config(
                AutoConfig.for_model(**_architecture(config["transformer"])),
                trust_remote_code=False,
            )
        scorer = _Scorer(transformer, layout.labels)
        scorer.load_state_dict(safetensors.torch.load(files[WEIGHTS]))
        return cls(scorer, Tokenizer.from_buffer(files[TOKENIZER]), layout)

    def files(self) -> dict[str, bytes]:
        transformer = json.loads(self.scorer.transformer.config.to_json_string(use_diff=False))
        config = {"layout": self.layout._asdict(), "transformer": _architecture(transformer)}
        weights = {name: each.cpu().clone() for name, each in self.scorer.state_dict().items()}
        return {
            WEIGHTS: safetensors.torch.save(weights),
            CONFIG: json.dumps(config, indent=2).encode(),
            TOKENIZER: self.tokenizer.to_str().encode(),
        }

    def copy(self) -> Self:
        return type(self)(deepcopy(self.scorer), self.tokenizer, self.layout)

    def start_at(self, log_odds: np.ndarray) -> None:
        """Spare the first updates the work of learning that positives are rare."""
        self.scorer.bias.data.copy_(torch.from_numpy(log_odds))

    def move_towards(self, other: "Network", part: float) -> None:
        with torch.no_grad():
            for own, theirs in zip(
                self.scorer.parameters(), other.scorer.parameters(), strict=True
            ):
                own.lerp_(theirs, part)

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A document's word pieces, and the place of each word's first."""
        # Some tokenizers mark the start of a word by the space before it.
        known = {
            word: self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
            or [self.layout.blank]
            for word in set(words)
        }
        lengths = np.array([len(known[word]) for word in words], dtype=int)
        pieces = np.array([piece for word in words for piece in known[word]], dtype=np.int64)
        return pieces, lengths.cumsum() - lengths

    def predict(self, windows: Sequence[np.ndarray]) -> np.ndarray:
        """Logits by window, piece and label."""
        if os.getpid() != _FIRST_PROCESS:
            # A forked worker would wait for ever on OpenMP threads that only its parent has.
            torch.set_num_threads(1)
        logits = self.model.predict(self._padded(windows))
        return logits[:, len(self.layout.before) :]

    @property
    def usual_rate(self) -> float:
        """A learning rate of 2e-4 for MiniLM, and the customary 5e-5 for BERT-base."""
        return 2e-4 * min(1, 384 / self.scorer.weight.shape[1]) ** 2

    def trainer(self, learning_rate: float) -> Callable[[Sequence[Window], float], None]:
        """A function that learns from one batch, given how much of the training is done."""
        scorer = self.scorer
        rates = (learning_rate, learning_rate * HEAD_SPEED)
        groups = [
            {"params": scorer.transformer.parameters()},
            {"params": [scorer.weight, scorer.bias]},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)

        def update(batch: Sequence[Window], done: float) -> None:
            logits, backprop = self.model.begin_update(self._padded([w.pieces for w in batch]))
            targets = np.full(logits.shape, -1, dtype=np.float32)
            start = len(self.layout.before)
            for row, window in zip(targets, batch, strict=True):
                row[start : start + len(window.pieces)] = window.targets
            backprop(np.where(targets < 0, 0, expit(logits) - targets) / self.layout.width)
            torch.nn.utils.clip_grad_norm_(scorer.parameters(), 1.0)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            optimizer.step()
            optimizer.zero_grad()

        return update

    def _padded(self, windows: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        rows = [[*self.layout.before, *window, *self.layout.after] for window in windows]
        lengths = np.array([len(row) for row in rows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        pieces = np.full(mask.shape, self.layout.padding, dtype=np.int64)
        pieces[mask] = np.concatenate(rows)
        return pieces, mask.astype(np.int64)


def _lower_third(transformer: Any) -> list[torch.nn.Module]:
    """The embeddings and first layers. Leaving them as they are saves time and costs little."""
    lists = (each for each in transformer.modules() if isinstance(each, torch.nn.ModuleList))
    layers = list(next(lists, []))
    embeddings = getattr(transformer, "embeddings", transformer.get_input_embeddings())
    return [embeddings, *layers[: len(layers) // 3]]


def _to_torch(model: Model, arrays: tuple[np.ndarray, ...], is_train: bool) -> tuple[Any, Callable]:
    return ArgsKwargs(tuple(map(torch.from_numpy, arrays)), {}), lambda gradients: None


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Emulation is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _architecture(config: dict[str, Any]) -> dict[str, Any]:
    """Without local paths, or the settings by which a model can ask for code from the hub."""
    unwanted = ("_name_or_path", "auto_map", "_implementation")
    return {key: value for key, value in config.items() if not any(u in key for u in unwanted)}


@contextmanager
def _own_generator() -> Iterator[None]:
    """Transformers draws initial weights from PyTorch's global generator."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        yield
