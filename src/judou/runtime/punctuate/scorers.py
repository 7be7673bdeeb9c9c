"""Gives a stream's words the very scores that they get in the whole text, each as soon as it is certain."""

from collections.abc import Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from ...text.windows import overlapping_windows
from ..ngram_scores import CorrectedNetwork, NgramScores, run_keys
from ..spec import Network, Spec, Unit
from .recurrent import LOOKAHEAD, Floats, RecurrentNetwork


class Scorer(Protocol):
    """The scores come as a list of rows, in the order of the words."""

    def feed(self, units: Sequence[Unit]) -> list[Floats]:
        """Take more words, and return the scores that later words cannot change."""

    def rest(self, units: Sequence[Unit]) -> list[Floats]:
        """All the other scores, if these words were the last. It changes nothing."""


def scorer_for(spec: Spec, network: Network) -> Scorer:
    """A scorer at the start of a text."""
    inner, table = (network.network, network.table) if isinstance(network, CorrectedNetwork) else (network, None)
    return _Recurrent(spec, inner, table) if isinstance(inner, RecurrentNetwork) else _Windowed(spec, network)


class _Windowed:
    """An encoder reads a window once it is full."""

    def __init__(self, spec: Spec, network: Network) -> None:
        self._spec, self._network = spec, network
        self._units: list[Unit] = []
        self._scored = 0

    def feed(self, units: Sequence[Unit]) -> list[Floats]:
        self._units += units
        rows = self._scores(self._units, is_whole=False)
        self._scored += len(rows)
        spare = max(self._scored - self._spec.window, 0)  # the last window of a text reaches back that far
        self._units, self._scored = self._units[spare:], self._scored - spare
        return rows

    def rest(self, units: Sequence[Unit]) -> list[Floats]:
        return self._scores([*self._units, *units], is_whole=True)

    def _scores(self, units: list[Unit], is_whole: bool) -> list[Floats]:
        rows: list[Floats] = []
        for start, stop, keep_start, keep_stop in overlapping_windows(map(len, units), self._spec.window, self._scored):
            if is_whole or stop < len(units):
                rows.extend(self._network(*self._spec.frame(units[start:stop]))[keep_start - start : keep_stop - start])
        return rows


class _Recurrent:
    """The network reads each word once."""

    def __init__(self, spec: Spec, network: RecurrentNetwork, table: NgramScores | None) -> None:
        self._spec, self._network, self._table = spec, network, table
        self._state: Floats | None = None
        self._waiting: list[int] = []  # the ids that have no scores yet
        self._scored: list[int] = []  # the one before them, if there is one

    def feed(self, units: Sequence[Unit]) -> list[Floats]:
        if not units:
            return []
        ids = list(chain.from_iterable(units))
        rows, self._state = self._scores(ids, 0)
        waiting = self._waiting + ids
        self._scored, self._waiting = (self._scored + waiting[: len(rows)])[-1:], waiting[len(rows) :]
        return rows

    def rest(self, units: Sequence[Unit]) -> list[Floats]:
        return self._scores(list(chain.from_iterable(units)), LOOKAHEAD)[0]

    def _scores(self, ids: list[int], ending: int) -> tuple[list[Floats], Floats]:
        last = self._waiting[-1] if self._waiting else self._spec.start_id
        scores, state = self._network.advance(np.array([last, *ids, *[self._spec.end_id] * ending]), self._state)
        scores = scores[LOOKAHEAD - len(self._waiting) :]  # the first rows of a text are of no word
        if self._table and len(scores):
            keys = run_keys(*self._spec.frame([[each] for each in (*self._scored, *self._waiting, *ids)]))
            scores = self._table.added_to(scores, keys[len(self._scored) :][: len(scores)])
        return list(scores), state
