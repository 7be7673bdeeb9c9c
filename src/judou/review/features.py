"""A sentence as a row of decisions, and what a linear model may know about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judou.tasks import TASKS
from judou.tasks.sentence import Sentence
from judou.text.folding import fold
from judou.text.marks import model_view

Hashes = NDArray[np.uint64]
Indices = NDArray[np.int64]

_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_NUMERALS = set("〇○零一二两三四五六七八九十百千万亿")
# Places relative to the unit that the decision follows.
_UNIT_GROUPS = [(-2,), (-1,), (0,), (1,), (2,), (3,), (-1, 0), (0, 1), (1, 2), (-1, 1), (0, 2), (-2, -1), (2, 3)]
_UNIT_GROUPS += [(-1, 0, 1), (0, 1, 2)]
_SHAPE_GROUPS = [(0, 1), (-1, 0, 1, 2)]
_WORD_LENGTHS = range(2, 6)


@dataclass(frozen=True)
class Decisions:
    """All the labelling decisions in some sentences, end to end.

    There is one after each character (is there a boundary?) or syllable (which mark?).
    """

    units: Hashes
    shapes: Hashes
    labels: Indices
    sentence: Indices  # the index of each one's sentence
    unbroken: bool  # Vietnamese is read as running text. A Chinese sentence's end is given.

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Decisions":
        """The decisions that these sentences' labels make."""
        task = TASKS[sentences[0].task]
        words = list(chain.from_iterable(sentence.words for sentence in sentences))
        units = words if task.has_spaces else "".join(words)
        labels = np.fromiter(chain.from_iterable(sentence.decisions() for sentence in sentences), np.int64)
        pairs = chain.from_iterable(map(_syllable if task.has_spaces else _character, units))
        hashes = np.fromiter(pairs, np.uint64, 2 * len(units))
        owners = np.repeat(np.arange(len(sentences)), [sentence.size for sentence in sentences])
        return cls(hashes[::2], hashes[1::2], labels, owners, task.running_text)

    def open_places(self) -> Indices:
        """The places at which there is something to decide."""
        return np.arange(len(self.labels)) if self.unbroken else np.flatnonzero(np.diff(self.sentence) == 0)

    def features(self, places: Indices, lexicon: Hashes) -> Hashes:
        """(places, features): hashes of the units around each place, of their shapes, and of the known words there."""
        columns = [self._hashed(self.units, places, group) for group in _UNIT_GROUPS]
        columns += [self._hashed(self.shapes, places, group) for group in _SHAPE_GROUPS]
        if not self.unbroken:
            columns += self._matches(places, lexicon)
        return np.stack([column + np.uint64(kind) for kind, column in enumerate(columns)], 1)

    def words(self, among: NDArray[np.bool_]) -> Hashes:
        """The hashes of the distinct Chinese words in the sentences that `among` marks."""
        ends = np.flatnonzero(self.labels == 1)
        lengths, wanted = np.diff(ends, prepend=-1), among[self.sentence[ends]]
        found = (self._hashed(self.units, ends[wanted & (lengths == n)], range(1 - n, 1)) for n in _WORD_LENGTHS)
        return np.unique(np.concatenate(list(found)))

    def _matches(self, places: Indices, lexicon: Hashes) -> Iterator[Hashes]:
        """The longest known word that ends at the gap, that starts there, and that spans it."""
        ending, starting, spanning = np.zeros((3, len(places)), np.uint64)
        for length in _WORD_LENGTHS:
            for first in range(1 - length, 2):
                _, known = look_up(self._hashed(self.units, places, range(first, first + length)), lexicon)
                (ending if first == 1 - length else starting if first == 1 else spanning)[known] = length
        for column in (ending, starting, spanning, ending * 64 + starting * 8 + spanning):
            yield column * _SCATTER

    def _hashed(self, values: Hashes, places: Indices, offsets: Sequence[int]) -> Hashes:
        hashes = np.zeros(len(places), np.uint64)
        for offset in offsets:
            at = (places + offset).clip(0, len(values) - 1)
            visible = (at == places + offset) & (self.unbroken | (self.sentence[at] == self.sentence[places]))
            hashes = (hashes + np.where(visible, values[at], np.uint64(1))) * _SCATTER
        return hashes


def look_up(hashes: Hashes, distinct: Hashes) -> tuple[Indices, NDArray[np.bool_]]:
    """Each hash's index in `distinct`, and whether it is there."""
    indices = pd.Index(distinct).get_indexer(hashes.ravel()).reshape(hashes.shape)
    return indices, indices >= 0


@cache
def _character(character: str) -> tuple[int, int]:
    folded = fold(character)
    kind = "0" if folded.isdecimal() else "a" if folded.isascii() and folded.isalpha() else ""
    shape = kind or ("一" if folded in _NUMERALS else "字" if folded.isalpha() else folded)
    return crc32((kind or folded).encode()), crc32(shape.encode())


@cache
def _syllable(syllable: str) -> tuple[int, int]:
    """The audit may see case, which the punctuator may not: a capital is the best sign of a lost full stop."""
    return crc32(model_view(syllable).encode()), 2 + syllable[0].isupper() + 2 * syllable[0].isdigit()
