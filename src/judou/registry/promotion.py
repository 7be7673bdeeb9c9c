"""Decides whether a version becomes the champion."""

from collections.abc import Sequence
from dataclasses import dataclass

from judou.corpus.sentences import TextSet
from judou.evaluation.scoring import digest_of, mean_f1
from judou.registry.versions import CHAMPION, Registry, Version
from judou.runtime.bundle import load_bundle

CRITERION_TAG = "default_criterion"


@dataclass(frozen=True)
class Verdict:
    is_champion: bool
    reason: str


def dev_tag(dev: Sequence[TextSet]) -> str:
    """The tag under which a version keeps its mean F1 on exactly these sets."""
    return f"dev_f1.{digest_of(dev)}"


def promote_if_better(registry: Registry, version: Version, dev: Sequence[TextSet]) -> Verdict:
    """Both models are judged on the same, current dev sets: a champion's old score may be of other text."""
    ours = _dev_f1(registry, version, dev)
    while True:
        champion = registry.champion(version.name)
        if champion is None:
            verdict = Verdict(True, f"It is the first champion, with dev F1 {ours:.2f}.")
        elif champion.number == version.number:
            return Verdict(True, "It was the champion already.")
        else:
            verdict = _compare(version, ours, champion, _dev_f1(registry, champion, dev))
        # Aliases have no compare-and-swap, and scoring takes a while: look again just before moving one.
        latest = registry.champion(version.name)
        if (latest and latest.number) == (champion and champion.number):
            break
    if verdict.is_champion:
        registry.set_alias(version, CHAMPION)
    registry.set_tag(version, "verdict", verdict.reason)
    return verdict


def _compare(version: Version, ours: float, champion: Version, theirs: float) -> Verdict:
    """Dev scores each set by its own criterion, so a new default criterion alone is a tie."""
    if ours == theirs and (criterion := version.tags.get(CRITERION_TAG)) != champion.tags.get(CRITERION_TAG):
        return Verdict(True, f"It ties with version {champion.number}, and has the default criterion {criterion}.")
    comparison = "beats" if ours > theirs else "does not beat"
    return Verdict(ours > theirs, f"Dev F1 {ours:.2f} {comparison} version {champion.number}'s {theirs:.2f}.")


def _dev_f1(registry: Registry, version: Version, dev: Sequence[TextSet]) -> float:
    tag = dev_tag(dev)
    if tag in version.tags:
        return float(version.tags[tag])
    with registry.bundle(version) as folder:
        f1 = mean_f1(load_bundle(folder), dev)
    registry.set_tag(version, tag, repr(f1))
    return f1
