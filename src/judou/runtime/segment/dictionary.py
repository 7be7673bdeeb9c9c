"""A user's dictionary: words that decoding must keep whole."""

from typing import Any

import numpy as np

from ...text.codes import Flags, inside
from ...text.gaps import CUT, JOIN, Gaps
from .trie import Indices, Trie

_ROUNDS = 2


class Dictionary:
    def __init__(self, words: frozenset[str]) -> None:
        self.words = words
        self._trie = Trie(words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self.words,)  # the trie is many times larger

    def constrain(self, gaps: Gaps) -> None:
        """Of entries that overlap, the leftmost wins, and then the longest. None may end where the rules join."""
        may_end = gaps.rules != JOIN
        lengths = self._trie.longest(gaps.codes, np.append(True, may_end)[:-1], may_end)
        starts = np.flatnonzero(lengths != 0)
        starts, stops = _leftmost(starts, starts + lengths.take(starts))
        np.putmask(gaps.rules, inside(starts, stops - 1, len(gaps.rules)), JOIN)
        gaps.rules[starts - 1] = gaps.rules[stops - 1] = CUT  # index -1 is the text's end, which is a cut anyway


def _leftmost(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """The matches that win, read from the left. One that no earlier match reaches wins outright."""
    for _ in range(_ROUNDS):
        outright = ~_reached(starts, stops)
        if outright.all():
            return starts, stops
        left = ~_reached(starts, stops * outright)
        starts, stops = starts.compress(left), stops.compress(left)
    # A long chain of overlaps would need a round for each link, so what is still in doubt is settled in order.
    contested = np.flatnonzero(_reached(starts, stops))
    lost, reach, last = [], 0, -1
    columns = (contested, starts.take(contested), stops.take(contested), stops.take(contested - 1))
    for index, start, stop, stop_before in zip(*(column.tolist() for column in columns), strict=True):
        if index - 1 != last:
            reach = stop_before
        last = index
        if start < reach:
            lost.append(index)
        else:
            reach = stop
    return np.delete(starts, lost), np.delete(stops, lost)


def _reached(starts: Indices, stops: Indices) -> Flags:
    reached = np.zeros(len(starts), bool)
    np.greater(np.maximum.accumulate(stops)[:-1], starts[1:], out=reached[1:])
    return reached
