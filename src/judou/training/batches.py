"""Which text an epoch reads, and how it is batched."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, TypeVar

import torch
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
        for example in random.sample(group, len(group)):
            if taken >= share:
                break
            chosen.append(example)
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
    return values.to(device), mask.to(device)
