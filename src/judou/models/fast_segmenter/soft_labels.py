"""What the fast segmenter learns from: text, with the log-odds of a boundary after each character."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from judou.data.sentences import TextSet
from judou.models.segmenter.chunks import chunks_of
from judou.runtime.segment.crf_decoder import CrfDecoder
from judou.tasks.correction import Correction
from judou.text.bmes import CLOSING
from judou.text.codes import Codes, codes_of
from judou.text.gaps import find_gaps
from judou.training.batches import within_budget

CERTAIN = 60.0
SOFT_LABELS = "soft_labels.npz"

_LONGEST = 500  # characters in one text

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

    def save(self, folder: Path) -> None:
        np.savez(folder / SOFT_LABELS, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> "SoftLabels":
        with np.load(folder / SOFT_LABELS) as arrays:
            return cls(**arrays)


def gold_labels(train: Iterable[TextSet]) -> Iterator[LabelledText]:
    for chunk in (chunk for text in train for chunk in chunks_of(text, _LONGEST)):
        yield chunk.text, np.where(np.isin(chunk.tags, CLOSING), CERTAIN, -CERTAIN).astype(np.float16)


def texts_to_label(sets: Iterable[TextSet], budget: int | None, random: Random) -> list[str]:
    """Distinct texts with no spaces: a corpus taken as raw must not give its own boundaries away."""
    corpora = [list(dict.fromkeys(chunk.text for chunk in chunks_of(text, _LONGEST))) for text in sets]
    return list(dict.fromkeys(within_budget(corpora, len, budget, random)))


def teachers_log_odds(teacher: CrfDecoder, text: str) -> NDArray[np.float16]:
    log_odds = teacher.read(find_gaps(text), teacher.default_criterion).log_odds()
    return log_odds.clip(-CERTAIN, CERTAIN).astype(np.float16)


def corrected_labels(corrections: Iterable[Correction]) -> Iterator[LabelledText]:
    """Only the whole corrections, since words are counted in these labels. `updated_weights` teaches the others."""
    for sentence, known in corrections:
        if all(known):
            yield "".join(sentence.words), np.where(sentence.decisions(), CERTAIN, -CERTAIN).astype(np.float16)
