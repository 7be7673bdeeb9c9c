"""What an evaluation hands to the registry and the report."""

from dataclasses import dataclass, field

from judou.tasks.base import Scores

_BRIEF = 40  # characters


@dataclass(frozen=True)
class Result:
    """A model's scores on one set."""

    name: str  # `corpus/split`, or `corpus/split/view`
    scores: Scores
    decides: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Mistake:
    """One kind of mistake, with the first sentence that shows it."""

    count: int
    place: str
    before: str
    gold: list[str]
    predicted: list[str]
    after: str

    @property
    def brief(self) -> str:
        """Without the words around it, which a user did not give to be kept."""
        return f"{' '.join(self.predicted)[:_BRIEF]!r} for {' '.join(self.gold)[:_BRIEF]!r}"


@dataclass(frozen=True)
class Differences:
    """How two models differ on some text. In a change, `gold` is the first model's answer."""

    sentences: int
    different: int
    changes: list[Mistake]  # the commonest

    @property
    def headline(self) -> str:
        return (
            f"{self.different:,} of {self.sentences:,} sentences differ ({self.different / max(self.sentences, 1):.1%})"
        )
