"""Words from a model that gives each gap its own odds of being a boundary."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Flags
from ...text.gaps import CUT, FREE, Gaps
from ...text.slicing import Offsets

LogOdds = NDArray[np.float32]


@dataclass(frozen=True)
class GapOdds:
    """The log-odds of a boundary after each character, which count only where no rule settles it."""

    gaps: Gaps
    log_odds: LogOdds

    def edge_odds(self) -> LogOdds:
        settled = np.where(self.gaps.rules == CUT, np.float32(np.inf), np.float32(-np.inf))
        return np.where(self.gaps.rules == FREE, self.log_odds, settled)

    def under(self, gaps: Gaps) -> "GapOdds":
        return GapOdds(gaps, self.log_odds)

    def cuts(self) -> Flags:
        return self.edge_odds() > 0

    def confidences(self, starts: Offsets, ends: Offsets) -> list[float]:
        """The product over a word's two edges and its inner gaps. A gap that a rule settles is certain."""
        doubt = np.logaddexp(0, -np.abs(self.edge_odds(), dtype=np.float64))
        # White space adds no doubt, so a word's sum may run on to the next word's start.
        return np.exp(-np.add.reduceat(doubt, starts) - doubt[starts - 1]).tolist()
