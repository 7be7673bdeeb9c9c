import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from judou import load
from judou.cli.console import printable, say
from judou.cli.options import Assignments, OnlyModel, OnlyTask, Profile
from judou.data.dvc_store import store_holding
from judou.data.past_versions import past_corpora
from judou.errors import JudouError
from judou.loading import default_model
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.summaries import RegistrationSummary
from judou.workspace import Workspace


def run(
    profile: Profile = None,
    task: OnlyTask = None,
    model: OnlyModel = None,
    assignments: Assignments = None,
    update: Annotated[
        bool | None,
        Option(help="Teach the champions the corrections and terms, in place of training anew.", show_default=False),
    ] = None,
    cache: Annotated[bool, Option(help="Reuse the stages whose inputs are unchanged.")] = True,
    register: Annotated[bool, Option(help="Register the models, and promote those that pass the gate.")] = True,
    from_version: Annotated[
        str | None, Option(metavar="NAME/VERSION", help="Train that version again, on its own data and settings.")
    ] = None,
    pointer: Annotated[str | None, Option(metavar="URL", help="Train on what was published there.")] = None,
) -> None:
    """Validate the data, train, score and register: the whole DAG, on this machine."""
    assignments = [*(assignments or ()), *([] if update is None else [f"update={str(update).lower()}"])]
    if sum([from_version is not None, pointer is not None, bool(profile or assignments or task or model)]) > 1:
        raise JudouError("--from-version and --pointer each bring their own settings and tasks. Give no others.")
    if pointer is not None:
        if not (found := Workspace.find()) and not os.environ.get("MLFLOW_TRACKING_URI"):
            raise JudouError("Outside a workspace, set MLFLOW_TRACKING_URI to the registry that the run should use.")
        run_from_spec(found or Workspace(Path.cwd()), RunSpec.read(pointer), cache, register)
    elif from_version is not None:
        _reproduce(Workspace.nearest(), from_version, cache)
    else:
        workspace = Workspace.nearest()
        settings = workspace.settings(profile, assignments)
        run_from_spec(workspace, current_run_spec(workspace, settings, task, say, model), cache, register)


def run_from_spec(workspace: Workspace, spec: RunSpec, cache: bool, register: bool) -> Path:
    """Run the DAG on this machine, print its progress and its report, and return the report's folder."""
    with workspace.locked("run"):
        from judou_pipelines.local.forecast import forecast
        from judou_pipelines.local.launcher import run_locally
        from judou_pipelines.local.progress import Progress
        from judou_pipelines.local.stage_cache import cached_outputs

        say(f"Profile {spec.settings.profile}, data {spec.data_hash}.")
        work: dict[str, float] = {}
        starter = False
        if spec.settings.update and spec.parents is None:
            spec = _narrowed(workspace, spec)
        for task in () if spec.settings.update else spec.tasks:
            # Data that cannot be read is for the DAG to report, with a page and a failed MLflow run.
            with suppress(JudouError), past_corpora(spec.store, spec.data_hash, task) as corpora:
                ahead = forecast(
                    task, [text for corpus in corpora for text in corpus.sets()], spec.settings, spec.branches
                )
                starter |= any(corpus.manifest.starter for corpus in corpora)
                if ahead.data_use:
                    say(ahead.data_use)
                work |= ahead.work
        progress = Progress(say, work, set(cached_outputs(workspace.state).values()) if cache else set())
        folder = run_locally(workspace, spec, progress, cache, register)
        _conclude(folder, starter)
    return folder


def _narrowed(workspace: Workspace, spec: RunSpec) -> RunSpec:
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou_pipelines.local.messages import receiver_of, telling_of_no_start
    from judou_pipelines.local.updates import narrowed

    with telling_of_no_start(receiver_of(workspace, spec)):
        return narrowed(spec, Registry(Tracking(workspace.tracking_uri)), say)


def _reproduce(workspace: Workspace, reference: str, cache: bool) -> None:
    """Train a registered version again, and say whether the weights are the same.

    Nothing is registered: the gate would judge by that version's old dev sets.
    """
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou_pipelines.reproduction import origin_of

    origin = origin_of(Registry(Tracking(workspace.tracking_uri)), reference)
    for difference in origin.differences:
        say(f"Warning: {difference} The weights may differ too.")
    store = store_holding(workspace.root, origin.data_hash, workspace.settings().cluster.remote)
    spec = RunSpec(
        data_hash=origin.data_hash,
        store=store,
        settings=origin.settings,
        tasks=[origin.model.task.name],
        branches=[origin.model.branch],
        parents=origin.parents,
    )
    print(origin.compared_with(run_from_spec(workspace, spec, cache, register=False)))


def _conclude(folder: Path, starter: bool) -> None:
    from judou.pipeline.records import PAGE, REPORT, StageHistory

    history = StageHistory.read(folder)
    made = [
        (each.model.task, each.summary) for each in history.records if isinstance(each.summary, RegistrationSummary)
    ]
    if not made:
        if unable := [each.reason for each in history.skipped() if each.needs_full_run]:
            raise JudouError(" ".join(unable))
        print(*(each.reason for each in history.skipped()), sep="\n")
        return
    print(printable(f"\n{(folder / REPORT).read_text('utf-8')}\n## Try it\n"))
    for task, registration in made:
        reference = registration.reference
        is_default = reference.endswith("@champion") and reference == default_model(task.name)
        option = "" if is_default else f" --model {shlex.quote(reference)}"
        print(f"$ echo '{task.sample}' | judou {task.name}{option}")
        print(task.show(load(reference), task.sample), end="\n\n")
    print("$ judou models list\n$ judou ui")
    if starter:
        print("$ judou data fetch udc    # a real corpus; `judou data add` takes your own")
    print(f"\nThe report is {folder / PAGE}")
