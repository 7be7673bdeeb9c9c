"""`model.bin`: a header, and then the arrays of `to_bytes`, end to end and little-endian."""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....text.codes import PLANE
from .features import Vocabulary

WIDTH, HIDDEN = 32, 16  # numbers in a row, and hidden units; the kernel is written for these

_MAGIC = b"JDF1"
_HEADER = struct.Struct("<4s4Iif")  # the magic; letters, trained letters, pairs and words; the output's bias and scale


@dataclass(frozen=True)
class FlatWeights:
    """The network in integers, with its vocabulary."""

    vocabulary: Vocabulary
    rows: NDArray[np.int8]  # (rows, WIDTH)
    hidden: NDArray[np.int8]  # (HIDDEN, 3 × WIDTH)
    hidden_bias: NDArray[np.int16]
    output: NDArray[np.int16]
    output_bias: int
    scale: float  # from the output's integer to log-odds

    def to_bytes(self) -> bytes:
        known = self.vocabulary
        sizes = len(known.levels), known.trained_letters, len(known.pairs), len(known.words)
        wide = known.words, known.pairs, known.alphabet, self.hidden_bias, self.output
        content = b"".join(array.tobytes() for array in (*wide, known.levels, self.hidden, self.rows))
        return _HEADER.pack(_MAGIC, *sizes, self.output_bias, self.scale) + content

    @classmethod
    def from_bytes(cls, content: bytes) -> "FlatWeights":
        """Content that is cut short, or of another kind, is a ValueError."""
        if len(content) < _HEADER.size or not content.startswith(_MAGIC):
            raise ValueError("it has no header")
        _, letters, trained_letters, pair_count, word_count, output_bias, scale = _HEADER.unpack_from(content)
        offset = _HEADER.size

        def take(kind: str, count: int) -> NDArray[Any]:
            nonlocal offset
            array = np.frombuffer(content, kind, count, offset).copy()  # the copy is aligned
            offset += array.nbytes
            return array

        words, pairs, alphabet = take("<u8", word_count), take("<u4", pair_count), take("<u2", len(PLANE))
        hidden_bias, output = take("<i2", HIDDEN), take("<i2", HIDDEN)
        vocabulary = Vocabulary(alphabet, take("u1", letters), trained_letters, pairs, words)
        hidden = take("i1", HIDDEN * 3 * WIDTH).reshape(HIDDEN, -1)
        rows = take("i1", vocabulary.row_count * WIDTH).reshape(-1, WIDTH)
        return cls(vocabulary, rows, hidden, hidden_bias, output, output_bias, scale)
