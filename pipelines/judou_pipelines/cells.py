"""Runs one cell of an experiment, on this machine or on the cluster. Neither way registers a model."""

from collections.abc import Callable

from judou.data.dvc_store import copy_version
from judou.errors import JudouError
from judou.experiments.jobs import Job
from judou.pipeline.places import in_remote
from judou.pipeline.records import RECORD, StageHistory
from judou.registry.tracking import Tracking
from judou.workspace import Workspace
from judou_pipelines.local.launcher import run_locally
from judou_pipelines.local.progress import Progress
from judou_pipelines.local.stage_cache import cached_outputs

Say = Callable[[str], None]


def run_here(workspace: Workspace, job: Job, say: Say) -> StageHistory:
    """Run the cell on this machine, and return the records of its stages."""
    progress = Progress(say, {}, set(cached_outputs(workspace.state).values()))
    return StageHistory.read(run_locally(workspace, job.spec, progress, registers=False))


def run_on_cluster(workspace: Workspace, job: Job, say: Say) -> StageHistory:
    """Run the cell on the cluster, and return the records of its stages.

    The cell has a pointer of its own, so schedules go on with what was published.
    """
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.causes import require_success
    from judou_pipelines.cluster.publishing import read_published, remote_of

    settings, tracking = job.spec.settings, Tracking()
    address = None
    if remote := remote_of(workspace, settings):
        address = in_remote(remote, f"experiments/{job.path.name}")
        copy_version(job.spec.store, remote, job.spec.data_hash)
        job.spec.model_copy(update={"store": remote}).write(address)
    spec, backend = read_published(settings, remote, address), Backend(settings.cluster)
    run_id = backend.submit(spec, address=address)
    require_success(backend.wait(run_id, say))
    if (records := tracking.text_of_launch(run_id, f"report/{RECORD}")) is None:
        raise JudouError(f"MLFLOW_TRACKING_URI has no record of the run {run_id}. Point it at the cluster's server.")
    return StageHistory.model_validate_json(records)
