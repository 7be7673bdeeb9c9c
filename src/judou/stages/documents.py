"""The JSON that stages hand on. KFP turns the ints of a dict parameter into floats, so they travel as strings."""

import hashlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from judou.errors import JudouError
from judou.settings.schema import TASK_OF, Branch, Task

RECORD = "stage.json"
REPORT = "report.md"
PAGE = "report.html"
BUNDLE = "bundle"  # the folder in the output of export and distill
UNKEYED = {"store", "cache_generation"}  # in the settings of `fetch`, but no cause of its result


class DamagedOutput(JudouError):
    def __init__(self, folder: Path | str, name: str) -> None:
        super().__init__(
            f"The cached output {folder} is damaged: {name} is not as written. "
            "Raise cluster.cache_generation, so that all is made again."
        )
        self.folder, self.name = Path(folder), name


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
    def choices(self) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name not in UNKEYED}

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
    files: dict[str, str] | None = None  # the SHA-256 of each file of its output
    after: list[str] = []  # the stages whose outputs it read
    curves: dict[str, list[tuple[int, float]]] = {}  # loss and dev score, by step


class History(BaseModel):
    """The `stage.json` of an output folder: every stage that led to it, its own last."""

    records: list[Record]

    @classmethod
    def read(cls, *folders: Path) -> "History":
        return cls(records=list({record.name: record for folder in folders for record in _records(folder)}.values()))

    def of(self, stage: str) -> Record:
        return next(record for record in self.records if record.stage == stage)

    def write(self, folder: Path) -> None:
        (folder / RECORD).write_text(self.model_dump_json(indent=1), "utf-8")


class Scope(BaseModel):
    """Narrows a run to what a cell of an experiment needs."""

    branch: Branch
    scores_test: bool


class PipelineRun(BaseModel):
    """What only the uncached stages may know."""

    run_id: str
    started: float
    data_hash: str
    store: str
    settings: dict[str, Any]
    registers: bool
    scope: Scope | None = None

    def reused(self, record: Record) -> bool:
        return record.ended < self.started


def digests_in(folder: Path) -> dict[str, str]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path != folder / RECORD)
    return {path.relative_to(folder).as_posix(): _digest(path) for path in paths if not path.name.startswith(".")}


def verify_output(folder: Path) -> None:
    """KFP takes a cached output on trust."""
    if (written := _records(folder)[-1].files) is not None:
        for name, _ in sorted(written.items() ^ digests_in(folder).items()):
            raise DamagedOutput(folder, name)


def _records(folder: Path) -> list[Record]:
    try:
        return History.model_validate_json((folder / RECORD).read_bytes()).records
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise DamagedOutput(folder, RECORD) from error


def _digest(path: Path) -> str:
    """Not the runtime's own: importing that would put all of the runtime into every stage's key."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
