"""A model that the gate scores: the challenger, the champion, or the base of a chain of updates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from judou.data.sentences import TextSet
from judou.evaluation.corrections import CheckedCorrections
from judou.evaluation.counts import Counts, case_counts, counts_of
from judou.evaluation.scoring import predict
from judou.registry.versions import Version
from judou.runtime.taggers import Model
from judou.tasks.base import Predictions
from judou.tasks.correction import Correction
from judou.tasks.sentence import Sentence

LeftOut = Mapping[str, Sequence[set[int]]]  # by dev set, some units of each sentence

_MOST_NAMED = 10  # corrections in a verdict


@dataclass(frozen=True)
class Contender:
    """A loaded model, which reads dev and the corrections at most once."""

    origin: Version | str  # or the name of a built-in model
    model: Model
    dev: Sequence[TextSet]
    corrections: Sequence[Correction]

    @property
    def version(self) -> Version | None:
        return self.origin if isinstance(self.origin, Version) else None

    @property
    def name(self) -> str:
        return name_of(self.origin)

    @cached_property
    def checked(self) -> CheckedCorrections:
        return CheckedCorrections(self.model, self.corrections)

    @cached_property
    def _answers(self) -> dict[str, Predictions]:
        return {text.name: predict(self.model, text) for text in self.dev}

    def answer(self, name: str, index: int) -> Sentence:
        """Its labelling of one sentence of a dev set."""
        text = next(text for text in self.dev if text.name == name)
        return text.sentences[index].with_gold(self._answers[name][index])

    def counts(self, left_out: LeftOut | None = None) -> dict[str, Counts]:
        """Its counts on each dev set."""
        return {t.name: counts_of(t, self._answers[t.name], left_out[t.name] if left_out else ()) for t in self.dev}

    @cached_property
    def case_counts(self) -> dict[str, Counts]:
        return case_counts(self.model, self.dev)

    def wrong_answers(self, indices: set[int]) -> str:
        """What it gives for the first of these corrections, and what it should give."""
        named = [mistake.brief for mistake in self.checked.mistakes(sorted(indices)[:_MOST_NAMED])]
        return ", ".join(named) + f" and {len(indices) - _MOST_NAMED:,} more" * (len(indices) > _MOST_NAMED)


def name_of(origin: Version | str) -> str:
    """What a verdict calls a version or a built-in model."""
    return f"version {origin.number}" if isinstance(origin, Version) else origin
