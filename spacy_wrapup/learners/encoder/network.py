"""The part of the encoder that needs PyTorch: a transformer that scores each word piece."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.torch
import torch
from spacy.util import minibatch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.windows import Window, overlapping

WEIGHTS = "encoder-weights.safetensors"
CONFIG = "encoder-config.json"
TOKENIZER = "encoder-tokenizer.json"

# The output layer starts from nothing, so it learns this much faster than the rest.
HEAD_SPEED = 10
# The part of training in which the learning rate rises, as is customary for BERT.
WARM_UP = 0.1
# A model may have spare embeddings, to round their number, but its own tokenizer uses most.
LEAST_USED_EMBEDDINGS = 0.9
# Bounds the memory that a long document takes.
WINDOWS_AT_ONCE = 32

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


class PieceScorer(torch.nn.Module):
    def __init__(self, transformer: Any, tokenizer: Tokenizer, layout: Layout) -> None:
        super().__init__()
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # "[SEP]" in a document is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer, self.layout = tokenizer, layout
        # Dropout is slow on a CPU and draws on the global generator: training hides pieces instead.
        self.transformer = transformer.float().eval()
        for module in _lower_third(transformer):
            module.requires_grad_(False)
        self.weight = torch.nn.Parameter(torch.zeros(layout.labels, transformer.config.hidden_size))
        self.bias = torch.nn.Parameter(torch.zeros(layout.labels))
        self.to("cuda" if torch.cuda.is_available() else "cpu")

    @classmethod
    def pretrained(cls, name: str, width: int, labels: int) -> Self:
        """A Hugging Face model with a new output layer."""
        try:
            with _own_generator():
                transformer, loading = AutoModel.from_pretrained(
                    name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
                )
            words: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            _check_fit(transformer, loading["missing_keys"], words)
        except Exception as error:  # Safetensors and tokenizers raise no narrower kind.
            reason = str(error).strip().partition("\n")[0]
            raise WrapupError(
                f"Cannot load the encoder {name!r}: {reason}\n"
                "Give the name of a Hugging Face model such as BERT or RoBERTa, or a folder with "
                "one's config.json, safetensors weights and its own tokenizer.json."
            ) from error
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
        return cls(transformer, words.backend_tokenizer, layout)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        config = json.loads(files[CONFIG])
        architecture = AutoConfig.for_model(**_architecture(config["transformer"]))
        with _own_generator():
            transformer = AutoModel.from_config(architecture, trust_remote_code=False)
        made = cls(transformer, Tokenizer.from_buffer(files[TOKENIZER]), Layout(**config["layout"]))
        made.load_state_dict(safetensors.torch.load(files[WEIGHTS]))
        return made

    def files(self) -> dict[str, bytes]:
        transformer = json.loads(self.transformer.config.to_json_string(use_diff=False))
        config = {"layout": self.layout._asdict(), "transformer": _architecture(transformer)}
        weights = {name: each.cpu().clone() for name, each in self.state_dict().items()}
        return {
            WEIGHTS: safetensors.torch.save(weights),
            CONFIG: json.dumps(config, indent=2).encode(),
            TOKENIZER: self.tokenizer.to_str().encode(),
        }

    def copy(self) -> Self:
        return deepcopy(self, {id(self.tokenizer): self.tokenizer})

    def start_at(self, examples: Sequence[Window]) -> None:
        """Spare the first updates the work of learning that positives are rare."""
        positives, negatives = (1 + sum((e.targets == n).sum(0) for e in examples) for n in (1, 0))
        self.bias.data.copy_(torch.as_tensor(np.log(positives / negatives)))

    def move_towards(self, other: Self, part: float) -> None:
        for own, theirs in zip(self.parameters(), other.parameters(), strict=True):
            own.data.lerp_(theirs.data, part)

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

    def unknown_share(self, documents: Iterable[Sequence[str]]) -> float:
        """The share of the words that the tokenizer cannot spell."""
        counts = Counter(word for words in documents for word in words if word.strip())
        spelt = self.tokenizer.decode_batch([self.pieces([word])[0].tolist() for word in counts])
        unknown = (n for n, text in zip(counts.values(), spelt, strict=True) if not text.strip())
        return sum(unknown) / max(counts.total(), 1)

    def forward(self, windows: Sequence[np.ndarray]) -> torch.Tensor:
        """A logit for each label of each piece, with the windows one after another."""
        layout, device = self.layout, self.bias.device
        rows = [torch.tensor([*layout.before, *each.tolist(), *layout.after]) for each in windows]
        pieces = torch.nn.utils.rnn.pad_sequence(rows, True, layout.padding).to(device)
        places = torch.arange(pieces.shape[1], device=device)
        ends = torch.tensor([[len(row)] for row in rows], device=device)
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            states = self.transformer(input_ids=pieces, attention_mask=(places < ends).long())[0]
        is_text = (len(layout.before) <= places) & (places < ends - len(layout.after))
        return functional.linear(states[is_text].float(), self.weight, self.bias).cpu()

    @torch.no_grad()
    def predict(self, words: Sequence[str]) -> np.ndarray:
        """A logit for each word and label."""
        if os.getpid() != _FIRST_PROCESS:
            # A forked worker would wait for ever on OpenMP threads that only its parent has.
            torch.set_num_threads(1)
        pieces, firsts = self.pieces(words)
        kept = [torch.zeros(0, self.layout.labels)]
        for batch in minibatch(overlapping(len(pieces), self.layout.width), WINDOWS_AT_ONCE):
            logits = self([pieces[read] for read, _ in batch]).chunk(len(batch))
            kept += [rows[keep] for rows, (_, keep) in zip(logits, batch, strict=True)]
        return torch.cat(kept).numpy()[firsts]

    @property
    def usual_rate(self) -> float:
        """A learning rate of 2e-4 for MiniLM, and the customary 5e-5 for BERT-base."""
        return 2e-4 * min(1, 384 / self.weight.shape[1]) ** 2

    def learn(self, batches: Iterable[Sequence[Window]], count: int, rate: float) -> None:
        """One update for each of so many batches, at a rate that rises and then falls."""
        groups = [{"params": self.transformer.parameters()}, {"params": [self.weight, self.bias]}]
        optimizer = torch.optim.AdamW(groups, fused=True)
        for step, batch in enumerate(batches):
            targets = torch.from_numpy(np.concatenate([each.targets for each in batch])).float()
            logits, known = self([each.pieces for each in batch]), targets >= 0
            loss = functional.binary_cross_entropy_with_logits(
                logits[known], targets[known], reduction="sum"
            )
            (loss / self.layout.width).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            done = (step + 0.5) / count
            for group, speed in zip(optimizer.param_groups, (1, HEAD_SPEED), strict=True):
                group["lr"] = rate * speed * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            optimizer.step()
            optimizer.zero_grad()


def _check_fit(transformer: Any, missing_weights: Iterable[str], words: Any) -> None:
    """Transformers fills what a folder lacks with random weights, or an empty vocabulary."""
    size = transformer.get_input_embeddings().num_embeddings
    if transformer.config.is_encoder_decoder or not words.is_fast:
        raise ValueError("it has a decoder, or no tokenizer.json.")
    # The pooler is not used.
    if missing := sorted(name for name in missing_weights if "pooler" not in name):
        raise ValueError(f"its weights lack {missing[0]}, which its config.json asks for.")
    if not LEAST_USED_EMBEDDINGS * size <= len(words) <= size:
        raise ValueError(
            f"its tokenizer is missing, or is another model's. It has {len(words):,} word pieces, "
            f"and the model {size:,}."
        )


def _lower_third(transformer: Any) -> list[torch.nn.Module]:
    """The embeddings and first layers. Leaving them as they are saves time and costs little."""
    lists = (each for each in transformer.modules() if isinstance(each, torch.nn.ModuleList))
    layers = list(next(lists, []))
    embeddings = getattr(transformer, "embeddings", transformer.get_input_embeddings())
    return [embeddings, *layers[: len(layers) // 3]]


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Emulation is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _architecture(config: dict[str, Any]) -> dict[str, Any]:
    """Without local paths, or the settings by which a model can ask for code from the hub."""
    unwanted = ("_name_or_path", "auto_map", "_implementation")
    return {name: each for name, each in config.items() if not any(u in name for u in unwanted)}


@contextmanager
def _own_generator() -> Iterator[None]:
    """Transformers draws initial weights from PyTorch's global generator."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        yield
