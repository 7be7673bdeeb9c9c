"""Corrections as a tagger's training examples: for each unit, the tags that agree with what the user said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from judou.models.tagger.crf import fixed_crf, partial_nll
from judou.models.tagger.network import Tagger
from judou.runtime.units import UNIT_READERS
from judou.tasks import TASKS
from judou.tasks.correction import Correction
from judou.text.windows import overlapping_windows
from judou.training.batches import batches_by_length, padded, sent
from judou.training.processes import own_part

Batch = TypeVar("Batch")

_FEWEST_PASSES, _LEAST_SHARE = 3, 0.05  # over the corrections, and of the steps


class PartialLabels(NamedTuple):
    """A padded batch, in the order of the last arguments of `partial_nll`."""

    allowed: Tensor  # (batch, units, tags)
    path: Tensor
    mask: Tensor

    @classmethod
    def of(cls, corrections: Sequence[Correction], device: torch.device) -> "PartialLabels":
        decisions = torch.tensor(TASKS[corrections[0].sentence.task].tag_decisions)
        allowed = [
            (torch.tensor(sentence.decisions())[:, None] == decisions) | ~torch.tensor(known)[:, None]
            for sentence, known in corrections
        ]
        path, mask = padded([each.sentence.tags() for each in corrections], device)
        return cls(sent(pad_sequence(allowed, batch_first=True, padding_value=True), device), path, mask)


@dataclass(frozen=True)
class _Corrected:
    corrections: list[Correction]


def with_corrections(
    tagger: Tagger,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    corrections: Sequence[Correction],
    batch_tokens: int,
    random: Random,
) -> tuple[list[Batch | _Corrected], Callable[[Batch | _Corrected], Tensor]]:
    """A training's batches with those of the corrections spread among them, and the loss of either kind."""
    spec = tagger.spec
    unit = UNIT_READERS[spec.task](tagger.tokenizer, spec.unknown_id)

    def sizes(correction: Correction) -> list[int]:
        return [len(unit(each)) for each in correction.sentence.units()]

    parts = [part for each in corrections for part in _parts(each, sizes(each), spec.window) if any(part.known)]
    own: list[list[Correction]] = []
    passes = 0
    while parts and (passes < _FEWEST_PASSES or len(own) < _LEAST_SHARE * len(batches)):
        own += batches_by_length(parts, lambda each: sum(sizes(each)), batch_tokens, random)
        passes += 1
    placed: list[tuple[float, Batch | _Corrected]] = [(step / len(batches), b) for step, b in enumerate(batches)]
    placed += (((step + 0.5) / len(own), _Corrected(batch)) for step, batch in enumerate(own))

    crf = tagger.crf or fixed_crf(spec)

    def either_loss(batch: Batch | _Corrected) -> Tensor:
        if not isinstance(batch, _Corrected):
            return loss_of(batch)
        part, weight = own_part(batch.corrections, lambda each: sum(each.known))
        frames = [spec.frame(list(map(unit, each.sentence.units())), spec.default_criterion) for each in part]
        emissions, _ = tagger.emissions(frames)
        nll = partial_nll(crf.to(emissions.device), emissions, *PartialLabels.of(part, emissions.device))
        return weight * nll.sum() / sum(sum(each.known) for each in part)

    return [batch for _, batch in sorted(placed, key=lambda pair: pair[0])], either_loss


def _parts(correction: Correction, sizes: list[int], window: int) -> Iterator[Correction]:
    """One for each window that the runtime would read, known only where its answers are kept."""
    for start, stop, keep_start, keep_stop in overlapping_windows(sizes, window):
        known = [correction.known[place] and keep_start <= place < keep_stop for place in range(start, stop)]
        yield Correction(correction.sentence.part(start, stop), known)
