"""The reader's transformer, run in the quickest arithmetic that the hardware has."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch

from spacy_wrapup.learners.encoder import loading
from spacy_wrapup.learners.encoder.quantising import to_8_bits


class Row(NamedTuple):
    """A question and a passage as word pieces, with the tokenizer's special ones round them."""

    pieces: list[int]
    types: list[int]
    # Where the passage starts.
    start: int


class Network:
    def __init__(self, files: loading.Files) -> None:
        self.settings = json.loads(files["reader-config.json"])
        self.device = loading.best_device()
        model = loading.transformer(self.settings["transformer"], self.settings["answers"]).float()
        model.load_state_dict(safetensors.torch.load(files["reader-weights.safetensors"]))
        if loading.has_bfloat16(self.device):
            model = model.to(torch.bfloat16)
        elif self.device.type == "cpu":
            to_8_bits(model.base_model)
        self.model = model.to(self.device)

    def read(self, rows: Sequence[Row], length: int) -> tuple[np.ndarray, np.ndarray]:
        """Of each row's passage of this length: a start and an end logit a piece, and its states.

        The logits are relative to those of "no answer".
        """

        def padded(lists: Any) -> torch.Tensor:
            tensors = list(map(torch.tensor, lists))
            return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True).to(self.device)

        inputs = {
            "input_ids": padded(row.pieces for row in rows),
            "attention_mask": padded([1] * len(row.pieces) for row in rows),
        }
        if self.settings["typed"]:
            inputs["token_type_ids"] = padded(row.types for row in rows)
        passages = (
            torch.arange(len(rows))[:, None],
            padded(range(r.start, r.start + length) for r in rows),
        )
        with loading.inference():
            output = self.model(**inputs, output_hidden_states=True)
            states = output.hidden_states[self.settings["depth"]].float()
            logits = torch.zeros_like(states[:, :, :2])
            if self.settings["answers"]:
                logits = torch.stack([output.start_logits, output.end_logits], dim=2).float()
            return (logits - logits[:, :1])[passages].cpu().numpy(), states[passages].cpu().numpy()
