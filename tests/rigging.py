"""Models that want a given answer, to show that the text contract holds whatever a network says. No torch."""

from copy import copy

import numpy as np

from judou.text.marks import LABELS


def rigged_punctuator(punctuator, label):
    """Wants this label after every word."""
    other = copy(punctuator)
    scores = np.float32([50 * (each == label) + 20 * (each == "PERIOD") for each in LABELS])
    other._network = lambda _, positions: np.tile(scores, (len(positions), 1))
    return other
