"""MLflow runs, always by explicit id: a cluster's backend may set an active run of its own."""

import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag

from judou.errors import JudouError, without_passwords
from judou.registry.store import connect

# Names one run of the DAG: a local launch, or a cluster's run. The runs that a killed stage left open are found by it.
LAUNCH_VARIABLE = "JUDOU_LAUNCH"

PIPELINE = "pipeline"  # the name of the parent run

_LAUNCH_TAG = "judou.launch"
_LONGEST_PARAM = 6000
_NOT_IN_NAMES = re.compile(r"[^\w./ -]")


def metric_name(name: str) -> str:
    """The name with `_` in place of each character that MLflow refuses."""
    return _NOT_IN_NAMES.sub("_", name)


@dataclass(frozen=True)
class Run:
    """One MLflow run. Passwords are hidden in its params and tags."""

    client: MlflowClient
    id: str

    def log_params(self, params: Mapping[str, Any]) -> None:
        """Log params, each cut to the length that MLflow allows."""
        masked = [Param(key, without_passwords(str(value))[:_LONGEST_PARAM]) for key, value in params.items()]
        self.client.log_batch(self.id, params=masked)

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        """Log metrics at one step."""
        now = int(time.time() * 1000)
        self.client.log_batch(self.id, [Metric(metric_name(k), v, now, step) for k, v in metrics.items()])

    def set_tags(self, tags: Mapping[str, str]) -> None:
        """Add tags to the run, or change them."""
        self.client.log_batch(self.id, tags=[RunTag(key, without_passwords(value)) for key, value in tags.items()])

    def tags(self) -> dict[str, str]:
        """The run's tags, as the store has them now."""
        return dict(self.client.get_run(self.id).data.tags)

    def log_folder(self, folder: Path, name: str) -> str:
        """Copy a folder into the run's artifacts, and return the copy's URI."""
        self.client.log_artifacts(self.id, str(folder), name)
        return f"{self.client.get_run(self.id).info.artifact_uri}/{name}"

    def end(self, status: str = "FINISHED") -> None:
        """End the run with one of MLflow's statuses."""
        self.client.set_terminated(self.id, status)


@dataclass(frozen=True)
class RunState:
    """One MLflow run, as the store had it when it was read."""

    id: str
    finished: bool  # it has ended, and well
    tags: dict[str, str]


class Tracking:
    """A connection to judou's MLflow experiment, at `uri` or else at MLFLOW_TRACKING_URI."""

    def __init__(self, uri: str | None = None) -> None:
        self.uri = uri or os.environ.get("MLFLOW_TRACKING_URI", "")
        if not self.uri:
            raise JudouError("MLFLOW_TRACKING_URI is not set. A stage needs it to find the tracking server.")
        self.client, self._experiment = connect(self.uri)

    @property
    def launch(self) -> str:
        """The name of the run of the DAG that this process belongs to; empty outside one."""
        return os.environ.get(LAUNCH_VARIABLE, "")

    def start(self, name: str, parent: str | None = None) -> Run:
        """Start an MLflow run in this launch, perhaps under a parent run."""
        self.end_open_runs(self.launch, "KILLED", name)  # that of a pod which this one is the retry of
        tags = {_LAUNCH_TAG: self.launch, "mlflow.parentRunId": parent}
        run = self.client.create_run(self._experiment, tags={k: v for k, v in tags.items() if v}, run_name=name)
        return self.run(run.info.run_id)

    def run(self, run_id: str) -> Run:
        """The run with this id."""
        return Run(self.client, run_id)

    def end_open_runs(self, launch: str, status: str, name: str | None = None) -> None:
        """End a launch's runs that are still running: all of them, or those of one name."""
        for run in self._runs_of(launch, name):
            if run.info.status == "RUNNING":
                self.run(run.info.run_id).end(status)

    def latest_runs(self, launch: str) -> dict[str, RunState]:
        """The last run of each name in a launch, in the order in which the names first started."""
        runs = sorted(self._runs_of(launch, None), key=lambda run: run.info.start_time)
        return {r.info.run_name: RunState(r.info.run_id, r.info.status == "FINISHED", dict(r.data.tags)) for r in runs}

    def pipeline_run(self, launch: str) -> Run | None:
        """A launch's parent run, if it has one."""
        return next((self.run(run.info.run_id) for run in self._runs_of(launch, PIPELINE)), None)

    def text_of_launch(self, launch: str, artifact: str) -> str | None:
        """The text of an artifact of a launch's parent run, or None if there is no such run."""
        if (run := self.pipeline_run(launch)) is None:
            return None
        with TemporaryDirectory() as scratch:
            return Path(self.client.download_artifacts(run.id, artifact, scratch)).read_text("utf-8")

    def _runs_of(self, launch: str, name: str | None) -> list[Any]:
        runs = self.client.search_runs([self._experiment], f"tags.`{_LAUNCH_TAG}` = '{launch}'") if launch else []
        return [run for run in runs if name in (None, run.info.run_name)]
