"""Levelling keeps a layer's function, and makes it round better."""

import onnxruntime
import pytest
import torch
from onnxruntime.quantization import quantize_dynamic

from judou.models.tagger.smooth_quant import smooth


def spiky(channels):
    """A layer, and rows that each have one large value. Every channel has its turn, so scaling one cannot help."""
    torch.manual_seed(0)
    rows = torch.randn(4 * channels, channels)
    rows += torch.eye(channels).repeat(4, 1) * 40 * rows.sign()
    layer = torch.nn.Linear(channels, 16).requires_grad_(False)
    layer.weight.normal_(std=0.02)  # as in an encoder
    return torch.nn.Sequential(layer), rows


@pytest.mark.parametrize("channels", [7, 24, 64])
def test_mixing_keeps_the_function_at_any_width(channels):
    model, rows = spiky(channels)
    exact = model(rows)
    smooth(model, lambda: model(rows), mixes=True)
    assert torch.allclose(model(rows), exact, atol=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_mixing_rounds_spikes_with_less_error(tmp_path):
    def error(mixes):
        model, rows = spiky(256)
        exact, path = model(rows).numpy(), tmp_path / f"{mixes}.onnx"
        smooth(model, lambda: model(rows), mixes)
        torch.onnx.export(model, (rows,), path, dynamo=False, input_names=["rows"])
        quantize_dynamic(path, path, per_channel=True, reduce_range=True)
        return ((onnxruntime.InferenceSession(path).run(None, {"rows": rows.numpy()})[0] - exact) ** 2).mean()

    assert error(mixes=True) < error(mixes=False) / 2
