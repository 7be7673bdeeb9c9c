"""How a run of the DAG ended. Its stages leave that on their MLflow runs, since KFP keeps no cause."""

import re
from dataclasses import dataclass

from judou.errors import JudouError, without_passwords
from judou.registry.store import store_fault_behind
from judou.registry.tracking import PIPELINE, Tracking

NEWS_TAG = "news"  # of a `register` run: what the gate decided, with no corpus text

_STAGE, _CAUSE, _PUBLIC_CAUSE = "failure.stage", "failure.cause", "failure.public_cause"
_LONGEST_CAUSE = 2000
_QUOTED = re.compile(r"""(?<!\w)['"“].*['"”](?!\w)""", re.DOTALL)  # from the first quote to the last
_KILLED = "It ended without giving a cause: it ran out of memory or time, or was stopped, or lost its node."
_BETWEEN_STAGES = "No stage gave a cause: a pod could not start or store its output, or the run was stopped."


@dataclass(frozen=True)
class Failure:
    """Why a run failed."""

    stage: str | None
    cause: str
    public_cause: str  # holds no corpus text, so it may be sent to others

    def told(self, public: bool = False) -> str:
        """The stage and the cause, as sentences."""
        opening = f"The stage {self.stage} failed. " if self.stage else ""
        return opening + (self.public_cause if public else self.cause)


class WorkerFailed(JudouError):
    """A failure that another process of the stage has already described."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.cause)
        self.failure = failure


@dataclass(frozen=True)
class Ending:
    """What became of a run that is over."""

    run_id: str | None  # of its parent MLflow run, which holds the report
    failure: Failure | None
    news: list[str]


def failure_from(stage: str, error: BaseException) -> Failure:
    """Describe a stage's error. judou's messages quote corpus text, and another library's may hold it anywhere."""
    if isinstance(error, WorkerFailed):
        cause, public = error.failure.cause, error.failure.public_cause
    elif fault := store_fault_behind(error):
        cause, public = str(error) if isinstance(error, JudouError) else fault, "The MLflow store failed."
    elif isinstance(error, JudouError):
        cause = str(error)
        public = "The data is not valid." if stage.endswith("/validate") else _QUOTED.sub("…", cause)
    elif isinstance(error, OSError):
        cause, public = str(error), f"{error.strerror or type(error).__name__}."
    else:
        cause, public = repr(error), f"It raised {type(error).__name__}."
    return Failure(stage, without_passwords(cause), public)


def record_failure(tracking: Tracking, failure: Failure) -> None:
    """End the stage's MLflow run with the cause. `resolve` and `report` have the parent run for their own."""
    name = failure.stage if failure.stage and "/" in failure.stage else PIPELINE
    latest = tracking.latest_runs(tracking.launch).get(name)
    run = tracking.run(latest.id) if latest else tracking.start(name)
    tags = {_STAGE: str(failure.stage), _CAUSE: failure.cause, _PUBLIC_CAUSE: failure.public_cause}
    run.set_tags({key: value[:_LONGEST_CAUSE] for key, value in tags.items()})
    run.end("FAILED")


def read_ending(tracking: Tracking, launch: str) -> Ending:
    """How a launch that is over ended. Only a stage's last try counts."""
    runs = tracking.latest_runs(launch)
    parent = runs.get(PIPELINE)
    news = [run.tags[NEWS_TAG] for _, run in sorted(runs.items()) if NEWS_TAG in run.tags]
    if parent and parent.finished:
        return Ending(parent.id, None, news)
    unfinished = {name: run.tags for name, run in runs.items() if not run.finished}
    explained = [Failure(t[_STAGE], t[_CAUSE], t[_PUBLIC_CAUSE]) for t in unfinished.values() if _STAGE in t]
    killed = [Failure(name, _KILLED, _KILLED) for name in unfinished if name != PIPELINE]
    failure = next(iter(explained + killed), Failure(None, _BETWEEN_STAGES, _BETWEEN_STAGES))
    return Ending(parent.id if parent else None, failure, news)
