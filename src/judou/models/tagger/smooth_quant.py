"""Evens out what an encoder's linear layers read, so that one int8 scale suits it all.

A few channels and subwords of a pretrained encoder are far larger than the rest, which then round to almost nothing.
"""

import math
from collections import defaultdict
from collections.abc import Callable

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

_STRENGTH = 0.35  # the power of a channel's excess that moves into the weights, which are rounded too
_BLOCK = 32  # channels that are mixed with each other; more round no better
_TINY = 1e-6


class _SmoothedLinear(nn.Module):
    """The same function as `layer`, whose product is taken of an input that is centred, scaled and perhaps mixed."""

    def __init__(self, layer: nn.Linear, statistics: list[Tensor], mixes: bool) -> None:
        super().__init__()
        block = math.gcd(layer.in_features, _BLOCK)
        self.rotation = torch.tensor(hadamard(block) / math.sqrt(block), dtype=torch.float32) if mixes else None
        lows, means, highs = torch.stack(statistics, 1)  # each (windows, channels)
        self.centre = means.mean(0)
        reach = torch.maximum(highs.amax(0) - self.centre, self.centre - lows.amin(0))
        scale = (reach / (reach.median() + _TINY)).clamp(min=1) ** _STRENGTH
        self.shrink, self.bias = 1 / scale, layer(self.centre)
        # A plain tensor, like the rotation, is traced as a constant, which the quantiser leaves in fp32.
        self.weight = nn.Parameter(self._mixed(layer.weight * scale).T.contiguous())

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = self._mixed((hidden - self.centre) * self.shrink)  # (batch, subwords, channels)
        peaks = hidden.abs().amax(-1, keepdim=True) + _TINY  # (batch, subwords, 1)
        return (hidden / peaks) @ self.weight * peaks + self.bias

    def _mixed(self, rows: Tensor) -> Tensor:
        """Spreads a spike over its block. The input and the weights turn alike, so their product stays."""
        if self.rotation is None:
            return rows
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation).reshape_as(rows)


@torch.no_grad()
def smooth(encoder: nn.Module, read_sample: Callable[[], object], mixes: bool) -> None:
    """Rescale the inputs of the encoder's linear layers in place, so that they lose less in int8.

    `read_sample` runs the encoder on typical text. With `mixes`, channels are also mixed with each other.
    """
    statistics: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        hidden = inputs[0].flatten(0, -2)  # (subwords, channels)
        statistics[layer].append(torch.stack([hidden.amin(0), hidden.mean(0), hidden.amax(0)]))

    layers = {name: layer for name, layer in encoder.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
    read_sample()
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in statistics:
            encoder.set_submodule(name, _SmoothedLinear(layer, statistics[layer], mixes))
