"""How well a model's confidence matches the share of its answers that are right."""

from collections.abc import Iterator, Sequence

import numpy as np

from judou.data.sentences import TextSet
from judou.evaluation.scoring import criterion_for
from judou.runtime.taggers import Model
from judou.tasks.base import Answer

_BINS = 10


def calibration_error(answers: Sequence[Answer]) -> float:
    """The expected calibration error over ten bins of equal width, from 0 to 100."""
    confidence, right = np.array(answers).T
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return 100 * float(np.abs(np.bincount(bins, confidence - right)).sum() / len(answers))


def answers_on(model: Model, text: TextSet) -> Iterator[Answer]:
    """The confidence of each word or inserted mark, and whether it was right."""
    return text.task.answers(model, text.sentences, criterion_for(model, text))
