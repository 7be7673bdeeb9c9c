import os
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Option

from judou.cli.console import say
from judou.errors import JudouError
from judou.workspace import Workspace

if TYPE_CHECKING:
    from judou.registry.tracking import Tracking
    from judou_pipelines.space import Survey


def clean(
    remote: Annotated[bool, Option("--remote", help="Clean the cluster's bucket, in place of this workspace.")] = False,
    versions: Annotated[
        bool, Option("--versions", help="Also delete the versions that no alias, rollback or update needs.")
    ] = False,
    everything: Annotated[
        bool, Option("--all", help="Remove all outputs and checkpoints; the next run trains again.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what takes the space.")] = False,
) -> None:
    """Show what takes the space, and delete cached outputs and checkpoints.

    Those of the latest run, the champions and the challengers stay.
    """
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou_pipelines.local.stage_cache import survey_workspace
    from judou_pipelines.space import survey_versions, usage_table

    workspace = Workspace.nearest()
    if remote and not os.environ.get("MLFLOW_TRACKING_URI"):
        raise JudouError("Set MLFLOW_TRACKING_URI to the cluster's server, which knows the outputs that are in use.")
    with nullcontext() if remote else workspace.locked("run"):
        registry = Registry(tracking := Tracking(workspace.tracking_uri))
        files = (
            _survey_remote(workspace, tracking, everything)
            if remote
            else survey_workspace(workspace, registry, everything)
        )
        models = survey_versions(registry)
        print(usage_table([*files.usages, *models.usages]))
        chosen = [files, models] if versions else [files]
        for survey in () if dry_run else chosen:
            survey.prune()
    freed = sum(usage.stale for survey in chosen for usage in survey.usages)
    more = " `--versions` deletes the versions that are not needed." if models.usages[0].stale and not versions else ""
    say(f"{'Would free' if dry_run else 'Freed'} {freed / 1e6:,.1f} MB.{more}")


def _survey_remote(workspace: Workspace, tracking: "Tracking", everything: bool) -> "Survey":
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.bucket import survey_bucket
    from judou_pipelines.cluster.publishing import NO_REMOTE, remote_of

    settings = workspace.settings()
    if not (remote := remote_of(workspace, settings)):
        raise JudouError(NO_REMOTE)
    return survey_bucket(remote, Backend(settings.cluster), tracking, everything)
