"""Why a cluster's run failed. KFP has its state, and MLflow the cause."""

import os
from functools import cached_property

from judou.errors import JudouError
from judou.pipeline.endings import read_ending
from judou.registry.store import store_fault
from judou.registry.tracking import Tracking
from judou_pipelines.cluster.backend import ClusterRun


class Causes:
    """Asks the MLflow server about runs that have ended, until it first fails to answer."""

    def __init__(self) -> None:
        is_set = bool(os.environ.get("MLFLOW_TRACKING_URI"))
        self._unknown = "" if is_set else "For the cause, set MLFLOW_TRACKING_URI to the cluster's server."

    def of(self, run: ClusterRun) -> str:
        """The failed stage and its cause.

        It also closes the run's MLflow runs: the exit handler cannot if the server was away, or the run was terminated.
        """
        try:
            if not self._unknown:
                failure = read_ending(self._tracking, run.id).failure
                self._tracking.end_open_runs(run.id, "KILLED" if run.state == "CANCELED" else "FAILED")
                return failure.told() if failure else "Its stages all finished, and a step of KFP's own failed."
        except Exception as error:
            if not (isinstance(error, JudouError) or store_fault(error)):
                raise
            self._unknown = f"The cause is unknown. {store_fault(error) or error}"
        return self._unknown

    @cached_property
    def _tracking(self) -> Tracking:
        return Tracking()


def require_success(run: ClusterRun) -> None:
    """Raise an error with the cause, unless the run has succeeded."""
    if not run.succeeded:
        logs = "Its page in Kubeflow Pipelines has the stages' logs."
        raise JudouError(f"The run {run.id} ended as {run.state}. {Causes().of(run)}\n{logs}")
