"""Flat networks that no training made, for tests of the kernel and of the text contract."""

from dataclasses import replace

import numpy as np

from judou.runtime.segment.flat.features import BLANK, LETTER_BITS, UNKNOWN, Vocabulary
from judou.runtime.segment.flat.spec import FlatSpec
from judou.runtime.segment.flat.weights import HIDDEN, WIDTH, FlatWeights
from judou.text.codes import PLANE, plane_flags
from judou.text.gaps import WHITE_SPACE

SPEC = FlatSpec("segment", "random")
LETTERS = "天地人山水火"


def random_weights(seed, extreme=False):
    """Most runs of its letters are words. `extreme` weights make the hidden sums wrap."""
    random, count = np.random.default_rng(seed), UNKNOWN + 1 + len(LETTERS)
    alphabet = np.where(plane_flags(WHITE_SPACE), BLANK, np.full(len(PLANE), UNKNOWN)).astype(np.uint16)
    alphabet[list(map(ord, LETTERS))] = range(UNKNOWN + 1, count)

    def keys(length, lowest, size):
        return np.unique(random.integers(lowest, count, (size, length)) @ (1 << LETTER_BITS * np.arange(length)))

    words = np.concatenate([keys(length, UNKNOWN + 1, 4**length) for length in (2, 3, 4)])
    words = (words << 8 | random.integers(0, 96, len(words))).astype(np.uint64)
    pairs = random.permutation(np.setdiff1d(keys(2, BLANK, 40), 0)).astype(np.uint32)
    vocabulary = Vocabulary(alphabet, random.integers(0, 32, count, np.uint8), count - 1, pairs, words)
    most = 127 if extreme else 20
    return FlatWeights(
        vocabulary,
        random.integers(-most, most, (vocabulary.row_count, WIDTH), np.int8, endpoint=True),
        random.integers(-most - 1, most, (HIDDEN, 3 * WIDTH), np.int8, endpoint=True),
        random.integers(-100, 100, HIDDEN, np.int16),
        np.int16([1000, -1000] * (HIDDEN // 2)) + random.integers(-99, 99, HIDDEN, np.int16),
        0,
        1e-7 if extreme else 1e-6,
    )


def constant_weights(cuts):
    """Cuts wherever it may, or only where it must."""
    return replace(random_weights(0), output=np.zeros(HIDDEN, np.int16), output_bias=9 if cuts else -9, scale=1.0)
