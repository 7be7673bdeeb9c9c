"""Segmentations for minimum risk training to weigh."""

import numpy as np

from judou.runtime.lattice import Lattice, Scores

TagPath = tuple[int, ...]


def sample(lattice: Lattice, count: int, random: np.random.Generator) -> list[TagPath]:
    """Independent draws from P(y | x), by sampling backwards through the forward scores."""

    def draw(scores: Scores) -> np.ndarray:  # (count, tags) -> (count,), by the Gumbel-max trick
        return (scores + random.gumbel(size=scores.shape)).argmax(1)

    columns = [draw(np.tile(lattice.alpha[-1] + lattice.end, (count, 1)))]
    for alpha in lattice.alpha[-2::-1]:
        columns.append(draw(alpha + lattice.transitions.T[columns[-1]]))
    return list(map(tuple, np.array(columns[::-1]).T.tolist()))
