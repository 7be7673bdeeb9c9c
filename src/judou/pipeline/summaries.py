"""What a stage tells later stages and the report about its result."""

from typing import Literal

from pydantic import BaseModel

from judou.evaluation.records import Differences, Mistake, Result


class Summary(BaseModel):
    """A stage's result in one line, with its warnings. A stage that has more to tell uses a subclass."""

    kind: str = "plain"
    headline: str  # shown as soon as the stage ends
    warnings: list[str] = []


class SetSize(BaseModel):
    """How many sentences one set has, and how many characters or syllables."""

    name: str
    criterion: str
    sentences: int
    size: int


class CorpusCredit(BaseModel):
    """Where a corpus comes from and its terms of use, for the model card."""

    name: str
    trains: bool  # it has labelled training text
    corrects: bool  # it has corrections, terms or a word list
    source: str
    terms: str
    starter: bool


class DataSummary(Summary):
    """The valid sets, and the corpora that a model may learn from."""

    kind: Literal["data"] = "data"
    sets: list[SetSize]
    corpora: list[CorpusCredit]


class TrainingSummary(Summary):
    """The dev score of the checkpoint that a training kept."""

    kind: Literal["training"] = "training"
    dev_score: float


class MrtSummary(Summary):
    """Dev F1 before and after minimum risk training, and which weights were kept."""

    kind: Literal["mrt"] = "mrt"
    nll_dev_f1: float
    mrt_dev_f1: float
    kept: Literal["NLL", "MRT"]


class AdaptationSummary(Summary):
    """How much raw text the segmenter adapted to, and the dev sets of that text."""

    kind: Literal["adaptation"] = "adaptation"
    characters: int  # of raw text
    dev_sets: list[str]  # of the corpora that it adapted to


class LabellingSummary(Summary):
    """How much raw text the teacher had to choose from."""

    kind: Literal["labelling"] = "labelling"
    available: int  # characters


class UpdateSummary(Summary):
    """What an update changed."""

    kind: Literal["update"] = "update"
    new_words: int  # entries of the word list that were added, changed or removed


class Skipped(Summary):
    """An update has made no model. The stages after it hand this on, and do nothing."""

    kind: Literal["skipped"] = "skipped"
    reason: str
    needs_full_run: bool


class CorrectionScores(BaseModel):
    """How many corrections a model gets right, and the first of those that it does not."""

    count: int
    right: int
    still_wrong: list[Mistake]


class EvaluationSummary(Summary):
    """A bundle's scores on each set, and its commonest mistakes on dev."""

    kind: Literal["evaluation"] = "evaluation"
    metrics: dict[str, float]
    results: list[Result]
    mistakes: list[Mistake]
    confusion: list[list[int]]
    corrections: CorrectionScores | None = None
    # For an experiment, by set: each sentence's counts, and a digest of the text.
    counts: dict[str, str] = {}
    digests: dict[str, str] = {}


class IncumbentScores(BaseModel):
    """The champion that a run found, on that run's sets."""

    version: int
    f1: dict[str, float | None]


class Changes(BaseModel):
    """What would change for the users of the model that a run found in use."""

    against: str
    differences: Differences


class RegistrationSummary(Summary):
    """What became of a model in the registry, and why."""

    kind: Literal["registration"] = "registration"
    fate: Literal["promoted", "not promoted", "still the champion", "not registered"]
    reference: str  # what `judou.load` takes for this model
    reason: str
    version: int | None = None
    figures: dict[str, dict[str, float]] = {}  # the gate's
    incumbent: IncumbentScores | None = None
    changes: Changes | None = None


def summary_type(kind: str) -> type[Summary]:
    """The class that a stored summary names."""
    return next((each for each in Summary.__subclasses__() if each.model_fields["kind"].default == kind), Summary)
