"""What a stage tells later stages and the report about its result."""

from typing import Literal

from pydantic import BaseModel

from judou.evaluation.records import Mistake, Result


class Summary(BaseModel):
    """All that most stages say. The others each have a subclass."""

    kind: str = "plain"
    headline: str  # shown as soon as the stage ends
    warnings: list[str] = []


class SetSize(BaseModel):
    name: str
    criterion: str
    sentences: int
    size: int


class CorpusCredit(BaseModel):
    name: str
    trains: bool  # or it has only raw text
    source: str
    terms: str
    starter: bool


class DataSummary(Summary):
    kind: Literal["data"] = "data"
    sets: list[SetSize]
    corpora: list[CorpusCredit]


class TrainingSummary(Summary):
    kind: Literal["training"] = "training"
    dev_score: float


class MrtSummary(Summary):
    kind: Literal["mrt"] = "mrt"
    nll_dev_f1: float
    mrt_dev_f1: float
    kept: Literal["NLL", "MRT"]


class AdaptationSummary(Summary):
    kind: Literal["adaptation"] = "adaptation"
    characters: int  # of raw text
    dev_sets: list[str]  # of the corpora that it adapted to


class EvaluationSummary(Summary):
    kind: Literal["evaluation"] = "evaluation"
    metrics: dict[str, float]
    results: list[Result]
    mistakes: list[Mistake]
    confusion: list[list[int]]
    # For an experiment, by set: each sentence's counts, and a digest of the text.
    counts: dict[str, str] = {}
    digests: dict[str, str] = {}


class IncumbentScores(BaseModel):
    """The champion that a run found, on that run's sets."""

    version: int
    f1: dict[str, float | None]


class RegistrationSummary(Summary):
    kind: Literal["registration"] = "registration"
    fate: Literal["promoted", "not promoted", "still the champion", "not registered"]
    reference: str  # what `judou.load` takes for this model
    reason: str
    version: int | None = None
    figures: dict[str, dict[str, float]] = {}  # the gate's
    incumbent: IncumbentScores | None = None


def summary_type(kind: str) -> type[Summary]:
    """The class that a stored summary names."""
    return next((each for each in Summary.__subclasses__() if each.model_fields["kind"].default == kind), Summary)
