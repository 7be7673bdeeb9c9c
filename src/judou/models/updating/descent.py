"""Fits a few rows of a table. It takes seconds and scores no dev, so it has no use for the training loop."""

from collections.abc import Callable

import torch
from torch import Tensor

# The corrections' weight grows through the descent, so that in the end nothing else holds them back.
_FIRST_WEIGHT, _LAST_WEIGHT = 10.0, 1000.0


def descend(shape: tuple[int, int], loss_of: Callable[[Tensor, float], Tensor], steps: int, rate: float) -> Tensor:
    """The rows, from zeros on, that minimise `loss_of(rows, the corrections' weight)`."""
    rows = torch.zeros(shape, requires_grad=True)
    optimizer = torch.optim.Adam([rows], rate, betas=(0.8, 0.9))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for weight in torch.logspace(0, 1, steps, _LAST_WEIGHT / _FIRST_WEIGHT) * _FIRST_WEIGHT:
        optimizer.zero_grad()
        loss_of(rows, float(weight)).backward()
        optimizer.step()
        schedule.step()
    return rows.detach()
