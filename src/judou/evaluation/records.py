"""What an evaluation hands to the registry and the report."""

from dataclasses import dataclass, field

from judou.tasks.base import Scores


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
