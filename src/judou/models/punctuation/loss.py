"""The loss of a punctuator's case head."""

import torch
from torch import Tensor

from judou.training.batches import sent

CASE_WEIGHT = 0.5  # beside the loss of the marks

# For each label, the cases that agree with it. All agree with UNKNOWN, the last, which so costs nothing.
_AGREEING = torch.tensor([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]], dtype=torch.bool)


def case_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """The mean negative log-probability of the cases that agree with each label, from (words, cases) scores."""
    scores, agrees = scores.float(), sent(_AGREEING, scores.device)[labels]
    return (scores.logsumexp(1) - scores.masked_fill(~agrees, -torch.inf).logsumexp(1)).sum() / max(len(labels), 1)
