"""Whether text has moved away from a model's dev text. benchmarks/drift.py chose the constants, on dev data."""

from math import e, log2, sqrt
from typing import NamedTuple

from judou.evaluation.profiles import Profile
from judou.evaluation.surveys import Figures

FEWEST_WORDS = 300


class Rule(NamedTuple):
    """How figures become a verdict."""

    weight: float  # what a doubling of the unknown words scores, where a doubling of the odds of an error scores 1
    threshold: float
    errors: float  # the threshold is at least so many standard errors of the score, which matters for little text


RULE = Rule(weight=0.25, threshold=0.25, errors=2)

_SCRIPT_SHIFT = 50  # percent of the letters in other scripts that scores 1
_PRIOR = 1  # added to each count, so that none is 0


class Drift(NamedTuple):
    """A text beside the dev set that it is nearest to."""

    nearest: str
    sign: str  # the figure that the score is of
    score: float
    threshold: float

    @property
    def detected(self) -> bool:
        return self.score > self.threshold


def drift_of(text: Figures, profile: Profile, rule: Rule = RULE) -> Drift:
    """Text has drifted only if it has from every dev set."""
    drifts = [_beside(text, name, dev, rule) for name, dev in profile.items()]
    if within := [drift for drift in drifts if not drift.detected]:
        return min(within, key=lambda drift: abs(text.confidence - profile[drift.nearest].confidence))
    return min(drifts, key=_excess)


def _beside(text: Figures, name: str, dev: Figures, rule: Rule) -> Drift:
    """The strongest of three signs. A model may be sure of words or of a script that it cannot read."""
    doubt, doubt_error = _doublings(*_wrong_and_right(text), *_wrong_and_right(dev))
    unknown, unknown_error = _doublings(*_unknown_and_all(text), *_unknown_and_all(dev))
    shift = sum(abs(share - dev.scripts[script]) for script, share in text.scripts.items()) / 2
    signs = [
        ("confidence", doubt, doubt_error),
        ("unknown words", rule.weight * unknown, rule.weight * unknown_error),
        ("scripts", shift / _SCRIPT_SHIFT, 0.0),
    ]
    drifts = (
        Drift(name, sign, round(score, 3), round(max(rule.threshold, rule.errors * error), 3))
        for sign, score, error in signs
    )
    return max(drifts, key=_excess)


def _excess(drift: Drift) -> float:
    return drift.score - drift.threshold


def _wrong_and_right(figures: Figures) -> tuple[float, float]:
    right = figures.confidence / 100 * figures.answers
    return figures.answers - right, right


def _unknown_and_all(figures: Figures) -> tuple[float, float]:
    return figures.unknown_words / 100 * figures.words, figures.words


def _doublings(count: float, size: float, dev_count: float, dev_size: float) -> tuple[float, float]:
    """How often `count / size` has doubled since dev, and the standard error of that if nothing has changed."""
    dev_count += _PRIOR
    expected = dev_count / max(dev_size, 1) * max(size, 1) + _PRIOR
    return log2((count + _PRIOR) / expected), sqrt(1 / expected + 1 / dev_count) * log2(e)
