"""pytorch-crf with the illegal steps of B/M/E/S forbidden, and with labels that are known only in part."""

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


def bmes_crf() -> CRF:
    """A CRF over B/M/E/S that allows only the sequences that spell words."""
    crf, tags = CRF(len(TAGS), batch_first=True), range(len(TAGS))
    parametrize.register_parametrization(crf, "start_transitions", _Forbid([tag in OPENING for tag in tags]))
    parametrize.register_parametrization(crf, "end_transitions", _Forbid([tag in CLOSING for tag in tags]))
    parametrize.register_parametrization(crf, "transitions", _Forbid([[may_follow(a, b) for b in tags] for a in tags]))
    return crf


def fixed_crf(spec: Spec) -> CRF:
    """A CRF with a bundle's scores, which are not trained."""
    crf = CRF(len(spec.start), batch_first=True).requires_grad_(False)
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
