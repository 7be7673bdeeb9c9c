"""Exact inference in a linear-chain CRF."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Lattice:
    """All tag paths of one non-empty text. A score of -inf forbids a tag or a step."""

    emissions: Scores  # (length, tags)
    start: Scores  # (tags,)
    transitions: Scores  # (from, to)
    end: Scores  # (tags,)

    def viterbi(self) -> list[int]:
        """The path of tags with the highest score."""
        best, came_from = self._forward()
        return _traced(int((best + self.end).argmax()), came_from)

    def settled_path(self) -> list[int]:
        """The start of that path, as far as no text after this one could change it."""
        best, came_from = self._forward()
        paths = np.array([_traced(tag, came_from) for tag in np.flatnonzero(np.isfinite(best)).tolist()])
        return list(paths[0, : np.append((paths == paths[0]).all(0), False).argmin()].tolist())

    def _forward(self) -> tuple[Scores, NDArray[np.int8]]:
        best = self.start + self.emissions[0]  # (tags,)
        came_from = np.empty(self.emissions.shape, np.int8)
        for position in range(1, len(self.emissions)):
            steps = best[:, None] + self.transitions  # (from, to)
            came_from[position] = steps.argmax(0)
            best = steps.max(0) + self.emissions[position]
        return best, came_from

    @cached_property
    def alpha(self) -> Scores:
        """(length, tags): the log-sum over the paths up to and including each tag."""
        alpha = self.emissions.copy()
        alpha[0] += self.start
        for position in range(1, len(alpha)):
            alpha[position] += np.logaddexp.reduce(alpha[position - 1][:, None] + self.transitions, axis=0)
        return alpha

    @cached_property
    def beta(self) -> Scores:
        """(length, tags): the log-sum over the paths that go on after each tag."""
        beta = np.empty_like(self.emissions)
        beta[-1] = self.end
        for position in range(len(beta) - 1, 0, -1):
            beta[position - 1] = np.logaddexp.reduce(self.transitions + self.emissions[position] + beta[position], 1)
        return beta

    @cached_property
    def log_partition(self) -> float:
        """The log-sum over all paths, which turns a path's score into a probability."""
        return float(np.logaddexp.reduce(self.alpha[-1] + self.end))

    def marginals(self) -> Scores:
        """(length, tags): the probability of each tag at each position."""
        return np.exp(np.minimum(self.alpha + self.beta - self.log_partition, 0))

    def stretch_probability(self, first: int, tags: list[int]) -> float:
        """The probability that the path has these tags from position `first` on."""
        score = self.alpha[first, tags[0]] + self.beta[first + len(tags) - 1, tags[-1]]
        for step in range(1, len(tags)):
            score += self.transitions[tags[step - 1], tags[step]] + self.emissions[first + step, tags[step]]
        return float(np.exp(min(score - self.log_partition, 0)))


def _traced(last: int, came_from: NDArray[np.int8]) -> list[int]:
    path = [last]
    for pointers in came_from[:0:-1]:
        path.append(int(pointers[path[-1]]))
    return path[::-1]
