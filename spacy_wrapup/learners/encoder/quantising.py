"""Linear layers in 8 bits, for processors that have no bfloat16."""

import warnings

import torch

# A few of a transformer's channels are far larger than the rest, and rounding them all alike
# changes a quarter of its answers. So many stay in full precision (Dettmers et al. 2022).
_OUTLIERS = 8


class _Linear(torch.nn.Module):
    def __init__(self, full: torch.nn.Linear) -> None:
        super().__init__()
        self.by_input, self.offset = full.weight.data.T.half().contiguous(), full.bias.data
        bare = torch.nn.Sequential(full)
        full.register_parameter("bias", None)
        layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        self.rounded = torch.ao.quantization.quantize_dynamic(bare, layers, inplace=True)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(end_dim=-2)
        sizes = rows.abs()
        outliers = sizes.amax(dim=0).topk(min(_OUTLIERS, rows.shape[1])).indices
        scales = sizes.index_fill_(1, outliers, 0).amax(dim=1, keepdim=True).clamp_(min=1e-6)
        usual = torch.div(rows, scales, out=sizes).index_fill_(1, outliers, 0)
        outputs = self.rounded(usual)
        torch.addcmul(self.offset, outputs, scales, out=outputs)
        outputs.addmm_(rows[:, outliers], self.by_input[outliers].float())
        return outputs.unflatten(0, inputs.shape[:-1])


def to_8_bits(model: torch.nn.Module) -> None:
    """Where PyTorch can. It has this only for some processors, and means to drop it."""
    if torch.backends.quantized.engine != "x86" or not hasattr(torch.ao, "quantization"):
        return
    with warnings.catch_warnings(action="ignore"):
        for name, layer in list(model.named_modules()):
            if isinstance(layer, torch.nn.Linear) and layer.bias is not None:
                model.set_submodule(name, _Linear(layer))
