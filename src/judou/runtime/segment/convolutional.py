"""Runs a fast bundle of release 0.1.0, whose network is a few convolutions over characters and n-grams."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...text.gaps import Gaps
from .gap_odds import GapOdds, LogOdds
from .ngrams import Ngrams, Rows

# (positions, order) rows -> log-odds for all but the first and last `layers` positions
Convolutions = Callable[[Rows], LogOdds]

_BLOCK = 8192  # positions in one call, so that the activations stay in the CPU's cache


@dataclass(frozen=True)
class ConvolutionalSpec:
    task: str
    default_criterion: str  # the only one that it has learnt
    layers: int

    @property
    def criteria(self) -> list[str]:
        return [self.default_criterion]


class ConvolutionalDecoder:
    batch_characters = 1 << 15

    def __init__(self, spec: ConvolutionalSpec, ngrams: Ngrams, network: Convolutions, threads: int = 1) -> None:
        self.criteria, self.default_criterion, self.threads = spec.criteria, spec.default_criterion, threads
        self._ngrams, self._network, self._layers = ngrams, network, spec.layers
        self._reach = spec.layers + ngrams.order // 2
        # A text's edge looks like this much white space, so texts in a batch cannot see each other.
        self.separator = "\n" * self._reach

    def read(self, gaps: Gaps, criterion: str) -> GapOdds:
        rows = self._ngrams.rows(self._ngrams.letters(gaps.codes, self._reach))
        blocks = (rows[start : start + _BLOCK + 2 * self._layers] for start in range(0, len(gaps.codes), _BLOCK))
        return GapOdds(gaps, np.concatenate(list(map(self._network, blocks))))
