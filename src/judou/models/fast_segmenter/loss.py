"""The fast segmenter's loss."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from judou.training.batches import sent


def distillation_loss(log_odds: Tensor, teachers_log_odds: NDArray[np.float32], temperature: float) -> Tensor:
    """The mean binary cross-entropy of each gap against the teacher's softened probability. Gold counts as certain."""
    wanted = sent(teachers_log_odds / temperature, log_odds.device).sigmoid()  # (gaps,)
    return nn.functional.binary_cross_entropy_with_logits(log_odds, wanted)
