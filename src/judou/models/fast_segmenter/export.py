"""Rounds the fast segmenter to integers: exact, so every platform and every batch gives the same words."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from judou.errors import JudouError
from judou.models.fast_segmenter.network import Student
from judou.runtime.segment.flat.features import Indices
from judou.runtime.segment.flat.reference import log_odds_of
from judou.runtime.segment.flat.weights import FlatWeights

_HIDDEN_RANGE = 14_000  # of the sample's hidden sums, so that other text may reach twice as far before 16 bits wrap
_OUTPUT_RANGE = 2047  # sixteen products with 16-bit sums fit in 31 bits
_TOLERANCE = 0.05  # mean difference in a gap's probability
_TINY = 1e-6


@torch.no_grad()
def quantised(student: Student, sample: Indices) -> FlatWeights:
    """`sample` holds the rows of typical text, from which each channel's range is taken."""
    active, sums = map(_array, student.layers(torch.from_numpy(sample).to(student.table.weight.device)))
    table, hidden, bias = map(_array, (student.table.weight, student.hidden.weight, student.hidden.bias))
    row_step = np.maximum(np.abs(table).max(0) / 127, active.max(0) / 254) + _TINY  # (width,)
    rows = np.rint(table / row_step)
    hidden = hidden * np.tile(2 * row_step, 3)  # an activation is half its sum
    reach = np.maximum(np.abs(sums).max(0), np.abs(bias))
    hidden_step = np.maximum(np.abs(hidden).max(1) / 127, reach / _HIDDEN_RANGE) + _TINY  # (units,)
    output, output_bias = _array(student.output.weight)[0] * hidden_step, student.output.bias.item()
    scale = max(float(np.abs(output).max()) / _OUTPUT_RANGE, abs(output_bias) / 2**29)
    return FlatWeights(
        student.vocabulary,
        rows.astype(np.int8),
        np.rint(hidden / hidden_step[:, None]).astype(np.int8),
        np.rint(bias / hidden_step).astype(np.int16),
        np.rint(output / scale).astype(np.int16),
        round(output_bias / scale),
        scale,
    )


@torch.no_grad()
def check_student(student: Student, weights: FlatWeights, sample: Indices) -> float:
    """The mean difference between the probabilities in floats and in integers. A large one is an error."""
    floats = _array(student(torch.from_numpy(sample).to(student.table.weight.device)))
    difference = float(np.abs(expit(floats) - expit(log_odds_of(weights, sample))).mean())
    if not difference <= _TOLERANCE:
        raise JudouError(f"The exported student differs from torch by {difference:.3g}. Lower student.learning_rate.")
    return difference


def _array(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.detach().float().cpu().numpy()
