"""The risk of each candidate segmentation: the paper's, its controls, and others that are on trial."""

from collections.abc import Callable, Sequence

import numpy as np

from judou.settings.schema import Risk
from judou.text.bmes import CLOSING
from judou.training.candidates import TagPath
from judou.training.masks import risk
from judou.training.spans import Scored

Risks = Callable[[Scored, Sequence[TagPath], np.random.Generator], list[float]]


def risks_by(kind: Risk, scored: Sequence[Scored]) -> Risks:
    if kind == "none":
        return lambda _, paths, __: [0.0] * len(paths)
    if kind == "shuffled":
        return lambda sentence, paths, random: random.permutation([risk(p, sentence.errors) for p in paths]).tolist()
    if kind == "centred":
        means = np.nanmean(np.concatenate([sentence.errors for sentence in scored]), 0)  # by mask length
        return lambda sentence, paths, _: [risk(path, sentence.errors - means) for path in paths]
    if kind == "hidden":
        return _by_hidden_state(scored)
    return lambda sentence, paths, _: [risk(path, sentence.errors) for path in paths]


def _by_hidden_state(scored: Sequence[Scored]) -> Risks:
    """A cut costs the rank of its gap's move, less the share of gaps that the labels cut."""
    moves = np.sort(np.concatenate([sentence.moves[:-1] for sentence in scored]))
    share = np.concatenate([np.isin(sentence.tags[:-1], CLOSING) for sentence in scored]).mean()

    def risks(sentence: Scored, paths: Sequence[TagPath], _: np.random.Generator) -> list[float]:
        costs = moves.searchsorted(sentence.moves[:-1]) / len(moves) - share
        return [float(np.isin(path[:-1], CLOSING) @ costs) / len(path) for path in paths]

    return risks
