"""Finds text that two groups of sentences share, however it is joined, wrapped or cut into lines.

Each group is read as one stream of units: Chinese letters and digits, or Vietnamese syllables. Text is shared if a run
of 12 units stands in both streams, or a whole sentence of 6 or more stands anywhere in the other stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judou.tasks.sentence import Sentence

SHORTEST_SENTENCE = 6  # units; shorter sentences recur by chance
SHORTEST_RUN = 12

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Shares = NDArray[np.float64]  # of each sentence's units, from 0 to 1
Hashes = NDArray[np.uint64]


def shared_text(large: Sequence[Sentence], small: Sequence[Sentence]) -> tuple[Shares, Shares]:
    """For each sentence of each group, how much of it stands in the other group. Time is linear in the text."""
    ours, theirs = _Stream.of(large), _Stream.of(small)
    our_runs, their_runs = ours.runs(SHORTEST_SENTENCE), theirs.runs(SHORTEST_SENTENCE)
    for length in range(SHORTEST_SENTENCE, SHORTEST_RUN + 1):
        # Only a run that is shared can grow into a longer one that is, so few are left after the first round.
        our_runs = our_runs.among(their_runs.hashes)
        their_runs = their_runs.among(our_runs.hashes)
        telling = our_runs.hashes
        if length < SHORTEST_RUN:
            telling = np.append(ours.whole_sentences(our_runs), theirs.whole_sentences(their_runs))
        ours.mark(our_runs.among(telling))
        theirs.mark(their_runs.among(telling))
        our_runs, their_runs = ours.extended(our_runs), theirs.extended(their_runs)
    return ours.shares(), theirs.shares()


def without_shared_text(sentences: Sequence[Sentence], held_out: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that hold no held-out text."""
    shares, _ = shared_text(sentences, held_out)
    return [sentence for sentence, share in zip(sentences, shares, strict=True) if not share]


@dataclass(frozen=True)
class _Runs:
    """Runs of one length in a stream."""

    length: int
    starts: NDArray[np.int32]
    hashes: Hashes

    def among(self, hashes: Hashes) -> "_Runs":
        found = pd.Series(self.hashes, copy=False).isin(pd.unique(hashes)).to_numpy()
        return _Runs(self.length, self.starts[found], self.hashes[found])


class _Stream:
    def __init__(self, units: NDArray[np.uint32], sizes: list[int]) -> None:
        self._units, self._sizes = units, np.array(sizes, np.int64)
        self._starts = self._sizes.cumsum() - self._sizes
        self._shared = np.zeros(len(units), bool)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "_Stream":
        fingerprints = [sentence.fingerprint() for sentence in sentences]
        return cls(np.frombuffer(b"".join(fingerprints), np.uint32), [len(each) // 4 for each in fingerprints])

    def runs(self, length: int) -> _Runs:
        count = max(0, len(self._units) - length + 1)
        hashes = np.zeros(count, np.uint64)
        for offset in range(length):
            hashes += self._units[offset : offset + count]
            hashes *= _MULTIPLIER
        return _Runs(length, np.arange(count, dtype=np.int32), hashes)

    def extended(self, runs: _Runs) -> _Runs:
        fits = runs.starts + runs.length < len(self._units)
        starts = runs.starts[fits]
        return _Runs(runs.length + 1, starts, (runs.hashes[fits] + self._units[starts + runs.length]) * _MULTIPLIER)

    def whole_sentences(self, runs: _Runs) -> Hashes:
        return runs.hashes[np.isin(runs.starts, self._starts[self._sizes == runs.length], kind="table")]

    def mark(self, runs: _Runs) -> None:
        for offset in range(runs.length):
            self._shared[runs.starts + offset] = True

    def shares(self) -> Shares:
        before = np.zeros(len(self._units) + 1, np.int32)
        self._shared.cumsum(out=before[1:])
        return (before[self._starts + self._sizes] - before[self._starts]) / np.maximum(self._sizes, 1)
