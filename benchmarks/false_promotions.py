"""How often the gate promotes a model that is no better than the champion, by simulation.

Usage: python benchmarks/false_promotions.py [TRIALS]
"""

import sys

import numpy as np
from numpy.typing import NDArray

from judou.evaluation.counts import Counts, pooled
from judou.markdown import markdown_table
from judou.registry.comparison import ChampionScores, against_champion

SIZES = (1, 2, 5, 10, 29, 30, 50, 100, 300, 1000)
# For the challenger and the champion: the chance of each slip of its own, and the words that a slip costs.
CASES = {
    "equal": ((0.05, 1), (0.05, 1)),
    "equal, seldom differ": ((0.003, 1), (0.003, 1)),
    "equal, rarer but larger errors": ((0.025, 2), (0.05, 1)),
    "1 point worse": ((0.06, 1), (0.05, 1)),
    "4.4 points worse": ((0.094, 1), (0.05, 1)),
    "2 points better": ((0.03, 1), (0.05, 1)),
}

# The gate asks for a gain of nearly two standard errors. Nine in ten equal models gain less than this many, and
# counting them as rejected saves most of the time.
HOPELESS = 1.3

Slips = tuple[float, int]
Trials = dict[str, Counts]  # by dev set: (sentences, trials, 2)


def simulated(sizes: list[int], models: tuple[Slips, Slips], trials: int) -> tuple[Trials, Trials]:
    """Two models' counts. Sentences differ in length and hardness, and both models share some errors."""
    random, both = np.random.default_rng(sizes), ({}, {})
    for index, size in enumerate(sizes):
        words, hardness = random.integers(8, 40, (size, trials)), random.gamma(4, 1 / 4, (size, trials))
        left = words - random.binomial(words, 0.05)
        for sets, (chance, cost) in zip(both, models, strict=True):
            slips = cost * random.binomial(left, np.minimum(chance * hardness, 1 / cost))
            sets[str(index)] = np.stack([np.maximum(left - slips, 0), 2 * words], -1)
    return both


def hopeful(ours: Trials, theirs: Trials) -> NDArray[np.bool_]:
    """For each trial, whether the challenger gains enough to be worth judging."""
    pairs = zip(pooled(ours).values(), pooled(theirs).values(), strict=True)
    gains = np.concatenate([(mine - other)[..., 0] / mine[..., 1].sum(0) for mine, other in pairs])
    return gains.sum(0) > HOPELESS * np.linalg.norm(gains, axis=0)


def promoted(ours: Trials, theirs: Trials, trial: int) -> bool:
    """The gate's own verdict on one trial."""
    mine, other = ({name: counts[:, trial] for name, counts in sets.items()} for sets in (ours, theirs))
    return against_champion(mine, ChampionScores("version 1", other), 0.95).passed


def share_promoted(sizes: list[int], models: tuple[Slips, Slips], trials: int) -> float:
    """The share of trials in which the challenger passes, on dev sets of these sizes."""
    ours, theirs = simulated(sizes, models, trials)
    return sum(promoted(ours, theirs, trial) for trial in np.flatnonzero(hopeful(ours, theirs))) / trials


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 2000
    # A better model is judged in nearly every trial, and its share need not be as exact.
    runs = [(models, trials // 20 if "better" in case else trials) for case, models in CASES.items()]
    rows = [
        [" + ".join(map(str, sizes)), *(f"{share_promoted(sizes, *run):.1%}" for run in runs)]
        for sizes in [*([size] for size in SIZES), [1, 500], [30, 500]]
    ]
    print(markdown_table(["dev sentences", *CASES], rows))
