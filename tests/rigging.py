"""Models that want a given answer, to show that the text contract holds whatever a network says. No torch."""

from copy import copy
from dataclasses import replace

import numpy as np

from judou.runtime.punctuate.decoding import Decoder
from judou.text.casing import CASES
from judou.text.marks import LABELS


def rigged_punctuator(punctuator, label):
    """Wants this label after every word."""
    other = copy(punctuator)
    scores = np.float32([50 * (each == label) + 20 * (each == "PERIOD") for each in LABELS])
    other._network = lambda _, positions: np.tile(scores, (len(positions), 1))
    return other


def with_spec(punctuator, **changes):
    other = copy(punctuator)
    other._spec = replace(punctuator._spec, **changes)
    other._decoder = Decoder(other._spec)
    return other


def with_case(punctuator, case):
    """Wants no mark, and this case for every word."""
    other = with_spec(punctuator, spellings={"iphone": "iPhone"})
    scores = np.float32([50, 0, 20, *[0] * (len(LABELS) - 3), *np.eye(CASES)[case]])
    other._network = lambda _, positions: np.tile(scores, (len(positions), 1))
    return other
