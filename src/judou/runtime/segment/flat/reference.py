"""The flat network in NumPy. It defines what the kernel must compute, and serves where the kernel is not built."""

import numpy as np

from ....text.codes import codes_of
from ....text.gaps import Gaps
from ..array_engine import ArrayEngine
from ..gap_odds import GapOdds, LogOdds
from .features import MARGIN, REACH, Indices, keys_of
from .spec import LONGEST_WORD, FlatSpec, is_word
from .weights import FlatWeights

_BLOCK = 8192  # gaps at once, so that memory stays small


class FlatDecoder:
    batch_characters, separator = 1 << 15, "\n" * REACH

    def __init__(self, spec: FlatSpec, weights: FlatWeights, threads: int = 1) -> None:
        self.criteria, self.default_criterion, self.threads = spec.criteria, spec.default_criterion, threads
        self._weights, self._vocabulary = weights, weights.vocabulary

    def read(self, gaps: Gaps, criterion: str) -> GapOdds:
        features, stop = self._vocabulary.features(self._vocabulary.letters(gaps.codes)), MARGIN + len(gaps.codes)
        blocks = (np.arange(first - 1, min(first + _BLOCK, stop) + 1) for first in range(MARGIN, stop, _BLOCK))
        return GapOdds(gaps, np.concatenate([log_odds_of(self._weights, features.rows(each)) for each in blocks]))

    def lists(self, word: str) -> bool:
        letters = self._vocabulary.letters(codes_of(word))[MARGIN:]
        return len(word) <= LONGEST_WORD and is_word(self._vocabulary.word_bytes(keys_of(letters, len(word)))[0])


def log_odds_of(weights: FlatWeights, rows: Indices) -> LogOdds:
    """For neighbouring gaps, but the first and the last."""
    sums = weights.rows.take(rows.T, axis=0).sum(0, dtype=np.int16)  # (gaps, width)
    active = (sums >> 1).clip(0, 127).astype(np.float32)  # the sums below stay under 2²⁴, so floats are exact
    inputs = np.hstack([active[:-2], active[1:-1], active[2:]])
    # A hidden sum has 16 bits and wraps, as in the kernel. Export leaves it room to spare.
    hidden = (inputs @ weights.hidden.T.astype(np.float32)).astype(np.int32).astype(np.int16) + weights.hidden_bias
    total = hidden.clip(0).astype(np.int32) @ weights.output.astype(np.int32) + np.int32(weights.output_bias)
    return total.astype(np.float32) * np.float32(weights.scale)


def reference_engine(spec: FlatSpec, content: bytes, threads: int = 1) -> ArrayEngine:
    """The NumPy engine for the content of a `model.bin`."""
    decoder = FlatDecoder(spec, FlatWeights.from_bytes(content), threads)
    return ArrayEngine(decoder, decoder.lists)
