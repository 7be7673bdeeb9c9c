"""Runs and schedules on a Kubeflow Pipelines backend."""

import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kfp import Client
from kfp_server_api import ApiException
from urllib3.exceptions import HTTPError

from judou.errors import JudouError
from judou.pipeline.places import outputs_in
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.settings.cluster import Cluster
from judou_pipelines.cluster.publishing import host_of
from judou_pipelines.dag import compile_pipeline

NAME = "judou"  # of the experiment, the runs and the schedule
TOKEN_VARIABLE = "KFP_TOKEN"

_PAGE_SIZE = 100
_POLL_SECONDS = 15
_PATIENCE = 20  # polls in a row that may fail


@dataclass(frozen=True)
class ClusterRun:
    """One run of the DAG, as KFP sees it."""

    id: str
    state: str
    created: datetime
    pointer: str | None

    @property
    def succeeded(self) -> bool:
        return self.state == "SUCCEEDED"

    @property
    def has_ended(self) -> bool:
        return self.state in ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")


@dataclass(frozen=True)
class Schedule:
    """One of KFP's recurring runs."""

    id: str
    cron: str | None  # five fields; None if someone made it periodic on KFP's pages
    enabled: bool


class Backend:
    """A connection to Kubeflow Pipelines, whose failures become messages for the user."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._host = cluster, host_of(cluster)
        if not self._host:
            raise JudouError("cluster.host is not set.")
        with self._explained(), warnings.catch_warnings(action="ignore", category=FutureWarning):
            token = os.environ.get(TOKEN_VARIABLE) or None
            self._client = Client(self._host, namespace=cluster.namespace, existing_token=token)
            self._experiment = self._client.create_experiment(NAME).experiment_id

    def submit(self, spec: RunSpec, cached: bool = True, address: str | None = None) -> str:
        """Start a run, and return its id. `address` is where its pointer lies, if it is not the published one."""
        with self._job(spec, cached, address) as job:
            return str(self._client.run_pipeline(**job).run_id)

    def wait(self, run_id: str, say: Callable[[str], None], deadline: float = math.inf) -> ClusterRun:
        """Wait until the run ends, or until `time.monotonic` passes the deadline.

        KFP's own wait never ends for a cancelled run, and ends at one lost connection.
        """
        state, failures = "", 0
        while True:
            try:
                with self._explained():
                    run, failures = _run_from(self._client.get_run(run_id)), 0
            except JudouError:
                if (failures := failures + 1) > _PATIENCE:
                    raise
            else:
                if run.state != state:
                    say(f"The run {run_id} is {(state := run.state).lower()}.")
                if run.has_ended or time.monotonic() >= deadline:
                    return run
            time.sleep(_POLL_SECONDS)

    def runs(self) -> Iterator[ClusterRun]:
        """judou's runs, newest first. One that was started on KFP's own pages may be in any experiment."""
        list_page = partial(self._client.list_runs, sort_by="created_at desc", namespace=self._cluster.namespace)
        return (run for run in map(_run_from, self._listed(list_page, "runs")) if run.pointer is not None)

    def schedules(self) -> list[Schedule]:
        """judou's schedules. There is one at most, unless two people scheduled at once."""
        found = self._listed(
            partial(self._client.list_recurring_runs, experiment_id=self._experiment), "recurring_runs"
        )
        return [_schedule_from(each) for each in found if each.display_name == NAME]

    def schedule(self, spec: RunSpec, cron: str) -> int:
        """Schedule runs in place of the earlier schedules, and return how many it replaced.

        KFP cannot change a schedule. The new one comes first, so that a refusal leaves the old one at work.
        """
        earlier = self.schedules()
        with self._job(spec, cached=True) as job:
            self._client.create_recurring_run(**job, cron_expression=cron, max_concurrency=1, no_catchup=True)
        return self._delete(earlier)

    def unschedule(self) -> int:
        """Delete judou's schedules, and return how many there were."""
        return self._delete(self.schedules())

    def _listed(self, list_page: Callable[..., Any], field: str) -> Iterator[Any]:
        token = ""
        while True:
            with self._explained():
                page = list_page(token, _PAGE_SIZE)
            yield from getattr(page, field) or ()
            if not (token := page.next_page_token):
                return

    def _delete(self, schedules: list[Schedule]) -> int:
        """A schedule owns its runs, which by default go with it. `Client.delete_recurring_run` takes no policy."""
        delete = self._client.recurring_runs.recurring_run_service_delete_recurring_run
        with self._explained():
            for schedule in schedules:
                delete(schedule.id, propagation_policy="ORPHAN")
        return len(schedules)

    @contextmanager
    def _job(self, spec: RunSpec, cached: bool, address: str | None = None) -> Iterator[dict[str, Any]]:
        """A job holds only the pointer's address, so each run trains on what was published last."""
        with TemporaryDirectory() as scratch, self._explained():
            compiled = Path(scratch, "judou.yaml")
            compile_pipeline(compiled, spec.stages, self._cluster, self._cluster.gpu, cached, spec.store)
            yield {
                "experiment_id": self._experiment,
                "job_name": NAME,
                "pipeline_package_path": str(compiled),
                "pipeline_root": outputs_in(spec.store),
                "params": {"pointer": address or pointer_in(spec.store)},
                "service_account": self._cluster.service_account,
            }

    @contextmanager
    def _explained(self) -> Iterator[None]:
        place = f"Kubeflow Pipelines at {self._host}"
        try:
            with redirect_stdout(sys.stderr):  # the client prints links
                yield
        except ApiException as error:
            hint = f" Check {TOKEN_VARIABLE} and cluster.namespace." if error.status in (401, 403) else ""
            raise JudouError(
                f"{place} answered {error.status}: {str(error.body or error.reason)[:300]}.{hint}"
            ) from error
        except (HTTPError, TimeoutError) as error:
            raise JudouError(f"{place} does not answer ({error}). Check cluster.host and {TOKEN_VARIABLE}.") from error


def _run_from(run: Any) -> ClusterRun:
    parameters = (run.runtime_config and run.runtime_config.parameters) or {}
    return ClusterRun(run.run_id, run.state or "PENDING", run.created_at, parameters.get("pointer"))


def _schedule_from(schedule: Any) -> Schedule:
    timing = schedule.trigger and schedule.trigger.cron_schedule
    cron = timing.cron.partition(" ")[2] if timing else None
    return Schedule(schedule.recurring_run_id, cron, schedule.status != "DISABLED")
