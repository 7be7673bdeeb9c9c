"""How often the gate promotes a model that is no better than the champion, by simulation.

Usage: python benchmarks/false_promotions.py [TRIALS]
"""

import sys

import numpy as np

from judou.evaluation.counts import Counts
from judou.markdown import markdown_table
from judou.registry.comparison import ChampionScores, against_champion

SIZES = (1, 2, 5, 10, 29, 30, 50, 100, 300, 1000)
# For the challenger and the champion: the chance of each slip of its own, and the words that a slip costs.
CASES = {
    "equal": ((0.05, 1), (0.05, 1)),
    "equal, seldom differ": ((0.003, 1), (0.003, 1)),
    "equal, rarer but larger slips": ((0.025, 2), (0.05, 1)),
    "1 point worse": ((0.06, 1), (0.05, 1)),
    "4.4 points worse": ((0.094, 1), (0.05, 1)),
    "2 points better": ((0.03, 1), (0.05, 1)),
}

Slips = tuple[float, int]


def simulated(sentences: int, models: tuple[Slips, Slips], random: np.random.Generator) -> list[Counts]:
    """Two models' counts on one dev set. Sentences differ in length and hardness, and both models share some errors."""
    words, hardness = random.integers(8, 40, sentences), random.gamma(4, 1 / 4, sentences)
    left = words - random.binomial(words, 0.05)
    slips = (cost * random.binomial(left, np.minimum(chance * hardness, 1 / cost)) for chance, cost in models)
    return [np.column_stack([np.maximum(left - each, 0), 2 * words]) for each in slips]


def share_promoted(sizes: list[int], models: tuple[Slips, Slips], trials: int) -> float:
    """The share of trials in which the challenger passes, on dev sets of these sizes."""
    random, passed = np.random.default_rng(sizes), 0
    for _ in range(trials):
        sets = {str(index): simulated(size, models, random) for index, size in enumerate(sizes)}
        ours, theirs = ({name: pair[side] for name, pair in sets.items()} for side in (0, 1))
        passed += against_champion(ours, ChampionScores(1, theirs), 0.95).passed
    return passed / trials


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 2000
    rows = [
        [" + ".join(map(str, sizes)), *(f"{share_promoted(sizes, models, trials):.1%}" for models in CASES.values())]
        for sizes in [*([size] for size in SIZES), [1, 500], [30, 500]]
    ]
    print(markdown_table(["dev sentences", *CASES], rows))
