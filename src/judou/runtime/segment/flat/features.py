"""What the flat network reads: for each gap, the numbers of the table rows that it adds up.

The table starts with the row of an unknown pair. Then come 32 rows for the list's best cut around the gap, the rows of
the listed words that touch it, four rows for each letter (by its place beside the gap), and one for each known pair.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ....text.codes import Codes
from .spec import LEVEL_MASK, LONGEST_WORD

Indices = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Keys = NDArray[np.uint64]
Value = TypeVar("Value", np.uint8, np.int32)

BLANK, UNKNOWN = 0, 1  # the letters of white space, and of a character that the model has never seen
LETTER_BITS = 14
MARGIN = 5  # blanks on each side of a text
REACH = 3  # so many blanks hide one text from the next
WORD_COST = 38  # less its level: minus the logarithm of a word's probability

LENGTHS = range(2, LONGEST_WORD + 1)
# Each word's length, and how many letters before the gap it starts: it starts at the gap, spans it or ends at it.
WORD_COLUMNS = np.array([(length, before) for length in LENGTHS for before in range(length + 1)])
CLASSES = 24  # of a word's byte, without its two lowest bits
CUT_ROWS = 1
WORD_ROWS = CUT_ROWS + 32
LETTER_ROWS = WORD_ROWS + CLASSES * len(WORD_COLUMNS)


@dataclass(frozen=True)
class Features:
    """By position, in a text with its margins."""

    letters: NDArray[np.uint16]  # those with no rows of their own read as UNKNOWN
    pair_rows: NDArray[np.int32]
    words: Bytes  # (lengths, positions): the byte of the word that starts there
    cuts: Bytes  # five bits: which of the gaps around are in the list's best cut

    def rows(self, gaps: Indices) -> Indices:
        """(gaps, 18): the rows of the gap after each of these positions. The first is the pair's."""
        letters = self.letters[gaps[:, None] + np.arange(-1, 3)].astype(np.int64)
        classes = self.words[WORD_COLUMNS[:, 0] - 2, gaps[:, None] + 1 - WORD_COLUMNS[:, 1]] >> 2
        return np.column_stack(
            [
                self.pair_rows[gaps],
                CUT_ROWS + self.cuts[gaps],
                LETTER_ROWS + 4 * letters + np.arange(4),
                WORD_ROWS + CLASSES * np.arange(len(WORD_COLUMNS)) + classes,
            ]
        )


@dataclass(frozen=True)
class Vocabulary:
    """The letters, pairs and words that a model knows. A key is its letters side by side, the first one highest."""

    alphabet: NDArray[np.uint16]  # the letter of each code point of the basic plane
    levels: Bytes  # of each letter, as a word
    trained_letters: int  # the first so many have rows; the others occur only in the word list
    pairs: NDArray[np.uint32]  # keys, in the order of their rows
    words: Keys  # sorted: a key, and then the word's byte

    @property
    def row_count(self) -> int:
        return LETTER_ROWS + 4 * self.trained_letters + len(self.pairs)

    def letters(self, codes: Codes) -> NDArray[np.uint16]:
        """The text's letters, with the margins."""
        return np.pad(self.alphabet.take(codes, mode="clip"), MARGIN)

    def word_bytes(self, keys: Keys) -> Bytes:
        """Each word's byte, or 0."""
        return _look_up(*self._word_table, keys)

    def pair_rows(self, keys: Keys | NDArray[np.uint32]) -> NDArray[np.int32]:
        """Each pair's row, or 0."""
        return _look_up(*self._pair_table, keys.astype(np.uint64, copy=False))

    def features(self, letters: NDArray[np.uint16]) -> Features:
        """The features of letters that have their margins."""
        words = np.stack([self.word_bytes(keys_of(letters, length)) * (letters > UNKNOWN) for length in LENGTHS])
        is_cut = np.pad(_best_cut(self.levels[letters], words & np.uint8(LEVEL_MASK)), 2, constant_values=1)
        return Features(
            np.where(letters < self.trained_letters, letters, UNKNOWN),
            self.pair_rows(keys_of(letters, 2)),
            words,
            sliding_window_view(is_cut, 5) @ np.array([16, 8, 4, 2, 1], np.uint8),
        )

    @cached_property
    def _word_table(self) -> tuple[Keys, Bytes]:
        return self.words >> np.uint64(8), self.words.astype(np.uint8)

    @cached_property
    def _pair_table(self) -> tuple[Keys, NDArray[np.int32]]:
        order = self.pairs.argsort()
        return self.pairs[order].astype(np.uint64), (self.row_count - len(order) + order).astype(np.int32)


def keys_of(letters: NDArray[np.uint16], length: int) -> Keys:
    """The key of the run of `length` letters that starts at each position. Blanks follow the end."""
    padded, keys = np.pad(letters, (0, length)), np.zeros(len(letters), np.uint64)
    for place in range(length):
        keys <<= LETTER_BITS
        keys |= padded[place : place + len(letters)]
    return keys


def _look_up(known: Keys, values: NDArray[Value], keys: Keys) -> NDArray[Value]:
    if not len(known):
        return np.zeros(len(keys), values.dtype)
    places = known.searchsorted(keys).clip(max=len(known) - 1)
    return values[places] * (known[places] == keys)


def _best_cut(single_levels: Bytes, word_levels: Bytes) -> Bytes:
    """Whether the most probable sequence of listed words has a cut after each letter. Of equals, the longer wins."""
    count = len(single_levels)
    costs, sizes = [0] * (count + 1), bytearray(b"\1" * count)
    singles, by_length = single_levels.tobytes(), list(zip(LENGTHS, map(bytes, word_levels), strict=True))
    for start in reversed(range(count)):
        best = costs[start + 1] - singles[start]
        for length, levels in by_length:
            if levels[start] and (cost := costs[start + length] - levels[start]) <= best:
                best, sizes[start] = cost, length
        costs[start] = best + WORD_COST
    is_cut, end = bytearray(count), 0
    while end < count:
        end += sizes[end]
        is_cut[end - 1] = 1
    return np.frombuffer(is_cut, np.uint8)
