"""MLflow runs, always by explicit id: a cluster's backend may set an active run of its own."""

import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag

from judou.errors import JudouError
from judou.registry.store import connect

# A launcher sets this, and finds by it the runs that a killed stage left open.
LAUNCH_VARIABLE = "JUDOU_LAUNCH"

_LAUNCH_TAG = "judou.launch"
_LONGEST_PARAM = 6000
_NOT_IN_NAMES = re.compile(r"[^\w./ -]")


@dataclass(frozen=True)
class Run:
    client: MlflowClient
    id: str

    def log_params(self, params: Mapping[str, Any]) -> None:
        self.client.log_batch(self.id, params=[Param(k, str(v)[:_LONGEST_PARAM]) for k, v in params.items()])

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        self.client.log_batch(self.id, [Metric(_NOT_IN_NAMES.sub("_", k), v, now, step) for k, v in metrics.items()])

    def set_tags(self, tags: Mapping[str, str]) -> None:
        self.client.log_batch(self.id, tags=[RunTag(key, value) for key, value in tags.items()])

    def log_folder(self, folder: Path, name: str) -> str:
        """Returns the copy's URI."""
        self.client.log_artifacts(self.id, str(folder), name)
        return f"{self.client.get_run(self.id).info.artifact_uri}/{name}"

    def end(self, status: str = "FINISHED") -> None:
        self.client.set_terminated(self.id, status)


class Tracking:
    def __init__(self, uri: str | None = None) -> None:
        self.uri = uri or os.environ.get("MLFLOW_TRACKING_URI", "")
        if not self.uri:
            raise JudouError("MLFLOW_TRACKING_URI is not set. A stage needs it to find the tracking server.")
        self.client, self._experiment = connect(self.uri)

    def start(self, name: str, parent: str | None = None) -> Run:
        tags = {_LAUNCH_TAG: os.environ.get(LAUNCH_VARIABLE), "mlflow.parentRunId": parent}
        run = self.client.create_run(self._experiment, tags={k: v for k, v in tags.items() if v}, run_name=name)
        return self.run(run.info.run_id)

    def run(self, run_id: str) -> Run:
        return Run(self.client, run_id)

    def end_open_runs(self, launch: str, status: str) -> None:
        query = f"tags.`{_LAUNCH_TAG}` = '{launch}' AND attributes.status = 'RUNNING'"
        for run in self.client.search_runs([self._experiment], query):
            self.run(run.info.run_id).end(status)
