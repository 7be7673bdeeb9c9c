"""F1 from counts of each sentence, which can be pooled and resampled."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judou.data.sentences import FEWEST_TO_JUDGE, TextSet
from judou.evaluation.scoring import predict
from judou.runtime.taggers import Model

Counts = NDArray[np.int64]  # (sentences, 2): the right answers, and the gold and predicted ones together


def sentence_counts(model: Model, text: TextSet) -> Counts:
    """Run the model on a set, and count its answers."""
    return counts_of(text, predict(model, text))


def counts_by_set(model: Model, sets: Iterable[TextSet]) -> dict[str, Counts]:
    """The model's counts on each set, by the set's name."""
    return {text.name: sentence_counts(model, text) for text in sets}


def case_counts(model: Model, sets: Iterable[TextSet]) -> dict[str, Counts]:
    """The model's counts of capitals on each set that has case."""
    found = {text.name: text.task.case_counts(model, text.sentences) for text in sets}
    return {name: np.array(counts, np.int64) for name, counts in found.items() if counts}


def counts_of(text: TextSet, predicted: list[list[str]], left_out: Sequence[set[int]] = ()) -> Counts:
    """Count words, or marks on the unbroken text, as `score` does, but a sentence at a time.

    `left_out` has some units of each sentence. A word or a mark that touches one is not counted.
    """
    counts = []
    for sentence, ours, units in zip(text.sentences, predicted, left_out or [set()] * len(predicted), strict=True):
        wanted, given = sentence.items(), sentence.with_gold(ours).items()
        ignored = {item for item in wanted | given if not units.isdisjoint(range(item[0], item[1]))} if units else set()
        wanted, given = wanted - ignored, given - ignored
        counts.append((len(wanted & given), len(wanted) + len(given)))
    return np.array(counts, np.int64)


def pooled(counts: Mapping[str, Counts]) -> dict[str, Counts]:
    """Join the sets that are too small to judge by, so that none weighs as much as a large one in a mean.

    If they are too small even together, they join the smallest of the other sets. A pool is named `a + b`.
    """
    sizes = {name: len(each) for name, each in counts.items() if len(each)}
    small = [name for name in sizes if sizes[name] < FEWEST_TO_JUDGE]
    large = [name for name in sizes if name not in small]
    if small and large and sum(sizes[name] for name in small) < FEWEST_TO_JUDGE:
        small.insert(0, min(large, key=sizes.__getitem__))
    groups = [[name] for name in large if name not in small] + ([small] if small else [])
    return {" + ".join(group): np.concatenate([counts[name] for name in group]) for group in groups}


def mean_of(counts: Mapping[str, Counts]) -> float:
    """The mean F1 of the sets, once the small ones are pooled."""
    return fmean(map(f1_of, pooled(counts).values()))


def mean_f1(model: Model, sets: Sequence[TextSet]) -> float:
    """The model's mean F1 on the sets, once the small ones are pooled."""
    return mean_of(counts_by_set(model, sets))


def f1_of(counts: Counts) -> float:
    """The F1 of all the sentences together, from 0 to 100."""
    return float(f1_of_sums(counts.sum(0)))


def f1_of_sums(sums: NDArray[Any]) -> NDArray[np.float64]:
    """(..., 2) summed counts to (...) F1."""
    return 200 * sums[..., 0] / np.maximum(sums[..., 1], 1)


def packed(counts: Counts) -> str:
    """Counts as a string for JSON, where a list would take a line for each number."""
    return " ".join(map(str, counts.ravel()))


def unpacked(text: str) -> Counts:
    """The counts that `packed` wrote."""
    return np.array(text.split(), np.int64).reshape(-1, 2)
