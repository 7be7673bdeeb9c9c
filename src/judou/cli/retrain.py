import math
import os
import textwrap
import time
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import say
from judou.cli.run import run_from_spec
from judou.data.dvc_store import hash_of, recorded_version
from judou.errors import JudouError, without_passwords
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.pipeline.selecting import current_run_spec, stored_run_spec
from judou.workspace import Workspace
from judou.workspace.setting_up import STARTER

_NO_SERVER = (
    "Nothing is registered or promoted: MLFLOW_TRACKING_URI is not set, and a runner keeps no registry of its own."
)


def retrain(
    summary: Annotated[Path | None, Option(metavar="FILE", help="Add the report to this Markdown file.")] = None,
    wait_minutes: Annotated[
        float | None, Option(min=0, help="Stop waiting for the cluster after so long. The run goes on.")
    ] = None,
) -> None:
    """For CI: train on the data that data.dvc names, on the cluster if cluster.host is set, and else here."""
    outcome, deadline = "", math.inf if wait_minutes is None else time.monotonic() + 60 * wait_minutes
    try:
        outcome = _retrain(Workspace.nearest(), deadline)
    except Exception as error:
        outcome = without_passwords(f"Error: {error}")
        raise
    finally:
        if summary and outcome:
            with summary.open("a", encoding="utf-8") as file:
                # As a code block, since the report quotes the corpus.
                file.write(f"## judou\n\n{textwrap.indent(outcome, '    ')}\n")


def _retrain(workspace: Workspace, deadline: float) -> str:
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
        return _on_cluster(spec, remote, deadline)
    has_server = bool(os.environ.get("MLFLOW_TRACKING_URI"))
    report = (run_from_spec(workspace, spec, cache=True, register=has_server) / REPORT).read_text("utf-8")
    if has_server:
        return report
    say(_NO_SERVER)
    return f"{_NO_SERVER}\n\n{report}"


def _on_cluster(spec: RunSpec, remote: str | None, deadline: float) -> str:
    from judou.pipeline.records import REPORT
    from judou.registry.tracking import Tracking
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.causes import require_success
    from judou_pipelines.cluster.publishing import publish, read_published

    tracking = Tracking() if os.environ.get("MLFLOW_TRACKING_URI") else None
    backend = Backend(spec.settings.cluster)  # first, so that the pointer stays if there is no backend
    publish(spec, remote, say)
    published = read_published(spec.settings, remote)
    for earlier in [run for run in backend.runs() if not run.has_ended and run.pointer == pointer_in(published.store)]:
        say(f"Waiting for the run {earlier.id}, so that two do not train at once.")
        if not backend.wait(earlier.id, say, deadline).has_ended:
            raise JudouError(f"The data is published, but the run {earlier.id} goes on. Retrain when it has ended.")
    run = backend.wait(run_id := backend.submit(published), say, deadline)
    if not run.has_ended:
        say(going_on := f"The run {run_id} goes on. `judou pipeline status` and notify.url will tell how it ends.")
        return going_on
    require_success(run)
    report = tracking and tracking.text_of_launch(run_id, f"report/{REPORT}")
    report = report or f"The run {run_id} succeeded. For its scores here, set MLFLOW_TRACKING_URI to its server."
    print(report)
    return report
