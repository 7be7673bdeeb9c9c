"""Soft labels on disk, which are written and read a part at a time."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from judou.models.fast_segmenter.soft_labels import SoftLabels

PART = 4_000_000  # characters in memory at once; counting their words takes some hundred bytes for each

_TYPES = {"codes": "<u4", "log_odds": "<f2", "lengths": "<i8"}


class StoredLabels:
    """The labels in a folder. Each pass over them reads their parts anew."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lengths = np.fromfile(folder / "lengths.bin", _TYPES["lengths"])

    @classmethod
    def write(cls, parts: Iterable[SoftLabels], folder: Path) -> "StoredLabels":
        """Write the parts end to end. The files do not show where one ended."""
        for name in _TYPES:
            (folder / f"{name}.bin").write_bytes(b"")
        for part in parts:
            for name, kind in _TYPES.items():
                with (folder / f"{name}.bin").open("ab") as file:
                    file.write(np.asarray(getattr(part, name), kind).tobytes())
        return cls(folder)

    def __iter__(self) -> Iterator[SoftLabels]:
        offsets = np.append(0, self.lengths.cumsum())
        firsts = np.flatnonzero(np.diff(offsets[:-1] // PART, prepend=-1))
        for first, stop in pairwise([*firsts, len(self.lengths)]):
            span = int(offsets[first]), int(offsets[stop] - offsets[first])
            yield SoftLabels(self._read("codes", *span), self._read("log_odds", *span), self.lengths[first:stop])

    def _read(self, name: str, start: int, count: int) -> np.ndarray:
        kind = np.dtype(_TYPES[name])
        return np.fromfile(self._folder / f"{name}.bin", kind, count, offset=start * kind.itemsize)
