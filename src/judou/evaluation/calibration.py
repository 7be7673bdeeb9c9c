"""How well a model's confidence matches the share of its answers that are right."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from judou.data.sentences import TextSet
from judou.evaluation.scoring import criterion_for
from judou.runtime.taggers import Model
from judou.tasks.base import Answer

_BINS = 10
_FEWEST_TO_FIT = 30


def calibration_error(answers: Sequence[Answer]) -> float:
    """The expected calibration error over ten bins of equal width, from 0 to 100."""
    confidence, right = np.array(answers).T
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return 100 * float(np.abs(np.bincount(bins, confidence - right)).sum() / len(answers))


def answers_on(model: Model, text: TextSet) -> Iterator[Answer]:
    """The confidence of each word or inserted mark, and whether it was right."""
    return text.task.answers(model, text.sentences, criterion_for(model, text))


def platt_scaling(answers: Sequence[Answer]) -> list[float]:
    """The slope and the offset that make the log-odds of these confidences true to how often they are right."""
    from scipy.optimize import minimize
    from scipy.special import logit

    if len(answers) < _FEWEST_TO_FIT:
        return [1.0, 0.0]
    confidences, right = np.array(answers).T
    log_odds, signs = logit(confidences.clip(1e-6, 1 - 1e-6)), 2 * right - 1

    def loss(line: NDArray[np.float64]) -> float:
        prior = ((line - [1, 0]) ** 2).sum()  # keeps the line finite if all are right
        return float(np.logaddexp(0, -signs * (line[0] * log_odds + line[1])).sum() + prior)

    return list(minimize(loss, [1, 0], bounds=[(0.05, None), (None, None)]).x.round(4).tolist())
