"""The fast segmenter's decisions: a small convolutional network gives each gap its odds of being a boundary."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Flags
from ...text.gaps import CUT, FREE, Gaps
from ...text.slicing import Offsets
from .ngrams import Ngrams, Rows

LogOdds = NDArray[np.float32]
# (positions, order) rows -> log-odds for all but the first and last `layers` positions
StudentNetwork = Callable[[Rows], LogOdds]

_BLOCK = 8192  # positions in one call, so that the activations stay in the CPU's cache


@dataclass(frozen=True)
class StudentSpec:
    task: str
    default_criterion: str  # the only one that it has learnt
    layers: int

    @property
    def criteria(self) -> list[str]:
        return [self.default_criterion]


@dataclass(frozen=True)
class FastDecoding:
    gaps: Gaps
    log_odds: LogOdds

    def cuts(self) -> Flags:
        rules = self.gaps.rules
        return (rules == CUT) | ((rules == FREE) & (self.log_odds > 0))

    def confidences(self, starts: Offsets, ends: Offsets) -> list[float]:
        """The product over a word's two edges and its inner gaps. A gap that a rule settles is certain."""
        doubt = np.where(self.gaps.rules == FREE, np.logaddexp(0, -np.abs(self.log_odds, dtype=np.float64)), 0)
        # White space adds no doubt, so a word's sum may run on to the next word's start.
        return np.exp(-np.add.reduceat(doubt, starts) - doubt[starts - 1]).tolist()


class FastDecoder:
    batch_characters = 1 << 15

    def __init__(self, spec: StudentSpec, ngrams: Ngrams, network: StudentNetwork, threads: int = 1) -> None:
        self.criteria, self.default_criterion, self.threads = spec.criteria, spec.default_criterion, threads
        self._ngrams, self._network, self._layers = ngrams, network, spec.layers
        self._reach = spec.layers + ngrams.order // 2
        # A text's edge looks like this much white space, so texts in a batch cannot see each other.
        self.separator = "\n" * self._reach

    def read(self, gaps: Gaps, criterion: str) -> FastDecoding:
        rows = self._ngrams.rows(self._ngrams.letters(gaps.codes, self._reach))
        blocks = (rows[start : start + _BLOCK + 2 * self._layers] for start in range(0, len(gaps.codes), _BLOCK))
        return FastDecoding(gaps, np.concatenate(list(map(self._network, blocks))))
