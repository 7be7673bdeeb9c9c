"""The gate's decision in one line for other people. Its own reason quotes corrections, so it cannot be sent."""

from judou.registry.comparison import MEAN, Verdict, VerdictKind
from judou.registry.versions import Version

_GROUNDS = {
    VerdictKind.ABOVE_FLOOR: "It is above the floor, and there was no champion.",
    VerdictKind.BETTER: "It is better than the model in use.",
    VerdictKind.NO_WORSE: "It has the corrections, and stays within the margin.",
    VerdictKind.SAME_WEIGHTS: "It has the champion's weights, with a new default criterion.",
    VerdictKind.IS_CHAMPION: "It was the champion already.",
    VerdictKind.UNDER_FLOOR: "It is under the floor.",
    VerdictKind.NOT_BETTER: "It is not clearly better than the model in use.",
    VerdictKind.WORSE: "It is clearly worse than the model in use.",
    VerdictKind.PAST_MARGIN: "It loses more than the margin allows.",
    VerdictKind.BREAKS_CORRECTIONS: "It breaks corrections that the champion gets right.",
    VerdictKind.TOO_LITTLE_DEV: "There is too little dev text to judge it.",
    VerdictKind.STARTER_DATA: "It is of the starter data, and the champion is not.",
    VerdictKind.WITHDRAWN: "A person has withdrawn this model.",
    VerdictKind.UNUSABLE: "It or the champion does not load and answer.",
}


def news_of(version: Version, verdict: Verdict, promoted: bool) -> str:
    """What became of a version, why, and its mean F1 on dev."""
    fate = "is promoted" if promoted else "waits for `judou models promote`" if verdict.passed else "is rejected"
    mean = verdict.figures.get(MEAN, {})
    scores = " against ".join(f"{mean[side]:.2f}" for side in ("challenger", "champion") if side in mean)
    figures = f" Dev F1: {scores}." if scores else ""
    return f"{version.name} version {version.number} {fate}. {_GROUNDS[verdict.kind]}{figures}"
