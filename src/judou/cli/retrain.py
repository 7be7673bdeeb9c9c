import os
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import say
from judou.cli.run import run_from_spec
from judou.data.dvc_store import hash_of, recorded_version
from judou.errors import JudouError, without_passwords
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.selecting import current_run_spec, stored_run_spec
from judou.workspace import Workspace
from judou.workspace.setting_up import STARTER

_NO_SERVER = (
    "Nothing is registered or promoted: MLFLOW_TRACKING_URI is not set, and a runner keeps no registry of its own."
)


def retrain(
    summary: Annotated[Path | None, Option(metavar="FILE", help="Add the report to this Markdown file.")] = None,
) -> None:
    """For CI: train on the data that data.dvc names, on the cluster if cluster.host is set, and else here."""
    outcome = ""
    try:
        outcome = _retrain(Workspace.nearest())
    except Exception as error:
        outcome = without_passwords(f"Error: {error}")
        raise
    finally:
        if summary and outcome:
            with summary.open("a", encoding="utf-8") as file:
                # As a code block, since the report quotes the corpus.
                file.write(f"## judou\n\n{textwrap.indent(outcome, '    ')}\n")


def _retrain(workspace: Workspace) -> str:
    from judou.pipeline.records import REPORT
    from judou_pipelines.cluster.publishing import host_of, remote_of

    settings = workspace.settings()
    remote, version = remote_of(workspace, settings), recorded_version(workspace.root)
    if not version:
        raise JudouError("There is no data.dvc. Commit it: it names the data to train on.")
    if workspace.data.exists() or version == hash_of(STARTER):
        spec = current_run_spec(workspace, settings, say=say)
    elif remote is None:
        raise JudouError("A clone has no data, so it needs a DVC remote. Set cluster.remote, and publish the data.")
    else:
        spec = stored_run_spec(version, remote, settings, say)
    if host_of(settings.cluster):
        return _on_cluster(spec, remote)
    has_server = bool(os.environ.get("MLFLOW_TRACKING_URI"))
    report = (run_from_spec(workspace, spec, cache=True, register=has_server) / REPORT).read_text("utf-8")
    if has_server:
        return report
    say(_NO_SERVER)
    return f"{_NO_SERVER}\n\n{report}"


def _on_cluster(spec: RunSpec, remote: str | None) -> str:
    from judou.pipeline.records import REPORT
    from judou.registry.tracking import Tracking
    from judou_pipelines.cluster.backend import SUCCEEDED, Backend
    from judou_pipelines.cluster.publishing import publish, read_published

    tracking = Tracking() if os.environ.get("MLFLOW_TRACKING_URI") else None
    backend = Backend(spec.settings.cluster)  # first, so that the pointer stays if there is no backend
    publish(spec, remote, say)
    run_id = backend.submit(read_published(spec.settings, remote))
    if (state := backend.wait(run_id, say)) != SUCCEEDED:
        raise JudouError(f"The run {run_id} ended as {state}. Its page in Kubeflow Pipelines has the stages' logs.")
    report = tracking and tracking.text_of_launch(run_id, f"report/{REPORT}")
    report = report or f"The run {run_id} succeeded. For its scores here, set MLFLOW_TRACKING_URI to its server."
    print(report)
    return report
