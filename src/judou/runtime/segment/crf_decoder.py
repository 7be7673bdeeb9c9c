"""The accurate segmenter's decisions: an encoder's scores, decoded by a CRF."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...text.bmes import CLOSING, B, E, M, S, tags_of_length
from ...text.codes import Flags, text_of
from ...text.gaps import CUT, JOIN, Gaps
from ...text.slicing import Offsets
from ..lattice import Lattice, Scores
from ..spec import Network, Spec
from ..units import character_reader

_OVERCONFIDENCE = 2  # its log-odds, over those of the fast segmenter, for which the dictionary's limits are set


@dataclass(frozen=True)
class CrfDecoding:
    gaps: Gaps
    seen: Offsets  # the characters that are not white space
    unruled: Lattice

    @cached_property
    def lattice(self) -> Lattice:
        """The paths that obey the rules."""
        emissions, rules = self.unruled.emissions.copy(), self.gaps.rules[self.seen]
        emissions[np.ix_(rules == CUT, (B, M))] = -np.inf
        emissions[np.ix_(rules == JOIN, CLOSING)] = -np.inf
        return replace(self.unruled, emissions=emissions)

    def under(self, gaps: Gaps) -> "CrfDecoding":
        return replace(self, gaps=gaps)

    def edge_odds(self) -> NDArray[np.float32]:
        odds = np.full(len(self.gaps.codes), np.inf, np.float32)
        odds[self.seen] = self.log_odds() / _OVERCONFIDENCE
        return odds

    def cuts(self) -> Flags:
        cuts = self.gaps.rules == CUT
        cuts[self.seen] = np.array(self.lattice.viterbi()) >= E
        return cuts

    def confidences(self, starts: Offsets, ends: Offsets) -> list[float]:
        words = zip(self.seen.searchsorted(starts).tolist(), self.seen.searchsorted(ends).tolist(), strict=True)
        return [self.lattice.stretch_probability(first, tags_of_length(stop - first)) for first, stop in words]

    def log_odds(self) -> Scores:
        """Of a boundary after each character that is not white space."""
        paths = self.lattice.alpha + self.lattice.beta  # (characters, tags)
        return np.logaddexp(paths[:, E], paths[:, S]) - np.logaddexp(paths[:, B], paths[:, M])


class CrfDecoder:
    # The network has the threads, and reads one text a call.
    batch_characters, separator, threads = 0, "", 1

    def __init__(self, spec: Spec, tokenizer: Tokenizer, network: Network) -> None:
        self.criteria, self.default_criterion = list(spec.criteria), spec.default_criterion
        self._spec, self._network = spec, network
        self._unit = character_reader(tokenizer, spec.unknown_id)

    def read(self, gaps: Gaps, criterion: str) -> CrfDecoding:
        seen = np.flatnonzero(~gaps.blank)
        units = list(map(self._unit, text_of(gaps.codes[seen])))
        return CrfDecoding(gaps, seen, self._spec.lattice(self._spec.emissions(self._network, units, criterion)))
