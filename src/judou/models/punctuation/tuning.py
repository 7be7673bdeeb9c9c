"""What dev chooses once a network is trained: how readily it inserts a mark, and how sure it says it is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from judou.data.sentences import TextSet
from judou.evaluation.calibration import answers_on, platt_scaling
from judou.evaluation.counts import mean_f1
from judou.runtime.punctuate.punctuator import Punctuator
from judou.runtime.spec import Ids, Network, Spec


def tuned(
    spec: Spec, tokenizer: Tokenizer, network: Network, dev: Sequence[TextSet], biases: Sequence[float]
) -> tuple[Spec, float]:
    """The spec with the bias that dev likes best and with calibrated confidences, and its F1."""
    answers: dict[bytes, NDArray[np.float32]] = {}

    def read_once(ids: Ids, positions: Ids) -> NDArray[np.float32]:
        if (key := ids.tobytes() + positions.tobytes()) not in answers:
            answers[key] = network(ids, positions)
        return answers[key]

    specs = [replace(spec, mark_bias=bias, calibration=[1.0, 0.0]) for bias in biases]
    scores = [mean_f1(Punctuator(each, tokenizer, read_once), dev) for each in specs]
    best = specs[scores.index(max(scores))]
    given = [answer for text in dev for answer in answers_on(Punctuator(best, tokenizer, read_once), text)]
    return replace(best, calibration=platt_scaling(given)), max(scores)
