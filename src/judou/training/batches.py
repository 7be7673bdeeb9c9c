"""Which text an epoch reads, and how it is batched."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

T = TypeVar("T")


def within_budget(
    corpora: Iterable[Sequence[T]], size: Callable[[T], int], budget: int | None, random: Random
) -> list[T]:
    """A fresh sample for one epoch. Corpora share the budget equally, and what a small one leaves goes to the rest."""
    groups = sorted(corpora, key=lambda group: sum(map(size, group)))
    if budget is None:
        return [example for group in groups for example in group]
    chosen = []
    for index, group in enumerate(groups):
        share, taken = budget / (len(groups) - index), 0
        for place in random.sample(range(len(group)), len(group)):  # by place, since a corpus may be on disk
            if taken >= share:
                break
            chosen.append(example := group[place])
            taken += size(example)
        budget -= taken
    return chosen


def batches_by_length(examples: Sequence[T], length: Callable[[T], int], tokens: int, random: Random) -> list[list[T]]:
    """Batches of like length and at most `tokens` padded tokens, in random order."""
    batches: list[list[T]] = []
    for example in sorted(random.sample(examples, len(examples)), key=length):
        if not batches or (len(batches[-1]) + 1) * length(example) > tokens:
            batches.append([])
        batches[-1].append(example)
    random.shuffle(batches)
    return batches


def padded(rows: Sequence[Any], device: torch.device) -> tuple[Tensor, Tensor]:
    """Pad rows into (rows, longest) values, with a bool mask that has no holes, as pytorch-crf needs."""
    values = pad_sequence([torch.as_tensor(row, dtype=torch.long) for row in rows], batch_first=True)
    mask = torch.arange(values.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return sent(values, device), sent(mask, device)


def filled_places(lengths: Sequence[int], device: torch.device) -> Tensor:
    """Where a flattened batch of padded rows has no padding. Indexing by a mask would wait for the GPU to count."""
    return sent(np.flatnonzero(np.arange(max(lengths)) < np.array(lengths)[:, None]), device)


def sent(values: Tensor | NDArray[Any], device: torch.device) -> Tensor:
    """The values on the device. A copy from ordinary memory would wait until the GPU has done all its work."""
    tensor = torch.as_tensor(values)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)
