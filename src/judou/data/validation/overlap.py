"""Finds text that two groups of sentences share, however it is joined, wrapped or cut into lines.

Each group is read as one stream of units: Chinese letters and digits, or Vietnamese syllables. Text is shared if a run
of 12 units stands in both streams, or a whole sentence of 6 or more stands anywhere in the other stream.

Set phrases do not count: a disclaimer or a template stands in many sentences, and gives none of them away.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judou.tasks.sentence import Sentence
from judou.text.codes import Flags

SHORTEST_SENTENCE = 6  # units; shorter sentences recur by chance
SHORTEST_RUN = 12
# A run of 6 units is a set phrase if more different sentences than this have it.
MOST_HELD_OUT, MOST_TRAINED = 2, 20

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Shares = NDArray[np.float64]  # of each sentence's units, from 0 to 1
Hashes = NDArray[np.uint64]


def shared_text(trained: Sequence[Sentence], held_out: Sequence[Sentence]) -> tuple[Shares, Shares]:
    """For each sentence of each group, how much of it stands in the other group. Time is linear in the text."""
    ours, theirs = _Stream(trained), _Stream(held_out)
    our_runs, their_runs = ours.runs(SHORTEST_SENTENCE), theirs.runs(SHORTEST_SENTENCE)
    our_runs = our_runs.among(their_runs.hashes)
    phrases = np.append(ours.frequent(our_runs, MOST_TRAINED), theirs.frequent(their_runs, MOST_HELD_OUT))
    own_before = theirs.count_before(~theirs.covered(their_runs.among(phrases)))  # units that are in no set phrase
    our_shared, their_shared = ours.repeats(theirs), theirs.repeats(ours)
    for length in range(SHORTEST_SENTENCE, SHORTEST_RUN + 1):
        # Only a run that is shared can grow into a longer one that is, so few are left after the first round.
        our_runs = our_runs.among(their_runs.hashes)
        their_runs = their_runs.among(our_runs.hashes)
        own_units = own_before[their_runs.starts + length] - own_before[their_runs.starts]
        telling = their_runs.where(own_units >= SHORTEST_SENTENCE)
        if length < SHORTEST_RUN:
            telling = telling.among(np.append(ours.whole_sentences(our_runs), theirs.whole_sentences(their_runs)))
        our_shared |= ours.covered(our_runs.among(telling.hashes))
        their_shared |= theirs.covered(telling)
        our_runs, their_runs = ours.extended(our_runs), theirs.extended(their_runs)
    return ours.shares(our_shared), theirs.shares(their_shared)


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
        return self.where(pd.Series(self.hashes, copy=False).isin(pd.unique(hashes)).to_numpy())

    def where(self, kept: Flags) -> "_Runs":
        return _Runs(self.length, self.starts[kept], self.hashes[kept])


class _Stream:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        fingerprints = [sentence.fingerprint() for sentence in sentences]
        self._units = np.frombuffer(b"".join(fingerprints), np.uint32)
        self._sizes = np.array([len(each) // 4 for each in fingerprints], np.int64)
        self._starts = self._sizes.cumsum() - self._sizes
        self._identities = np.array(list(map(hash, fingerprints)), np.int64)  # equal for copies of a sentence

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

    def frequent(self, runs: _Runs, most: int) -> Hashes:
        """The runs that start in more than so many different sentences."""
        owners = self._identities[self._starts.searchsorted(runs.starts, "right") - 1]
        counts = pd.DataFrame({"run": runs.hashes, "owner": owners}).drop_duplicates()["run"].value_counts(sort=False)
        return counts.index[counts > most].to_numpy(np.uint64)

    def repeats(self, other: "_Stream") -> Flags:
        """The units of the sentences that are sentences of the other stream too."""
        found = pd.Series(self._identities).isin(other._identities).to_numpy()
        return np.repeat(found & (self._sizes >= SHORTEST_SENTENCE), self._sizes)

    def covered(self, runs: _Runs) -> Flags:
        flags = np.zeros(len(self._units), bool)
        for offset in range(runs.length):
            flags[runs.starts + offset] = True
        return flags

    def count_before(self, flags: Flags) -> NDArray[np.int32]:
        before = np.zeros(len(self._units) + 1, np.int32)
        flags.cumsum(out=before[1:])
        return before

    def shares(self, flags: Flags) -> Shares:
        before = self.count_before(flags)
        return (before[self._starts + self._sizes] - before[self._starts]) / np.maximum(self._sizes, 1)
