"""The fast segmenter's loss."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn


def distillation_loss(log_odds: Tensor, teachers_log_odds: NDArray[np.float32], temperature: float) -> Tensor:
    """The mean binary cross-entropy of each gap against the teacher's softened probability. Gold counts as certain."""
    wanted = log_odds.new_tensor(teachers_log_odds / temperature).sigmoid()  # (gaps,)
    return nn.functional.binary_cross_entropy_with_logits(log_odds, wanted)
