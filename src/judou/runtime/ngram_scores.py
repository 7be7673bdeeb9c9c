"""What a tagger has learnt from corrections: scores that runs of units add to its network's."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .spec import Ids, Network

# The first and last unit of each run, counted from the unit whose tag it scores. The widest is last.
RUNS = ((-1, 0), (0, 1), (1, 2), (-1, 1), (0, 2), (-1, 2))

Keys = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)


def run_keys(ids: Ids, positions: Ids) -> Keys:
    """(units, runs): a hash of each run around each unit of one frame, and of the frame's criterion."""
    hashed = _mixed(ids.astype(np.uint64) + np.uint64(1))
    units, count = np.pad(np.add.reduceat(hashed[:-1], positions), (1, 2)), len(positions)
    keys = np.empty((count, len(RUNS)), np.uint64)
    for column, (first, last) in enumerate(RUNS):
        key = np.full(count, hashed[positions[0] - 1]) + np.uint64(column)
        for offset in range(first + 1, last + 2):
            key = _mixed(key) + units[offset : offset + count]
        keys[:, column] = key
    return keys


def _mixed(keys: Keys) -> Keys:
    keys = keys * _ODD
    return keys ^ (keys >> np.uint64(29))


@dataclass(frozen=True)
class NgramScores:
    """A score for each tag, by the key of a run."""

    keys: Keys  # sorted, and not empty
    scores: NDArray[np.float32]  # (keys, tags)

    def of(self, keys: Keys) -> NDArray[np.float32]:
        """The scores of each key; zeros for an unknown one."""
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return self.scores[places] * (self.keys[places] == keys)[..., None]

    def added_to(self, scores: NDArray[np.float32], keys: Keys) -> NDArray[np.float32]:
        """A network's scores with those of the units' runs. Its scores of the cases, after the tags', stay."""
        added = self.of(keys).sum(1)
        return scores + np.pad(added, ((0, 0), (0, scores.shape[1] - added.shape[1])))

    def save(self, path: Path) -> None:
        """As one array of records, since the same scores must give the same bytes."""
        table = np.empty(len(self.keys), [("key", "<u8"), ("scores", "<f4", self.scores.shape[1:])])
        table["key"], table["scores"] = self.keys, self.scores
        np.save(path, table)

    @classmethod
    def load(cls, path: Path) -> "NgramScores":
        table = np.load(path)
        return cls(table["key"].copy(), table["scores"].copy())


@dataclass(frozen=True)
class CorrectedNetwork:
    """A network with those scores added."""

    network: Network
    table: NgramScores

    def __call__(self, ids: Ids, positions: Ids) -> NDArray[np.float32]:
        return self.table.added_to(self.network(ids, positions), run_keys(ids, positions))
