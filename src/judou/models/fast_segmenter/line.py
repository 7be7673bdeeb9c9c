"""The fast segmenter's training text as features. They lie in temporary files, which the system pages in and out."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.runtime.segment.flat.features import MARGIN, REACH, Features, Indices, Vocabulary

_SPACED = 0.01  # of the boundaries get white space, which users' text has and corpora lack
_ARRAYS = 7  # that `_arrays_of` gives


@dataclass(frozen=True)
class Line:
    """All texts end to end, with blanks between them."""

    features: Features
    targets: NDArray[np.float16]  # NaN at a blank
    starts: Indices
    ends: Indices

    def gaps_of(self, texts: Indices) -> Indices:
        """The positions of these texts, each with the blank before and after it."""
        sizes = self.ends[texts] - self.starts[texts] + 2
        return np.repeat(self.starts[texts] - 1 + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())

    def first_gaps_of(self, texts: Indices, count: int) -> Indices:
        """The first so many of those positions."""
        enough = (self.ends[texts] - self.starts[texts]).cumsum().searchsorted(count) + 1
        return self.gaps_of(texts[:enough])[:count]


def line_of(parts: Iterable[SoftLabels], vocabulary: Vocabulary, random: np.random.Generator) -> Line:
    """The line of all the parts, of which there must be one."""
    with ExitStack() as stack:
        files, size = [stack.enter_context(TemporaryFile()) for _ in range(_ARRAYS)], 0
        for part in parts:
            arrays = _arrays_of(part, vocabulary, random, size)
            for file, values in zip(files, arrays, strict=True):
                file.write(values.tobytes())
                file.flush()
            size += len(arrays[0])
        letters, pair_rows, words, cuts, targets, starts, ends = (
            np.asarray(np.memmap(file, like.dtype, "r")).reshape(-1, *like.shape[1:])
            for file, like in zip(files, arrays, strict=True)
        )
    return Line(Features(letters, pair_rows, words.T, cuts), targets, starts, ends)


def _arrays_of(labels: SoftLabels, vocabulary: Vocabulary, random: np.random.Generator, at: int) -> list[NDArray[Any]]:
    count, lasts = len(labels.codes), labels.lengths.cumsum() - 1
    blanks = ((labels.log_odds > 0) & (random.random(count) < _SPACED)) * random.integers(1, REACH + 1, count)
    blanks[lasts] = REACH
    places = MARGIN + (blanks + 1).cumsum() - blanks - 1
    size = places[-1] + 1 + MARGIN
    letters, targets = np.zeros(size, np.uint16), np.full(size, np.nan, np.float16)
    letters[places], targets[places] = vocabulary.alphabet.take(labels.codes, mode="clip"), labels.log_odds
    found, starts, ends = vocabulary.features(letters), places[lasts - labels.lengths + 1], places[lasts] + 1
    return [found.letters, found.pair_rows, found.words.T, found.cuts, targets, at + starts, at + ends]
