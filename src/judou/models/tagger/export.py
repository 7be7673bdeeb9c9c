"""A tagger as an ONNX graph that reads one window."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from judou.data.sentences import TextSet
from judou.errors import JudouError
from judou.evaluation.counts import mean_f1
from judou.models.tagger.network import Frame, Tagger
from judou.models.tagger.smooth_quant import smooth
from judou.runtime.taggers import onnx_network

_SAMPLE = 2000  # characters or syllables of each set, from which the ranges of the channels are taken
_TOLERANCE = 1e-2  # on scores of up to about 20; fp32 rounding leaves about 1e-5


class _OneWindow(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, input_ids: Tensor, positions: Tensor) -> Tensor:
        return self.tagger(input_ids[None], positions[None])[0]


def probe_frames(tagger: Tagger) -> list[Frame]:
    """Windows of random tokens, from one unit to the longest, to catch a length that tracing froze."""
    spec, random = tagger.spec, np.random.default_rng(0)
    shapes = [(5, 1), (1, 1), (spec.window // 4, 2), (spec.window, 1)]  # units, and subwords in each
    vocabulary = tagger.tokenizer.get_vocab_size()
    return [spec.frame(random.integers(vocabulary, size=shape).tolist(), spec.default_criterion) for shape in shapes]


def export_onnx(tagger: Tagger, path: Path) -> None:
    """Write the tagger as an ONNX graph from one window's ids to its emissions."""
    with warnings.catch_warnings(action="ignore"):  # the tracer's doubts are settled by `check_against_torch`
        torch.onnx.export(
            _OneWindow(tagger).eval(),
            tuple(map(torch.from_numpy, probe_frames(tagger)[0])),
            path,
            dynamo=False,
            opset_version=17,
            input_names=["input_ids", "positions"],
            output_names=["emissions"],
            dynamic_axes={"input_ids": {0: "subwords"}, "positions": {0: "units"}, "emissions": {0: "units"}},
        )


def check_against_torch(tagger: Tagger, path: Path, frames: Sequence[Frame]) -> float:
    """The largest difference between the ONNX graph's scores and torch's. Too large a one is an error."""
    network = onnx_network(path)
    difference = float(np.max([np.abs(network(*frame) - tagger.network(*frame)).max() for frame in frames]))
    if not difference <= _TOLERANCE:
        raise JudouError(
            f"The ONNX model differs from torch by {difference:.3g}, above {_TOLERANCE}. "
            "Choose an encoder of the BERT, XLM-R or ELECTRA architecture."
        )
    return difference


def export_int8(tagger: Tagger, sample: Sequence[TextSet], path: Path, mixes: bool) -> None:
    """Write int8 weights, smoothed for text like the sample. The tagger cannot be trained or saved afterwards."""
    smooth(tagger.encoder, lambda: mean_f1(tagger.as_model(), [text.head(_SAMPLE) for text in sample]), mixes)
    export_onnx(tagger, path)
    # Seven-bit weights cannot overflow the 16-bit sums of CPUs without VNNI, so a bundle acts alike on both kinds.
    quantize_dynamic(path, path, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)
