"""Puts data and settings where a pod finds them, and checks what a run on the cluster needs."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from judou.data.dvc_store import copy_version, default_remote, files_of_task, list_files, missing_objects, write_listing
from judou.errors import JudouError
from judou.pipeline.graph import stage_difference
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.settings.cluster import ENCODER_FOLDER, Cluster
from judou.settings.schema import Settings
from judou.training.encoder_sources import is_local_folder
from judou.workspace import Workspace

NO_REMOTE = "cluster.remote is not set, and DVC has no default remote."


def remote_of(workspace: Workspace, settings: Settings) -> str | None:
    """The address of the DVC remote: `cluster.remote`, or else DVC's default.

    The address goes into the pointer and into KFP's jobs, so it may hold no password.
    """
    remote = settings.cluster.remote or default_remote(workspace.root)
    if remote and ":" in urlsplit(remote).netloc.rpartition("@")[0]:
        raise JudouError(
            f"DVC's remote {remote} holds a password, which runs would store. Take it out of the address; "
            "S3's keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    return remote


def host_of(cluster: Cluster) -> str | None:
    """The address of Kubeflow Pipelines: KFP_HOST, or else `cluster.host`.

    A CI runner and a laptop may reach one backend by different addresses.
    """
    return os.environ.get("KFP_HOST") or cluster.host


def publish(local: RunSpec, remote: str | None, say: Callable[[str], None]) -> int:
    """Copy the data and the pointer to the remote, and return how many files were sent.

    The pointer moves last, so that no run sees it before its data.
    """
    if remote is None:
        raise JudouError(f"{NO_REMOTE} Name one in judou.yaml, as s3://BUCKET/PATH.")
    change = _change_of_stages(local, remote)
    sent = copy_version(local.store, remote, local.data_hash)
    files = list_files(local.store, local.data_hash)
    for task in local.tasks:  # a run would write these, but its keys may only read
        write_listing(remote, files_of_task(files, task))
    local.model_copy(update={"store": remote}).write(pointer_in(remote))
    if change:
        say(f"Runs now {change}. A schedule cannot follow that: if you have one, use `judou pipeline schedule` again.")
    return sent


def _change_of_stages(local: RunSpec, remote: str) -> str:
    """How publishing would change the stages that a run needs, which a schedule cannot follow; empty if not at all."""
    with suppress(JudouError):  # nothing is published yet
        before = RunSpec.read(pointer_in(remote)).stages
        return stage_difference([stage.name for stage in before], [stage.name for stage in local.stages])
    return ""


def read_published(settings: Settings, remote: str | None, address: str | None = None) -> RunSpec:
    """Read the published run spec, and check that the cluster can run it. One error names all that is missing."""
    needed = {"host": host_of(settings.cluster), "image": settings.cluster.image}
    needed["tracking_uri"] = settings.cluster.tracking_uri
    faults = [f"cluster.{key} is not set." for key, value in needed.items() if not value]
    spec = None
    if remote is None:
        faults.append(NO_REMOTE)
    elif "://" not in remote or remote.startswith("file:"):
        faults.append(f"The remote {remote} is a folder of this machine, which pods cannot read.")
    else:
        try:
            spec = RunSpec.read(address or pointer_in(remote))
            if missing := missing_objects(remote, spec.data_hash):
                faults.append(f"The remote lacks {', '.join(missing[:3])}. Use `judou pipeline publish`.")
            faults += _laptop_encoders(spec, has_volume=bool(settings.cluster.encoder_volume))
        except JudouError as error:
            faults.append(f"{error} Use `judou pipeline publish`.")
    if faults or spec is None:
        raise JudouError("The cluster cannot run this yet:\n" + "\n".join(f"  {fault}" for fault in faults))
    return spec


def _laptop_encoders(spec: RunSpec, has_volume: bool) -> Iterator[str]:
    seen = {key: value for stage in spec.stages for key, value in stage.settings_from(spec.settings).items()}
    for key, encoder in ((key, value) for key, value in seen.items() if key.endswith(".encoder")):
        if is_local_folder(encoder) and not (has_volume and encoder.startswith(f"{ENCODER_FOLDER}/")):
            yield f"{key} is the folder {encoder}. Pods see only {ENCODER_FOLDER}, of cluster.encoder_volume."
