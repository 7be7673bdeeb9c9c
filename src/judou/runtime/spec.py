"""What a network needs around it to become a model: input ids in, tag paths out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from ..text.windows import overlapping_windows
from .lattice import Lattice, Scores

Ids = NDArray[np.int64]
# (input ids of one window, the position of each unit in them) -> (units, tags)
Network = Callable[[Ids, Ids], NDArray[np.float32]]
# The subword ids of one unit: a character for the segmenter, a word for the punctuator.
Unit = Sequence[int]


@dataclass(frozen=True)
class Spec:
    """A tagger's special tokens, window, criteria and CRF scores."""

    task: str
    start_id: int
    end_id: int
    unknown_id: int
    window: int  # subwords, not counting the special ones
    criteria: dict[str, int] = field(default_factory=dict)  # name -> its token's id
    default_criterion: str = ""
    start: list[float] = field(default_factory=list)  # the CRF's scores; zeros for a head with no CRF
    transitions: list[list[float]] = field(default_factory=list)
    end: list[float] = field(default_factory=list)
    mark_bias: float = 0.0  # taken off the score of "no mark" before decoding
    calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])  # slope and offset, for a mark's log-odds
    # If it is not None, the scores of the cases follow those of the tags. It has `iPhone` for `iphone`.
    spellings: dict[str, str] | None = None
    state_size: int = 0  # of a recurrent network

    def with_no_crf(self, tags: int) -> "Spec":
        """The same, with zeros for the CRF's scores."""
        return replace(self, start=[0.0] * tags, transitions=[[0.0] * tags] * tags, end=[0.0] * tags)

    def frame(self, units: Sequence[Unit], criterion: str = "") -> tuple[Ids, Ids]:
        """The input of one window, and the position of each unit's first subword in it."""
        prefix = [self.start_id, self.criteria[criterion]] if criterion else [self.start_id]
        ids = [*prefix, *chain.from_iterable(units), self.end_id]
        positions = list(accumulate(map(len, units[:-1]), initial=len(prefix)))
        return np.array(ids, np.int64), np.array(positions, np.int64)

    def emissions(self, network: Network, units: Sequence[Unit], criterion: str = "") -> Scores:
        """Score each tag for each unit of a text of any length, as (units, tags).

        The network reads one window a call, so that neither padding nor an int8 scale links two texts.
        """
        kept = []
        for start, stop, keep_start, keep_stop in overlapping_windows(map(len, units), self.window):
            scores = network(*self.frame(units[start:stop], criterion))
            kept.append(scores[keep_start - start : keep_stop - start])
        return np.concatenate(kept, dtype=np.float64)

    def lattice(self, emissions: Scores) -> Lattice:
        """The lattice of these emissions under the CRF's scores."""
        return Lattice(emissions, np.array(self.start), np.array(self.transitions), np.array(self.end))
