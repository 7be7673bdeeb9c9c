"""Muon for the hidden matrices and AdamW for the rest. It learns more from each word than AdamW alone.

torch's own Muon is a second optimiser, where the training loop takes one, and works in bf16, which many CPUs lack.
"""

from typing import Any

import torch
from torch import Tensor

from judou.models.fast_punctuator.network import Reader
from judou.models.fast_punctuator.settings import FastPunctuatorSettings

_MOMENTUM, _MATRIX_DECAY = 0.9, 0.1
_WORD_RATE, _PAIR_RATE = 4, 2  # times the learning rate, since a row is seldom read


class MuonAdamW(torch.optim.AdamW):
    """The last group of parameters holds the matrices."""

    def __init__(self, reader: Reader, settings: FastPunctuatorSettings) -> None:
        def group(parameters: list[Any], factor: float, decay: float) -> dict[str, Any]:
            rate = factor * settings.learning_rate
            return {"params": parameters, "lr": rate, "initial_lr": rate, "weight_decay": decay}

        hidden = [
            each for layer in (reader.lstm, reader.merge, reader.widen, reader.narrow) for each in layer.parameters()
        ]
        groups = [
            group([*reader.output.parameters(), *(each for each in hidden if each.ndim == 1)], 1, 0),
            group([reader.words.weight], _WORD_RATE, settings.weight_decay),
            group([reader.pairs.weight], _PAIR_RATE, settings.weight_decay),
            group([each for each in hidden if each.ndim == 2], 1, _MATRIX_DECAY),
        ]
        super().__init__(groups, betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Move the matrices, and leave them no gradient for AdamW."""
        group = self.param_groups[-1]
        for matrix in group["params"]:
            state = self.state[matrix]
            momentum = state.setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 1 - _MOMENTUM)
            state.setdefault("step", torch.zeros(()))  # AdamW looks for it when it loads a checkpoint
            update, matrix.grad = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM)), None
            size = 0.2 * max(matrix.shape) ** 0.5  # that of a step of AdamW
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"] * size)
        return super().step(closure)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Brings all singular values near 1, by five Newton-Schulz steps with the coefficients of Jordan et al. (2024)."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
