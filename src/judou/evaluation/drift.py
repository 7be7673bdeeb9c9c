"""Whether text has moved away from a model's dev text. benchmarks/drift.py chose the constants, on dev data."""

from math import e, log2, sqrt
from typing import NamedTuple

from judou.evaluation.profiles import Profile
from judou.evaluation.surveys import Figures

FEWEST_WORDS = 300


class Rule(NamedTuple):
    """How figures become a verdict."""

    weight: float  # of the unknown words in the score; the doubt has the rest
    threshold: float
    errors: float  # the threshold is at least so many standard errors of the score, which matters for little text


RULE = Rule(weight=0.25, threshold=0.4, errors=2)

_SCRIPT_SHIFT = 50  # percent of the letters in other scripts that scores 1
_PRIOR = 1  # added to each count, so that none is 0


class Drift(NamedTuple):
    """A text beside the dev set that it is nearest to."""

    nearest: str
    score: float
    threshold: float

    @property
    def detected(self) -> bool:
        return self.score > self.threshold


def drift_of(text: Figures, profile: Profile, rule: Rule = RULE) -> Drift:
    """Text has drifted only if it has from every dev set."""
    drifts = (_beside(text, name, dev, rule) for name, dev in profile.items())
    return min(drifts, key=lambda drift: drift.score - drift.threshold)


def _beside(text: Figures, name: str, dev: Figures, rule: Rule) -> Drift:
    """A model may be sure of text in a script that it cannot read, so a change of script counts by itself."""
    doubt, doubt_error = _doublings(100 - text.confidence, text.answers, 100 - dev.confidence, dev.answers)
    unknown, unknown_error = _doublings(text.unknown_words, text.words, dev.unknown_words, dev.words)
    score = (1 - rule.weight) * doubt + rule.weight * unknown
    error = (1 - rule.weight) * doubt_error + rule.weight * unknown_error
    shift = sum(abs(share - dev.scripts[script]) for script, share in text.scripts.items()) / 2
    return Drift(name, round(max(score, shift / _SCRIPT_SHIFT), 3), round(max(rule.threshold, rule.errors * error), 3))


def _doublings(percent: float, size: int, dev_percent: float, dev_size: int) -> tuple[float, float]:
    """How often a share has doubled since dev, and the standard error of that if nothing has changed."""
    size, dev_size = max(size, 1), max(dev_size, 1)
    dev_count = dev_percent / 100 * dev_size + _PRIOR
    expected = dev_count / dev_size * size + _PRIOR
    return log2((percent / 100 * size + _PRIOR) / expected), sqrt(1 / expected + 1 / dev_count) * log2(e)
