"""What the fast segmenter learns from: text, with the log-odds of a boundary after each character."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from judou.data.sentences import TextSet
from judou.models.segmenter.chunks import chunks_of
from judou.tasks.correction import Correction
from judou.text.bmes import CLOSING
from judou.text.codes import Codes, Flags, codes_of

CERTAIN = 60.0
LONGEST = 500  # characters in one text

LabelledText = tuple[str, NDArray[np.float16]]


@dataclass(frozen=True)
class SoftLabels:
    """End to end, since millions of small arrays would be slow to store and to batch."""

    codes: Codes
    log_odds: NDArray[np.float16]
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, labels: Iterable[LabelledText]) -> "SoftLabels":
        listed = list(labels)
        log_odds = np.concatenate([np.empty(0, np.float16), *(odds for _, odds in listed)])
        return cls(codes_of("".join(text for text, _ in listed)), log_odds, np.array([len(t) for t, _ in listed], int))

    def __add__(self, other: "SoftLabels") -> "SoftLabels":
        return SoftLabels(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def gold_labels(train: Iterable[TextSet]) -> Iterator[LabelledText]:
    for chunk in (chunk for text in train for chunk in chunks_of(text, LONGEST)):
        yield chunk.text, np.where(np.isin(chunk.tags, CLOSING), CERTAIN, -CERTAIN).astype(np.float16)


def fingerprint(text: bytes) -> int:
    """Stands for a text in the search for copies, in 64 bits."""
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest())


def first_copies(fingerprints: NDArray[np.uint64]) -> Flags:
    """Which texts are not the copy of an earlier one."""
    is_first = np.zeros(len(fingerprints), bool)
    is_first[np.unique(fingerprints, return_index=True)[1]] = True
    return is_first


def corrected_labels(corrections: Iterable[Correction]) -> Iterator[LabelledText]:
    """Only the whole corrections, since words are counted in these labels. `updated_weights` teaches the others."""
    for sentence, known in corrections:
        if all(known):
            yield "".join(sentence.words), np.where(sentence.decisions(), CERTAIN, -CERTAIN).astype(np.float16)
