"""From cross-validated labels to the sentences that a person should look at first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judou.data.sentences import TextSet
from judou.errors import JudouError
from judou.review.cross_validation import cross_validated_labels
from judou.review.features import Decisions
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS

FEWEST_TO_AUDIT = 20

_SLIP_RATE = 0.01  # how likely a label is taken to be wrong, before the model is heard
_LEAST_BELIEF = 0.75  # a weaker objection is mostly the model's own error
_CONTEXT = 6  # characters or syllables on each side of an excerpt


@dataclass(frozen=True)
class Suspect:
    """A sentence whose labels are in doubt, with the labels that the audit suggests."""

    given: Sentence
    suggested: Sentence
    surprise: float  # minus the log of the chance that all its labels are right
    place: int  # of the most doubted decision

    @property
    def confidence(self) -> float:
        return float(-np.expm1(-self.surprise))

    def excerpts(self) -> list[str]:
        """The given and the suggested reading, around the most doubted decision."""
        start, stop = max(0, self.place + 1 - _CONTEXT), self.place + 1 + _CONTEXT
        before, after = "…" * (start > 0), "…" * (stop < self.given.size)
        return [before + each.part(start, stop).labelled() + after for each in (self.given, self.suggested)]


def find_suspects(sets: Sequence[TextSet], say: Callable[[str], None] = lambda _: None) -> list[Suspect]:
    """The sentences whose labels may be wrong, the most doubted first.

    Sets that share a criterion are judged together, and so are all Vietnamese ones.
    """
    pools: dict[str, list[Sentence]] = defaultdict(list)
    for text in sets:
        if text.split != "raw":
            pools[text.criterion] += text.sentences
    suspects: list[Suspect] = []
    for criterion, sentences in pools.items():
        name = f"the criterion {criterion}" if criterion else "the Vietnamese text"
        if len(sentences) < FEWEST_TO_AUDIT:
            say(f"Leaving out {name}: a model needs at least {FEWEST_TO_AUDIT} sentences to learn from.")
            continue
        say(f"Auditing {name}: {len(sentences):,} sentences.")
        suspects += _suspects(sentences)
    if not any(len(sentences) >= FEWEST_TO_AUDIT for sentences in pools.values()):
        raise JudouError("There is too little labelled text to audit. Add some with `judou data add`.")
    return sorted(suspects, key=lambda suspect: -suspect.surprise)


def _suspects(sentences: list[Sentence]) -> Iterator[Suspect]:
    if illegal := next((each for each in sentences if not set(each.labels) <= set(LABELS)), None):
        raise JudouError(f"{illegal.place} has an illegal label. Mend what `judou data validate` finds first.")
    decisions = Decisions.of(sentences)
    likeliest, belief = cross_validated_labels(sentences, decisions)
    doubted = (likeliest != decisions.labels) & (belief >= _LEAST_BELIEF)
    odds = belief / np.maximum(1 - belief, 1e-12) * _SLIP_RATE / (1 - _SLIP_RATE)
    surprise, suggested = np.where(doubted, np.log1p(odds), 0), np.where(doubted, likeliest, decisions.labels)
    starts = np.searchsorted(decisions.sentence, np.arange(len(sentences) + 1))
    for index in np.unique(decisions.sentence[doubted]):
        own, given = slice(starts[index], starts[index + 1]), sentences[index]
        yield Suspect(
            given,
            given.with_decisions(suggested[own].tolist()),
            float(surprise[own].sum()),
            int(surprise[own].argmax()),
        )
