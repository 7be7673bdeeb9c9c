"""Is one model better than another on the same sentences, or only lucky?"""

from collections.abc import Iterable, Sequence
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judou.corpus.sentences import TextSet
from judou.evaluation.scoring import predict
from judou.runtime.bundle import Model
from judou.text.bmes import spans_of_words

Counts = NDArray[np.int64]  # (sentences, 2): the right answers, and the gold and predicted ones together

_DRAWS = 2000


class Gain(NamedTuple):
    """A difference in F1, with its one-sided bounds."""

    value: float
    low: float
    high: float


def sentence_counts(model: Model, text: TextSet) -> Counts:
    return counts_of(text, predict(model, text))


def counts_of(text: TextSet, predicted: list[list[str]]) -> Counts:
    """Of words, or of marks on the unbroken text: what `score` counts, a sentence at a time."""
    answers = _marks if any(sentence.labels for sentence in text.sentences) else _spans
    gold = (answers(sentence.labels or sentence.words) for sentence in text.sentences)
    pairs = zip(gold, map(answers, predicted), strict=True)
    return np.array([(len(wanted & given), len(wanted) + len(given)) for wanted, given in pairs], np.int64)


def packed(counts: Counts) -> str:
    """For JSON, where a list would take a line for each number."""
    return " ".join(map(str, counts.ravel()))


def unpacked(text: str) -> Counts:
    return np.array(text.split(), np.int64).reshape(-1, 2)


def f1_of(counts: Counts) -> float:
    return float(_f1(counts.sum(0)))


def paired_gains(ours: Sequence[Counts], theirs: Sequence[Counts], confidence: float) -> tuple[Gain, list[Gain]]:
    """The gain in mean F1 over the sets, and on each. Each draw takes the same sentences for both models."""
    random, values, draws = np.random.default_rng(0), [], []
    for mine, other in zip(ours, theirs, strict=True):
        both, size = np.hstack([mine, other]), len(mine)
        sums = np.array([np.bincount(random.integers(size, size=size), minlength=size) @ both for _ in range(_DRAWS)])
        values.append(f1_of(mine) - f1_of(other))
        draws.append(_f1(sums[:, :2]) - _f1(sums[:, 2:]))
    each = [_bounded(value, drawn, confidence) for value, drawn in zip(values, draws, strict=True)]
    return _bounded(sum(values) / len(values), np.mean(draws, 0), confidence), each


def gain_over_seeds(ours: Sequence[Counts], theirs: Sequence[Counts], confidence: float) -> Gain:
    """The gain in mean F1 of paired runs on one set. Luck lies in the sentences and in the seeds."""
    both = np.stack([ours, theirs]).astype(np.float64)  # (2, seeds, sentences, 2)
    random, size, draws = np.random.default_rng(0), both.shape[2], []
    for _ in range(_DRAWS):
        mine, other = _f1(np.bincount(random.integers(size, size=size), minlength=size) @ both)  # each (seeds,)
        draws.append((mine - other).mean())
    gains = np.subtract(*_f1(both.sum(2)))  # (seeds,)
    return widened(_bounded(gains.mean(), np.array(draws), confidence), gains.tolist(), confidence)


def widened(by_sentences: Gain, gains: Sequence[float], confidence: float) -> Gain:
    """The seeds' mean gain. They are too few to resample, so Student's t widens the margins that the sentences give."""
    from scipy.special import stdtrit

    value, seeds = fmean(gains), len(gains)
    margin = stdtrit(seeds - 1, confidence) * stdev(gains) / sqrt(seeds) if seeds > 1 else 0
    below, above = (hypot(bound - by_sentences.value, margin) for bound in (by_sentences.low, by_sentences.high))
    return Gain(value, value - below, value + above)


def _bounded(value: float, draws: NDArray[np.float64], confidence: float) -> Gain:
    return Gain(float(value), *np.quantile(draws, [1 - confidence, confidence]).tolist())


def _f1(sums: NDArray[Any]) -> NDArray[np.float64]:
    return 200 * sums[..., 0] / np.maximum(sums[..., 1], 1)


def _spans(words: Iterable[str]) -> set[object]:
    return set(spans_of_words(words))


def _marks(labels: Iterable[str]) -> set[object]:
    return {(place, label) for place, label in enumerate(labels) if label != "O"}
