"""Segmentations for minimum risk training to weigh."""

import numpy as np

from judou.runtime.lattice import Lattice, Scores
from judou.training.crf import FORBIDDEN

TagPath = tuple[int, ...]


def n_best(lattice: Lattice, count: int) -> list[TagPath]:
    """The likeliest legal paths, best first. A short text has fewer than `count`."""
    length, tags = lattice.emissions.shape
    best = np.full((tags, count), -np.inf)  # (last tag, rank)
    best[:, 0] = lattice.start + lattice.emissions[0]
    came_from = np.empty((length, tags, count), np.intp)  # indices into the flattened `best` of the step before
    for position in range(1, length):
        steps = (best[None] + lattice.transitions.T[..., None]).reshape(tags, -1)  # (to, from × rank)
        came_from[position] = np.argsort(-steps, axis=1, kind="stable")[:, :count]
        best = np.take_along_axis(steps, came_from[position], 1) + lattice.emissions[position][:, None]
    totals = (best + lattice.end[:, None]).ravel()
    ends = np.argsort(-totals, kind="stable")[:count]
    states = [ends[totals[ends] > totals.max() + FORBIDDEN / 2]]
    for pointers in came_from[:0:-1]:
        states.append(pointers.ravel()[states[-1]])
    return list(map(tuple, (np.array(states[::-1]).T // count).tolist()))


def sample(lattice: Lattice, count: int, random: np.random.Generator) -> list[TagPath]:
    """Independent draws from P(y | x), by sampling backwards through the forward scores."""

    def draw(scores: Scores) -> np.ndarray:  # (count, tags) -> (count,), by the Gumbel-max trick
        return (scores + random.gumbel(size=scores.shape)).argmax(1)

    columns = [draw(np.tile(lattice.alpha[-1] + lattice.end, (count, 1)))]
    for alpha in lattice.alpha[-2::-1]:
        columns.append(draw(alpha + lattice.transitions.T[columns[-1]]))
    return list(map(tuple, np.array(columns[::-1]).T.tolist()))
