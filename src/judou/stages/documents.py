"""The JSON that stages hand on. KFP turns the ints of a dict parameter into floats, so they travel as strings."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from judou.settings.schema import TASK_OF, Branch, Task

RECORD = "stage.json"
REPORT = "report.md"
BUNDLE = "bundle"  # the folder in the output of export and distill


class Plan(BaseModel):
    """All that a cached stage's result depends on, beside its input folders. KFP's cache is keyed by it."""

    stage: str
    branch: Branch
    key: str  # a digest of the other fields, and of the keys of the stages before
    settings: dict[str, Any]
    libraries: dict[str, str]
    code: str

    @property
    def name(self) -> str:
        return f"{self.branch}/{self.stage}"

    @property
    def task(self) -> Task:
        return TASK_OF[self.branch]


class Record(Plan):
    """A finished stage."""

    run_id: str
    ended: float  # seconds since the epoch
    seconds: float
    peak_megabytes: int
    summary: dict[str, Any]


class History(BaseModel):
    """The `stage.json` of an output folder: every stage that led to it, its own last."""

    records: list[Record]

    @classmethod
    def read(cls, *folders: Path) -> "History":
        histories = [cls.model_validate_json((folder / RECORD).read_bytes()) for folder in folders]
        return cls(records=list({r.name: r for history in histories for r in history.records}.values()))

    def of(self, stage: str) -> Record:
        return next(record for record in self.records if record.stage == stage)

    def write(self, folder: Path) -> None:
        (folder / RECORD).write_text(self.model_dump_json(indent=1), "utf-8")


class PipelineRun(BaseModel):
    """What only the uncached stages may know."""

    run_id: str
    started: float
    data_hash: str
    settings: dict[str, Any]
    registers: bool
