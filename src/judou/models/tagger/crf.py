"""pytorch-crf with the illegal steps of B/M/E/S forbidden, and with labels that are known only in part."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from torchcrf import CRF

from judou.runtime.spec import Spec
from judou.text.bmes import CLOSING, OPENING, TAGS, may_follow

# Finite, since -inf gives NaN gradients; no emission comes near it.
FORBIDDEN = -1e4


class _Forbid(nn.Module):
    allowed: Tensor

    def __init__(self, allowed: list[bool] | list[list[bool]]) -> None:
        super().__init__()
        self.register_buffer("allowed", torch.tensor(allowed), persistent=False)

    def forward(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(~self.allowed, FORBIDDEN)


class Crf(CRF):
    """pytorch-crf's module, batch first. Its own sum waits for a GPU at every unit, so a GPU gets another."""

    def __init__(self, tags: int) -> None:
        super().__init__(tags, batch_first=True)

    def forward(self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None, reduction: str = "sum") -> Tensor:
        if emissions.is_cpu or mask is None or reduction not in ("none", "token_mean"):
            return cast(Tensor, super().forward(emissions, tags, mask, reduction))
        each = log_likelihoods(self, emissions, tags, mask)
        return each if reduction == "none" else each.sum() / mask.sum()


def log_likelihoods(crf: CRF, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
    """(batch,): the log-probability of each row's tags, with no value read back from the device."""
    start, transitions, end = crf.start_transitions, crf.transitions, crf.end_transitions
    steps = transitions[tags[:, :-1], tags[:, 1:]]  # (batch, units - 1)
    scores = emissions.gather(2, tags[..., None])[..., 0] + torch.cat([start[tags[:, :1]], steps], 1)
    last_tags = tags.gather(1, mask.sum(1, keepdim=True) - 1)[:, 0]
    first, *later = emissions.unbind(1)
    alpha = start + first  # (batch, tags)
    for own, filled in zip(later, mask[:, 1:, None].unbind(1), strict=True):
        alpha = torch.where(filled, (alpha[..., None] + transitions).logsumexp(1) + own, alpha)
    return scores.masked_fill(~mask, 0).sum(1) + end[last_tags] - (alpha + end).logsumexp(1)


def bmes_crf() -> CRF:
    """A CRF over B/M/E/S that allows only the sequences that spell words."""
    crf, tags = Crf(len(TAGS)), range(len(TAGS))
    parametrize.register_parametrization(crf, "start_transitions", _Forbid([tag in OPENING for tag in tags]))
    parametrize.register_parametrization(crf, "end_transitions", _Forbid([tag in CLOSING for tag in tags]))
    parametrize.register_parametrization(crf, "transitions", _Forbid([[may_follow(a, b) for b in tags] for a in tags]))
    return crf


def fixed_crf(spec: Spec) -> CRF:
    """A CRF with a bundle's scores, which are not trained."""
    crf = Crf(len(spec.start)).requires_grad_(False)
    scores = {"start_transitions": spec.start, "transitions": spec.transitions, "end_transitions": spec.end}
    crf.load_state_dict({name: torch.tensor(value) for name, value in scores.items()})
    return crf


def partial_nll(crf: CRF, emissions: Tensor, allowed: Tensor, path: Tensor, mask: Tensor) -> Tensor:
    """(batch,): minus the logarithm of the summed probability of all paths through the allowed tags.

    `emissions` and `allowed` are (batch, units, tags). `path` is any one allowed path. Its score cancels, and leaves
    the difference between the two normalisers.
    """
    both = torch.cat([emissions.masked_fill(~allowed, FORBIDDEN), emissions])
    among_allowed, among_all = crf(both, path.repeat(2, 1), mask.repeat(2, 1), reduction="none").chunk(2)
    return among_allowed - among_all
