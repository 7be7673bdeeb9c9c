"""Puts into the training text what users' text has and corpora seldom do: Latin words, emoji and lists of numbers."""

import numpy as np

from judou.models.fast_segmenter.soft_labels import CERTAIN, SoftLabels
from judou.models.fast_segmenter.word_lists import IDEOGRAPH
from judou.text.codes import codes_of, plane_flags

SYMBOL = "☺"  # stands for every emoji and symbol, as `a` does for Latin letters and `0` for digits

_SHARE = 0.01  # of the boundaries between two Chinese characters
_SHARE_AT_START = 0.2  # of those after a text's first character, as in a short query
_INSERTS = [
    *(["a" * length] for length in range(2, 9)),
    *([SYMBOL] * count for count in (1, 1, 2, 3)),
    *(["，", "0" * length, "，", "0" * length, "，"] for length in (1, 2, 4)),
]


def with_inserts(labels: SoftLabels, random: np.random.Generator) -> SoftLabels:
    """The same labels, with such words at some boundaries. Without them the model joins these to their neighbours."""
    is_ideograph = np.append(plane_flags(IDEOGRAPH).take(labels.codes, mode="clip"), True)
    fits = (labels.log_odds > 0) & is_ideograph[:-1] & is_ideograph[1:]
    shares = np.full(len(fits), _SHARE)
    shares[labels.lengths.cumsum() - labels.lengths] = _SHARE_AT_START
    before = np.flatnonzero(fits & (random.random(len(fits)) < shares))
    inserts = [_INSERTS[index] for index in random.integers(len(_INSERTS), size=len(before))]
    words = [word for each in inserts for word in each]
    places = np.repeat(before, np.array([sum(map(len, each)) for each in inserts], int))
    odds = [CERTAIN if index == len(word) else -CERTAIN for word in words for index in range(1, len(word) + 1)]
    added = np.bincount(labels.lengths.cumsum().searchsorted(places, "right"), minlength=len(labels.lengths))
    return SoftLabels(
        np.insert(labels.codes, places + 1, codes_of("".join(words))),
        np.insert(labels.log_odds, places + 1, odds),
        labels.lengths + added,
    )
