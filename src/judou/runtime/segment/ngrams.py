"""The input of a convolutional bundle: at each character, a table row for it and for each n-gram around it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Codes

Letters = NDArray[np.int64]
Rows = NDArray[np.int32]

BLANK, UNKNOWN = 0, 1  # the letters of white space and of a character that training never saw; UNKNOWN is a row too
SLOT_BITS = 21

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Ngrams:
    """`alphabet` maps a code point to its letter. `slots` holds the hashes that have a row: of bigrams, and so on."""

    def __init__(self, alphabet: NDArray[np.uint16], slots: Sequence[NDArray[np.int32]]) -> None:
        self.alphabet, self.slots = alphabet, list(slots)
        self._letters = alphabet.astype(np.int64)
        self.order = len(slots) + 1
        self.row_count = max(int(alphabet.max()), UNKNOWN) + 1
        self._rows_by_slot = []
        for known in slots:
            self._rows_by_slot.append(np.full(1 << SLOT_BITS, UNKNOWN, np.int32))
            self._rows_by_slot[-1][known] = np.arange(self.row_count, self.row_count + len(known))
            self.row_count += len(known)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ngrams, (self.alphabet, self.slots)  # the look-up tables are many times larger

    def letters(self, codes: Codes, margin: int) -> Letters:
        """With `margin` blanks on each side."""
        letters = np.zeros(len(codes) + 2 * margin, np.int64)
        self._letters.take(codes, mode="clip", out=letters[margin : len(letters) - margin])
        return letters

    def rows(self, letters: Letters) -> Rows:
        """(positions, order), for all but the first and last `order // 2` letters."""
        edge = self.order // 2
        count = len(letters) - 2 * edge
        rows = np.empty((count, self.order), np.int32)
        rows[:, 0] = letters[edge : edge + count]
        for column, slots in enumerate(hashed_ngrams(letters, self.order), 1):
            first = edge - column // 2  # centres the n-gram on the gap after the character
            rows[:, column] = self._rows_by_slot[column - 1].take(slots[first : first + count])
        return rows

    @classmethod
    def load(cls, path: Path) -> "Ngrams":
        with np.load(path) as arrays:
            alphabet, *slots = arrays.values()
        return cls(alphabet, slots)


def hashed_ngrams(letters: Letters, order: int) -> Iterator[NDArray[np.int64]]:
    """The slot of the bigram that starts at each letter, then of the trigram, up to `order`."""
    unsigned = letters.view(np.uint64)
    hashes = unsigned * _SCATTER
    for last in range(1, order):
        hashes = (hashes[:-1] + unsigned[last:]) * _SCATTER
        yield (hashes >> np.uint64(64 - SLOT_BITS)).view(np.int64)
