"""Is one model better than another on the same sentences, or only lucky?"""

from collections.abc import Sequence
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judou.evaluation.counts import Counts, f1_of, f1_of_sums

_DRAWS = 2000
# Where one model's errors are rarer but larger, both tests find a gain too often in a small set. So the lower bound
# takes only this share of the risk that the confidence allows.
_SHARE_OF_RISK = 0.8


class Gain(NamedTuple):
    """A difference in F1, with its one-sided bounds."""

    value: float
    low: float
    high: float


def paired_gains(ours: Sequence[Counts], theirs: Sequence[Counts], confidence: float) -> tuple[Gain, list[Gain]]:
    """The gain in mean F1 over the sets, and on each, with the wider bounds of two paired tests.

    The bootstrap resamples the sentences. It is too sure of itself where few sentences differ. The permutation test
    swaps the two models' answers to random sentences. It is exact for equal models at any size.
    """
    random = np.random.default_rng(0)
    values = np.array([f1_of(mine) - f1_of(other) for mine, other in zip(ours, theirs, strict=True)])
    resampled = np.array([_resampled(*pair, random) for pair in zip(ours, theirs, strict=True)])  # (sets, draws)
    swapped = np.array([_swapped(*pair, random) for pair in zip(ours, theirs, strict=True)])
    # The draws are a sample too, so each bound lies two of their standard errors further out.
    level = confidence + 2 * sqrt(confidence * (1 - confidence) / _DRAWS)
    levels = np.minimum([level + (1 - _SHARE_OF_RISK) * (1 - confidence), level], 1)  # of the lower and upper bound

    def bounded(value: float, draws: NDArray[np.float64], by_chance: NDArray[np.float64]) -> Gain:
        below, above = np.quantile(np.append(by_chance, -by_chance), levels, method="higher")
        low, high = np.quantile(draws, [1 - levels[0], levels[1]])
        return Gain(*np.round([value, min(low, value - below), max(high, value + above)], 9).tolist())

    return bounded(values.mean(), resampled.mean(0), swapped.mean(0)), list(map(bounded, values, resampled, swapped))


def _resampled(ours: Counts, theirs: Counts, random: np.random.Generator) -> NDArray[np.float64]:
    """Sentences with equal counts are drawn together, so the time hardly grows with the set."""
    kinds, times = np.unique(np.hstack([ours, theirs]), axis=0, return_counts=True)
    sums = random.multinomial(len(ours), times / len(ours), _DRAWS) @ kinds  # (draws, 4)
    return f1_of_sums(sums[:, :2]) - f1_of_sums(sums[:, 2:])


def _swapped(ours: Counts, theirs: Counts, random: np.random.Generator) -> NDArray[np.float64]:
    kinds, times = np.unique(theirs - ours, axis=0, return_counts=True)
    moved = random.binomial(times, 0.5, (_DRAWS, len(times))) @ kinds  # (draws, 2)
    return f1_of_sums(ours.sum(0) + moved) - f1_of_sums(theirs.sum(0) - moved)


def gain_over_seeds(ours: Sequence[Counts], theirs: Sequence[Counts], confidence: float) -> Gain:
    """The gain in mean F1 of paired runs on one set. Luck lies in the sentences and in the seeds."""
    both = np.stack([ours, theirs]).astype(np.float64)  # (2, seeds, sentences, 2)
    random, size, draws = np.random.default_rng(0), both.shape[2], []
    for _ in range(_DRAWS):
        mine, other = f1_of_sums(np.bincount(random.integers(size, size=size), minlength=size) @ both)  # each (seeds,)
        draws.append((mine - other).mean())
    gains = np.subtract(*f1_of_sums(both.sum(2)))  # (seeds,)
    return widened_for_seeds(_bounded(gains.mean(), np.array(draws), confidence), gains.tolist(), confidence)


def widened_for_seeds(by_sentences: Gain, gains: Sequence[float], confidence: float) -> Gain:
    """The seeds' mean gain, with the bounds of `by_sentences` widened for the spread between the seeds.

    The seeds are too few to resample, so their margin comes from Student's t.
    """
    from scipy.special import stdtrit

    value, seeds = fmean(gains), len(gains)
    margin = stdtrit(seeds - 1, confidence) * stdev(gains) / sqrt(seeds) if seeds > 1 else 0
    below, above = (hypot(bound - by_sentences.value, margin) for bound in (by_sentences.low, by_sentences.high))
    return Gain(value, value - below, value + above)


def _bounded(value: float, draws: NDArray[np.float64], confidence: float) -> Gain:
    return Gain(float(value), *np.quantile(draws, [1 - confidence, confidence]).tolist())
