"""The fast punctuator as an ONNX graph that goes on from a state.

Weights and activations are rounded to multiples of powers of two, so that every sum is exact in floats. A word's scores
then do not depend on how many words are read in one call, and a stream equals the whole text.
"""

import warnings
from copy import deepcopy
from io import BytesIO

import torch
from torch import Tensor, nn

from judou.models.fast_punctuator.network import MEMORY, WIDTH, Reader
from judou.runtime.punctuate.recurrent import INPUTS, LOOKAHEAD

STATE_SIZE = 2 * MEMORY + LOOKAHEAD * WIDTH

_GRID = 64.0  # steps of an activation in one unit


def _rounded(values: Tensor) -> Tensor:
    return (values * _GRID).round() / _GRID


class _Resumable(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = deepcopy(reader).cpu()
        tables = (table.weight.detach() for table in (self.reader.words, self.reader.pairs))
        self.words, self.pairs = ((table * _GRID).round().clamp(-127, 127).to(torch.int8) for table in tables)
        del self.reader.words, self.reader.pairs
        _round_layer(*map(self.reader.lstm.get_parameter, ("weight_ih_l0", "bias_ih_l0")))
        for layer in (each for each in self.reader.modules() if isinstance(each, nn.Linear)):
            _round_layer(layer.weight, layer.bias)

    def forward(self, words: Tensor, pairs: Tensor, state: Tensor) -> Tensor:
        """The new state, and after it the scores of the words that lie LOOKAHEAD before these."""
        rows = torch.cat([self.words.index_select(0, words), self.pairs.index_select(0, pairs)], -1).float() / _GRID
        hidden, cell, earlier = state.split([MEMORY, MEMORY, LOOKAHEAD * WIDTH])
        known, (hidden, cell) = self.reader.read(rows[:, None], (hidden.view(1, 1, -1), cell.view(1, 1, -1)), _rounded)
        known = torch.cat([earlier.view(LOOKAHEAD, WIDTH), known[:, 0]])
        parts = hidden, cell, known[-LOOKAHEAD:], self.reader.look_ahead(known, _rounded)
        return torch.cat([part.reshape(-1) for part in parts])


@torch.no_grad()
def _round_layer(weight: Tensor, bias: Tensor) -> None:
    """Each row gets eight bits."""
    steps = torch.exp2(torch.log2(weight.abs().amax(1).clamp(min=2**-6) / 127).ceil())
    weight.copy_((weight / steps[:, None]).round() * steps[:, None])
    bias.copy_((bias / steps).round() * steps)


def onnx_graph(reader: Reader) -> bytes:
    """The content of `model.onnx`."""
    graph, ids = BytesIO(), torch.zeros(3, dtype=torch.long)
    # Dev is scored with this graph, under the training's autocast.
    with warnings.catch_warnings(action="ignore"), torch.autocast("cpu", enabled=False):
        torch.onnx.export(
            _Resumable(reader).eval(),
            (ids, ids.clone(), torch.zeros(STATE_SIZE)),
            graph,  # type: ignore[arg-type]  # this exporter takes a file too
            dynamo=False,
            opset_version=17,
            input_names=list(INPUTS),
            output_names=["state_and_scores"],
            dynamic_axes={"words": {0: "time"}, "pairs": {0: "time"}, "state_and_scores": {0: "size"}},
        )
    return graph.getvalue()
