"""The JSON that stages hand on. KFP turns the ints of a dict parameter into floats, so it travels as strings."""

import hashlib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, SerializeAsAny, field_validator

from judou.errors import JudouError
from judou.models import MODELS
from judou.models.base import Branch, ModelKind
from judou.models.parent import Parent
from judou.pipeline.summaries import Skipped, Summary, summary_type
from judou.settings.schema import Settings

RECORD = "stage.json"
REPORT = "report.md"
PAGE = "report.html"
BUNDLE = "bundle"  # the folder in the output of a stage that ends with a model
KEY_TAGS = "key."  # starts the tags of a parent MLflow run that give each planned stage's key

Kind = TypeVar("Kind", bound=Summary)


class DamagedOutput(JudouError):
    """A stage's cached output no longer matches its record."""

    def __init__(self, folder: Path | str, name: str) -> None:
        super().__init__(
            f"The cached output {folder} is damaged: {name} is not as written. "
            "Raise cluster.cache_generation and publish, so that all is made again."
        )
        self.folder, self.name = Path(folder), name


class Scope(BaseModel):
    """Narrows a run to what a cell of an experiment needs."""

    branch: Branch
    scores_test: bool


class DataFiles(BaseModel):
    """One task's files in a DVC cache or remote.

    A plan names their listing and not the files: KFP hands a pod its parameters as one argument, of at most 128 KB.
    """

    listing: str  # the hash of a version that has only them
    sha256: str  # of their content alone, for a bundle's lineage
    # These change no result, so no key holds them. KFP's cache sees them: a change reruns this stage and all after it.
    store: str
    cache_generation: int


class PipelineRun(BaseModel):
    """The facts of a whole run. Only the uncached stages may know them."""

    run_id: str
    started: float
    data_hash: str
    store: str
    settings: Settings
    registers: bool
    scope: Scope | None = None

    def reused(self, record: "Record") -> bool:
        """Whether the stage's output came from the cache."""
        return record.ended < self.started


class Plan(BaseModel):
    """All that a stage's result depends on, beside its input folders. KFP's cache is keyed by it."""

    stage: str  # its row's title
    branch: Branch
    key: str  # a digest of the other fields, and of the keys of the stages before; empty if it is never cached
    settings: dict[str, Any]  # those that it sees, by dotted key
    libraries: dict[str, str]
    code: str
    data: DataFiles | None = None
    scores_test: bool | None = None  # None outside an experiment
    parent: Parent | None = None  # of an update
    pipeline: PipelineRun | None = None
    pruned: str | None = None  # changes when `judou clean` deletes its output, so that KFP's cache misses

    @property
    def name(self) -> str:
        return f"{self.branch}/{self.stage}"

    @property
    def model(self) -> ModelKind:
        return MODELS[self.branch]


class Record(Plan):
    """A finished stage: its plan, its summary, and what it wrote and took."""

    run_id: str
    ended: float  # seconds since the epoch
    seconds: float
    peak_megabytes: int
    summary: SerializeAsAny[Summary]
    files: dict[str, str]  # the SHA-256 of each file of its output
    after: list[str]  # the stages whose outputs it read
    curves: dict[str, list[tuple[int, float]]]  # loss and dev score, by step

    @field_validator("summary", mode="before")
    @classmethod
    def _as_its_own_type(cls, summary: Any) -> Any:
        return summary_type(summary.get("kind", "")).model_validate(summary) if isinstance(summary, dict) else summary


class StageHistory(BaseModel):
    """The `stage.json` of an output folder: every stage that led to it, its own last."""

    records: list[Record]

    @classmethod
    def read(cls, *folders: Path) -> "StageHistory":
        """The stages that led to any of these outputs."""
        return cls(records=list({record.name: record for folder in folders for record in _records(folder)}.values()))

    def write(self, folder: Path) -> None:
        """Write `stage.json`, which marks an output folder as complete."""
        (folder / RECORD).write_text(self.model_dump_json(indent=1), "utf-8")

    def find(self, kind: type[Kind]) -> Kind | None:
        """The last summary of a kind, if a stage gave one."""
        return next((each.summary for each in reversed(self.records) if isinstance(each.summary, kind)), None)

    def summary(self, kind: type[Kind]) -> Kind:
        """The last summary of a kind that must be there."""
        found = self.find(kind)
        assert found is not None, kind
        return found

    def skipped(self) -> list[Skipped]:
        """Why an update made no model, for each branch in which it did not."""
        found = {each.branch: each.summary for each in self.records if isinstance(each.summary, Skipped)}
        return list(found.values())

    def of(self, stage: str) -> Record:
        """The record of the stage with this function."""
        return next(record for record in self.records if record.stage == stage)

    @property
    def data(self) -> DataFiles:
        """The data files that the stages started from."""
        return next(record.data for record in self.records if record.data)

    @property
    def parent(self) -> Parent | None:
        """The model that the stages continued, if they are an update."""
        return next((record.parent for record in self.records if record.parent), None)

    @property
    def dotted_settings(self) -> dict[str, Any]:
        """All the settings that the stages saw, by dotted key."""
        return {key: value for record in self.records for key, value in record.settings.items()}

    @property
    def encoders(self) -> dict[str, str]:
        """The pinned encoder of each block of settings that was trained."""
        pairs = ((key.partition("."), value) for key, value in self.dotted_settings.items())
        return {block: value for (block, _, name), value in pairs if name == "encoder"}


def digests_in(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file of an output."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path != folder / RECORD)
    return {path.relative_to(folder).as_posix(): _digest(path) for path in paths if not path.name.startswith(".")}


def verify_output(folder: Path) -> None:
    """Check an output against its record, since KFP takes a cached one on trust."""
    for name, _ in sorted(_records(folder)[-1].files.items() ^ digests_in(folder).items()):
        raise DamagedOutput(folder, name)


def _records(folder: Path) -> list[Record]:
    try:
        return StageHistory.model_validate_json((folder / RECORD).read_bytes()).records
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise DamagedOutput(folder, RECORD) from error


def _digest(path: Path) -> str:
    """Not the runtime's own: importing that would put all of the runtime into every stage's key."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
