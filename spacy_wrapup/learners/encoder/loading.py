"""A transformer as a pipeline's files: its weights, its settings and its tokenizer, and no code."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from math import ceil
from typing import Any

from spacy_wrapup.errors import WrapupError

# A model may have spare embeddings, to round their number, but its own tokenizer uses most.
_LEAST_USED_EMBEDDINGS = 0.9
# Higher layers are given over to the model's own task, and tell less of anything else.
_TELLING_DEPTH = 2 / 3
_FIRST_PROCESS = os.getpid()

Files = Mapping[str, bytes]


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise WrapupError(
            "Questions and the encoder need PyTorch and Transformers. In a clone of spacy-wrapup, "
            'run: pip install ".[encoder]"'
        )


def pretrained_files(name: str, answers: bool) -> dict[str, bytes]:
    """A Hugging Face model, by its name or its folder. Unless it `answers`, only its lower part."""
    require_extra()
    import safetensors.torch
    from transformers import AutoConfig, AutoTokenizer

    try:
        architecture = AutoConfig.from_pretrained(name, trust_remote_code=False)
        depth = ceil(_TELLING_DEPTH * architecture.num_hidden_layers)
        if not answers:
            architecture.num_hidden_layers = depth
        with _quietly():
            model, loading = _model_class(answers).from_pretrained(
                name,
                config=architecture,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
        words: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        _check_fit(model, loading["missing_keys"], words)
    except Exception as error:  # Safetensors and tokenizers raise no narrower kind.
        reason = str(error).strip().partition("\n")[0]
        raise WrapupError(
            f"Cannot load the encoder {name!r}: {reason}\n"
            "A Hugging Face model is downloaded at its first use, which needs a network. With "
            "none, give --encoder a folder with its config.json, safetensors weights and its own "
            "tokenizer.json."
        ) from error
    config = json.loads(model.config.to_json_string(use_diff=False))
    blank = words.unk_token_id or 0
    settings = {
        "answers": answers,
        "depth": depth,
        "blank": blank,
        "typed": "token_type_ids" in words("a"),
    }
    # Half precision halves the pipeline, and changes less than the arithmetic that reads with it.
    weights = {key: own.clone() for key, own in model.half().state_dict().items()}
    return {
        "reader-weights.safetensors": safetensors.torch.save(weights),
        "reader-config.json": json.dumps(settings | {"transformer": _own(config)}).encode(),
        "reader-tokenizer.json": words.backend_tokenizer.to_str().encode(),
    }


def transformer(config: dict[str, Any], answers: bool = False) -> Any:
    """With no weights yet."""
    from transformers import AutoConfig

    with _quietly():
        architecture = AutoConfig.for_model(**_own(config))
        return _model_class(answers).from_config(architecture, trust_remote_code=False).eval()


def tokenizer(data: bytes) -> Any:
    from tokenizers import Tokenizer

    made = Tokenizer.from_buffer(data)
    made.no_truncation()
    made.no_padding()
    # "[SEP]" in a document is text.
    made.encode_special_tokens = True
    return made


def best_device() -> Any:
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: Any) -> bool:
    """Whether the hardware computes in it. Emulation is slower than full precision."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


@contextmanager
def inference() -> Iterator[None]:
    import torch

    if os.getpid() != _FIRST_PROCESS:
        # A forked worker would wait for ever on OpenMP threads that only its parent has.
        torch.set_num_threads(1)
    with torch.inference_mode():
        yield


def _model_class(answers: bool) -> Any:
    from transformers import AutoModel, AutoModelForQuestionAnswering

    return AutoModelForQuestionAnswering if answers else AutoModel


def _check_fit(model: Any, missing_weights: Collection[str], words: Any) -> None:
    """Transformers fills what a folder lacks with random weights, or an empty vocabulary."""
    size = model.get_input_embeddings().num_embeddings
    if model.config.is_encoder_decoder or not words.is_fast:
        raise ValueError("it has a decoder, or no tokenizer.json.")
    if any("qa_outputs" in name for name in missing_weights):
        raise ValueError("it was not trained to answer questions, and the schema has `ask`.")
    # The pooler is not used.
    if missing := sorted(name for name in missing_weights if "pooler" not in name):
        raise ValueError(f"its weights lack {missing[0]}, which its config.json asks for.")
    if not _LEAST_USED_EMBEDDINGS * size <= len(words) <= size:
        raise ValueError(
            f"its tokenizer is missing, or is another model's. It has {len(words):,} word pieces, "
            f"and the model {size:,}."
        )


def _own(config: dict[str, Any]) -> dict[str, Any]:
    """Without local paths, or the settings by which a model can ask for code from the hub."""
    unwanted = ("_name_or_path", "auto_map", "_implementation")
    return {name: each for name, each in config.items() if not any(u in name for u in unwanted)}


@contextmanager
def _quietly() -> Iterator[None]:
    """Transformers draws on PyTorch's global generator, and lists the weights that we leave out."""
    import torch
    from transformers import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        logging.set_verbosity(verbosity)
