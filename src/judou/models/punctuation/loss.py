"""The loss of a punctuator's case head."""

import torch
from torch import Tensor

from judou.text.casing import UNKNOWN

CASE_WEIGHT = 0.5  # beside the loss of the marks

# For each label, the cases that agree with it.
_AGREEING = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]


def case_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """The mean negative log-probability of the cases that agree with each label, from (words, cases) scores."""
    known = labels != UNKNOWN
    scores, agrees = (
        scores[known].float(),
        torch.tensor(_AGREEING, dtype=torch.bool, device=scores.device)[labels[known]],
    )
    return (scores.logsumexp(1) - scores.masked_fill(~agrees, -torch.inf).logsumexp(1)).sum() / max(len(labels), 1)
