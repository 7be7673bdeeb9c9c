"""Runs and schedules on a Kubeflow Pipelines backend."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kfp import Client
from kfp_server_api import ApiException
from urllib3.exceptions import HTTPError

from judou.errors import JudouError
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.registry.tracking import Tracking
from judou.settings.cluster import Cluster
from judou_pipelines.cluster.publishing import host_of
from judou_pipelines.dag import compile_pipeline

NAME = "judou"  # of the experiment, the runs and the schedule
TOKEN_VARIABLE = "KFP_TOKEN"
SUCCEEDED = "SUCCEEDED"

_ENDED = (SUCCEEDED, "FAILED", "CANCELED", "SKIPPED")
_POLL_SECONDS = 15
_PATIENCE = 20  # polls in a row that may fail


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

    def wait(self, run_id: str, say: Callable[[str], None]) -> str:
        """Wait until the run ends, and return its last state.

        KFP's own wait never ends for a cancelled run, and ends at one lost connection.
        """
        state, failures = "", 0
        while True:
            try:
                with self._explained():
                    now, failures = self._client.get_run(run_id).state, 0
            except JudouError:
                now, failures = state, failures + 1
                if failures > _PATIENCE:
                    raise
            if now and now != state:
                say(f"The run {run_id} is {(state := now).lower()}.")
            if state in _ENDED:
                if state != SUCCEEDED and os.environ.get("MLFLOW_TRACKING_URI"):
                    with suppress(JudouError):  # a killed pod leaves its run open
                        Tracking().end_open_runs(run_id, "FAILED")
                return state
            time.sleep(_POLL_SECONDS)

    def schedule(self, spec: RunSpec, cron: str) -> int:
        """Schedule runs in place of the earlier schedules, and return how many it replaced.

        KFP cannot change a schedule. The new one comes first, so that a refusal leaves the old one at work.
        """
        earlier = self._schedules()
        with self._job(spec, cached=True) as job:
            self._client.create_recurring_run(**job, cron_expression=cron, max_concurrency=1, no_catchup=True)
        return self._delete(earlier)

    def unschedule(self) -> int:
        """Delete judou's schedules, and return how many there were."""
        return self._delete(self._schedules())

    def _schedules(self) -> list[str]:
        found, token = [], ""
        with self._explained():
            while True:
                page = self._client.list_recurring_runs(token, experiment_id=self._experiment)
                found += [each.recurring_run_id for each in page.recurring_runs or () if each.display_name == NAME]
                if not (token := page.next_page_token):
                    return found

    def _delete(self, schedules: list[str]) -> int:
        with self._explained():
            for schedule in schedules:
                self._client.delete_recurring_run(schedule)
        return len(schedules)

    @contextmanager
    def _job(self, spec: RunSpec, cached: bool, address: str | None = None) -> Iterator[dict[str, Any]]:
        """A job holds only the pointer's address, so each run trains on what was published last."""
        with TemporaryDirectory() as scratch, self._explained():
            compiled = Path(scratch, "judou.yaml")
            compile_pipeline(compiled, spec.stages, self._cluster, self._cluster.gpu, cached)
            yield {
                "experiment_id": self._experiment,
                "job_name": NAME,
                "pipeline_package_path": str(compiled),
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
