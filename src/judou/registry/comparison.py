"""The gate's rules: from two models' answers on dev to a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import fmean

import numpy as np

from judou.data.sentences import FEWEST_TO_JUDGE
from judou.evaluation.bootstrap import paired_gains
from judou.evaluation.counts import Counts, f1_of, pooled
from judou.plurals import counted

MEAN = "mean"

# What is left of a dev set must reach one of these: less is mostly short lines, which never count as overlap.
_LEAST_SHARE, _LEAST_SENTENCES = 0.1, 100


class VerdictKind(StrEnum):
    """Why a version passes the gate, or does not."""

    ABOVE_FLOOR = "above_floor"  # with no champion to beat
    BETTER = "better"
    NO_WORSE = "no_worse"  # within the margin, which is enough for one that mends corrections
    SAME_WEIGHTS = "same_weights"  # as the champion, under a new default criterion
    IS_CHAMPION = "is_champion"
    UNDER_FLOOR = "under_floor"
    NOT_BETTER = "not_better"
    WORSE = "worse"
    PAST_MARGIN = "past_margin"
    BREAKS_CORRECTIONS = "breaks_corrections"
    TOO_LITTLE_DEV = "too_little_dev"
    STARTER_DATA = "starter_data"
    WITHDRAWN = "withdrawn"
    UNUSABLE = "unusable"


_PASSING = {
    VerdictKind.ABOVE_FLOOR,
    VerdictKind.BETTER,
    VerdictKind.NO_WORSE,
    VerdictKind.SAME_WEIGHTS,
    VerdictKind.IS_CHAMPION,
}


@dataclass(frozen=True)
class Verdict:
    """The gate's decision on a version, with its reason and its figures."""

    kind: VerdictKind
    reason: str
    # By dev set, and for their mean: challenger, and where there was a comparison, champion, gain, low and high.
    figures: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return self.kind in _PASSING

    def noting(self, *notes: str) -> "Verdict":
        """The same verdict, with more sentences in its reason."""
        return replace(self, reason=" ".join([self.reason, *notes]))


@dataclass(frozen=True)
class ChampionScores:
    """A champion's counts on the current dev sets."""

    name: str  # as a verdict calls it
    counts: Mapping[str, Counts]
    trained_on: Mapping[str, set[int]] = field(default_factory=dict)  # the sentences that either has learnt


def against_floor(ours: Mapping[str, Counts], floor: float) -> Verdict:
    """Judge whether the mean dev F1 reaches the floor."""
    scores = {name: f1_of(counts) for name, counts in pooled(ours).items()}
    mean = fmean(scores.values())
    figures = {name: {"challenger": f1} for name, f1 in (scores | {MEAN: mean}).items()}
    reason = f"Dev F1 {mean:.2f} {'passes' if mean >= floor else 'is under'} the floor of {floor:g}."
    if (size := sum(map(len, ours.values()))) < FEWEST_TO_JUDGE:
        reason += f" That says little: {_too_small(size)}."
    return Verdict(VerdictKind.ABOVE_FLOOR if mean >= floor else VerdictKind.UNDER_FLOOR, reason, figures)


def against_champion(
    ours: Mapping[str, Counts], champion_scores: ChampionScores, confidence: float, margin: float | None = None
) -> Verdict:
    """Judge whether the challenger is clearly better on average, and clearly worse on no set.

    With a margin, it is enough that it clearly loses no more than that on average, and on no set clearly more.
    Neither model is scored on sentences that one of them has learnt.
    """
    champion, mine, theirs, notes = champion_scores.name, {}, {}, []
    for name, counts in ours.items():
        seen = sorted(champion_scores.trained_on.get(name, ()))
        if comparable := len(counts) - len(seen) >= min(_LEAST_SHARE * len(counts), _LEAST_SENTENCES):
            mine[name], theirs[name] = np.delete(counts, seen, 0), np.delete(champion_scores.counts[name], seen, 0)
        if seen:
            fate = "they are" if comparable else "the set is"
            notes.append(
                f"One of the two was trained on {len(seen):,} of {len(counts):,} sentences of {name}; {fate} left out."
            )
    if (size := sum(map(len, mine.values()))) < FEWEST_TO_JUDGE:
        reason = f"It cannot be compared with {champion}: {_too_small(size)}. Add dev text, and run again."
        return Verdict(VerdictKind.TOO_LITTLE_DEV, reason).noting(*notes)

    mine, theirs = pooled(mine), pooled(theirs)
    mean, each = paired_gains(list(mine.values()), list(theirs.values()), confidence)
    gains = dict(zip(mine, each, strict=True))
    scores = {name: (f1_of(mine[name]), f1_of(theirs[name])) for name in mine}
    scores[MEAN] = fmean(pair[0] for pair in scores.values()), fmean(pair[1] for pair in scores.values())
    figures = {
        name: dict(zip(("challenger", "champion", "gain", "low", "high"), (*scores[name], *gain), strict=True))
        for name, gain in (gains | {MEAN: mean}).items()
    }
    against = f"dev F1 {scores[MEAN][0]:.2f} against {scores[MEAN][1]:.2f}"
    grounds = f"{against}, and the gain's lower bound at {confidence:.0%} is {mean.low:+.2f}"
    if worse := [f"{name} ({gain.value:+.2f})" for name, gain in gains.items() if gain.high < -(margin or 0)]:
        kind, reason = VerdictKind.WORSE, f"It is clearly worse than {champion} on {', '.join(worse)}."
    elif mean.low > 0:
        kind, reason = VerdictKind.BETTER, f"It is better than {champion}: {grounds}."
    elif margin is None:
        kind, reason = VerdictKind.NOT_BETTER, f"It is not clearly better than {champion}: {grounds}."
    elif mean.low >= -margin:
        kind, reason = VerdictKind.NO_WORSE, f"It is within the margin of {margin:g} of {champion}: {grounds}."
    else:
        kind = VerdictKind.PAST_MARGIN
        reason = f"It may be worse than {champion} by more than the margin of {margin:g}: {grounds}."
    return Verdict(kind, reason, figures).noting(*notes)


def _too_small(sentences: int) -> str:
    return f"dev has only {counted(sentences, 'sentence')} to judge by, and a comparison needs {FEWEST_TO_JUDGE}"
