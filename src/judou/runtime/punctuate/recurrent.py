"""Runs the fast punctuator's network, which carries a state from one word to the next."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..sessions import Session
from ..spec import Ids, Spec

LOOKAHEAD = 7  # syllables
INPUTS = ("words", "pairs", "state")

Floats = NDArray[np.float32]

_BLOCK = 1024  # words in one call


def pair_keys(ids: Ids) -> NDArray[np.uint32]:
    """A key for each id but the first, together with the one before it."""
    return (ids[:-1] << 16 | ids[1:]).astype(np.uint32)


def pair_rows(pairs: NDArray[np.uint32], ids: Ids) -> Ids:
    """The table row of each of those pairs: its place among the sorted `pairs` from 1, or 0."""
    keys = pair_keys(ids)
    places = pairs.searchsorted(keys, "right")
    return places * (pairs[places - 1] == keys) if len(pairs) else places


class RecurrentNetwork:
    """A Network whose frames have one id for each word, and may be of any length."""

    def __init__(self, spec: Spec, graph: Path | bytes, pairs: NDArray[np.uint32]) -> None:
        self._session = Session(graph, INPUTS, None, 1)  # the steps are too small to share among threads
        self._pairs, self._state_size = pairs, spec.state_size

    def __call__(self, ids: Ids, positions: Ids) -> Floats:
        ending = np.full(LOOKAHEAD - 1, ids[-1])
        return self.advance(np.append(ids, ending), None)[0][LOOKAHEAD:]

    def advance(self, ids: Ids, state: Floats | None) -> tuple[Floats, Floats]:
        """Read all of the ids but the first, which is the one before them.

        Returns as many rows of scores, for the words that lie LOOKAHEAD earlier, and the new state.
        """
        state = np.zeros(self._state_size, np.float32) if state is None else state
        words, rows, scores = ids[1:], pair_rows(self._pairs, ids), []
        for start in range(0, len(words), _BLOCK):
            output = self._session(words[start : start + _BLOCK], rows[start : start + _BLOCK], state)
            state = output[: self._state_size]
            scores.append(output[self._state_size :])
        return np.concatenate(scores).reshape(len(words), -1), state
