"""Applies a user's dictionary to a text, in NumPy."""

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Flags, inside
from ...text.gaps import CUT, JOIN, Gaps
from .trie import Indices, Trie
from .user_words import LEAST_ODDS, UserWords, folding_table

_ROUNDS = 2


class Dictionary:
    """A user's words, ready to be found in text."""

    def __init__(self, words: UserWords) -> None:
        limits = (-np.inf if forced else LEAST_ODDS[: len(word)][-1] for word, forced in words.items())
        self._trie = Trie(list(words), np.fromiter(limits, np.float32))
        self._folded = np.frombuffer(folding_table(), np.uint16)

    def constrained(self, gaps: Gaps, edge_odds: NDArray[np.float32]) -> Gaps:
        """The gaps, with the entries that win made certain words.

        An entry needs two edges that the model finds likely enough. Of those that overlap, the leftmost wins, and then
        the longest.
        """
        codes = np.where(gaps.codes < len(self._folded), self._folded.take(gaps.codes, mode="clip"), gaps.codes)
        lengths, rules = self._trie.longest(codes, np.append(np.inf, edge_odds)), gaps.rules.copy()
        starts = np.flatnonzero(lengths != 0)
        starts, stops = _leftmost(starts, starts + lengths.take(starts))
        np.putmask(rules, inside(starts, stops - 1, len(rules)), JOIN)
        rules[starts - 1] = rules[stops - 1] = CUT  # index -1 is the text's end, which is a cut anyway
        return gaps._replace(rules=rules)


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
