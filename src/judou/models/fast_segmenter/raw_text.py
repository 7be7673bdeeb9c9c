"""Chooses the raw text that the teacher labels. Memory holds a few numbers for each text, and a file the texts."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import IO

import numpy as np
from numpy.typing import NDArray

from judou.models.fast_segmenter.soft_labels import LONGEST, fingerprint, first_copies
from judou.models.segmenter.chunks import cut_to_fit
from judou.tasks.sentence import Sentence
from judou.training.batches import within_budget

BLOCK = 1 << 16  # characters that are labelled together


@dataclass(frozen=True)
class RawTexts:
    """The chosen texts, in blocks that do not depend on who labels them."""

    file: IO[bytes]
    offsets: NDArray[np.int64]  # where each text starts in the file, and the file's end
    blocks: list[NDArray[np.int64]]  # the numbers of their texts
    available: int  # the characters that they were chosen from

    def read(self, block: NDArray[np.int64]) -> list[str]:
        """A block's texts."""
        texts = []
        for start, stop in zip(self.offsets[block].tolist(), self.offsets[block + 1].tolist(), strict=True):
            self.file.seek(start)
            texts.append(self.file.read(stop - start).decode())
        return texts


def texts_to_label(
    corpora: Iterable[Iterable[Sentence]], budget: int | None, random: Random, scratch: IO[bytes]
) -> RawTexts:
    """Distinct texts with no spaces: a corpus taken as raw must not give its own boundaries away."""
    offsets, lengths, prints = array("q", [0]), array("q"), array("Q")
    distinct: list[Sequence[int]] = []
    for sentences in corpora:
        first = len(lengths)
        for text in ("".join(words) for sentence in sentences for words in cut_to_fit(sentence.words, LONGEST)):
            offsets.append(offsets[-1] + scratch.write(encoded := text.encode()))
            lengths.append(len(text))
            prints.append(fingerprint(encoded))
        distinct.append(array("q", first + np.flatnonzero(first_copies(np.array(prints[first:])))))
    chosen = np.array(within_budget(distinct, lengths.__getitem__, budget, random), np.int64)
    chosen = chosen[first_copies(np.array(prints)[chosen])]
    block_of = (np.array(lengths)[chosen].cumsum() - 1) // BLOCK
    blocks = np.split(chosen, np.flatnonzero(np.diff(block_of)) + 1) if len(chosen) else []
    return RawTexts(scratch, np.array(offsets), blocks, sum(lengths))
