"""The fast segmenter as an ONNX graph in integers: exact, so a gap's score cannot depend on its place in a batch."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from judou.errors import JudouError
from judou.models.fast_segmenter.network import Student
from judou.runtime.bundle import onnx_student
from judou.runtime.segment.ngrams import Rows

Floats = NDArray[np.float32]

_WEIGHT_STEPS = 63  # seven bits cannot overflow the 16-bit sums of CPUs without VNNI
_MIDDLE = 128  # stands for 0 where values have a sign
_LOG_ODDS_STEP = np.array([0.1], np.float32)
_TOLERANCE = 0.05  # mean difference in a gap's probability
_TINY = 1e-6


class _Graph:
    """A chain of nodes, each of which reads the one before and some constants."""

    def __init__(self, start: str) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.last = start

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def add(
        self, operator: str, *constants: Any, first: tuple[str, ...] = (), name: str = "", **attributes: Any
    ) -> None:
        inputs = [*first, self.last, *map(self.constant, constants)]
        self.last = name or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [self.last], **attributes))

    def convolution(self, layer: Any, steps: tuple[Floats, Floats], zeros: tuple[int, int]) -> None:
        """`steps` and `zeros` say what the input's and the output's bytes mean. A zero of 0 is also the ReLU."""
        (step_in, step_out), (zero_in, zero_out) = steps, map(np.uint8, zeros)
        weights = _array(layer.weight).reshape(len(step_out), -1, len(step_in)) * step_in  # (out, taps, in)
        bias = _array(layer.bias)
        step = np.maximum(np.abs(weights).max((1, 2)) / _WEIGHT_STEPS, np.abs(bias) * _TINY + _TINY**2)  # (out,)
        kernel = np.rint(weights / step[:, None, None]).astype(np.int8).transpose(0, 2, 1)[..., None]
        one, sums = np.float32(1), np.rint(bias / step).astype(np.int32)
        self.add(
            "QLinearConv", one, zero_in, kernel, step / step_out, np.zeros(len(step), np.int8), one, zero_out, sums
        )


def export_student(student: Student, sample: Rows, path: Path) -> None:
    """`sample` is typical input, from which each channel's range is taken."""
    table, order = _array(student.table.weight), student.ngrams.order
    step = np.abs(table).max(0) / 127 + _TINY  # (embedding,)
    graph = _Graph("rows")
    graph.add("Gather", first=(graph.constant((np.rint(table / step) + _MIDDLE).astype(np.uint8)),))
    graph.add("Reshape", [1, -1, 1, order * len(step)])
    graph.add("Transpose", perm=[0, 3, 1, 2])  # ONNX Runtime convolves with channels last, and drops this again
    step, zero = np.tile(step, order), _MIDDLE
    for layer, hidden in zip(student.convolutions, student.activations(torch.from_numpy(sample)), strict=True):
        next_step = _array(hidden).max(0) / 255 + _TINY  # (width,)
        graph.convolution(layer, (step, next_step), (zero, 0))
        step, zero = next_step, 0
    graph.convolution(student.output, (step, _LOG_ODDS_STEP), (zero, _MIDDLE))
    graph.add("Transpose", perm=[0, 2, 3, 1])
    graph.add("Reshape", [-1])
    graph.add("DequantizeLinear", _LOG_ODDS_STEP[0], np.uint8(_MIDDLE), name="log_odds")
    rows = helper.make_tensor_value_info("rows", TensorProto.INT32, ["positions", order])
    log_odds = helper.make_tensor_value_info("log_odds", TensorProto.FLOAT, ["gaps"])
    whole = helper.make_graph(graph.nodes, "student", [rows], [log_odds], graph.constants)
    onnx.save(helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


def check_student(student: Student, sample: Rows, path: Path) -> float:
    """The mean difference between the two runtimes' probabilities."""
    ours, theirs = (torch.from_numpy(network(sample)).sigmoid() for network in (onnx_student(path), student.network))
    difference = (ours - theirs).abs().mean().item()
    if not difference <= _TOLERANCE:
        raise JudouError(f"The ONNX student differs from torch by {difference:.3g}. Lower student.learning_rate.")
    return difference


def _array(tensor: torch.Tensor) -> Floats:
    return tensor.detach().cpu().numpy()
