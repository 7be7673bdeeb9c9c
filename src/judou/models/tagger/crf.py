"""pytorch-crf with the illegal steps of B/M/E/S forbidden."""

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from torchcrf import CRF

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
