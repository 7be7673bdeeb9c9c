from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from judou.cli.console import printable, say
from judou.cli.options import Assignments, OnlyModel, OnlyTask, Profile
from judou.cli.outputs import Force, check_replaceable
from judou.cli.retrain import retrain
from judou.cli.status import status
from judou.data.corpora import find_corpora
from judou.errors import JudouError
from judou.pipeline.graph import select_stages
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.stage import Stage
from judou.settings.cluster import Cluster
from judou.settings.resolving import resolve_settings
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace

if TYPE_CHECKING:
    from judou_pipelines.cluster.backend import Backend

app = Typer(help="The DAG on a Kubeflow cluster.", no_args_is_help=True)

_SHOWN_TIMES = 3
_SPEC_OPENING = "# PIPELINE DEFINITION\n# Name: judou\n"


@app.command("compile")
def compile_(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The YAML file to write.")],
    image: Annotated[
        str | None, Option(help="An image in which judou is installed, in place of cluster.image.")
    ] = None,
    gpu: Annotated[bool, Option("--gpu", help="Put training, span scoring and labelling on the GPU pool.")] = False,
    assignments: Assignments = None,
    task: OnlyTask = None,
    force: Force = False,
) -> None:
    """Write the DAG as a KFP pipeline spec. It needs no cluster, remote or workspace.

    In a workspace, a task that has no training text is left out, as it is of a run.
    """
    from judou_pipelines.cluster.publishing import remote_of

    workspace, changes = Workspace.find(), assignments or ()
    settings = workspace.settings(None, changes) if workspace else resolve_settings({}, None, changes)
    cluster = settings.cluster
    cluster.image = cluster.image if image is None else image.strip()
    remote = remote_of(workspace, settings) if workspace else cluster.remote
    tasks = [task] if task else _tasks_with_training_text(workspace) or list(TASKS)
    write_spec(output, force, select_stages(settings, tasks), cluster, gpu, remote)


def _tasks_with_training_text(workspace: Workspace | None) -> list[TaskName]:
    if workspace is None:
        return []
    return [task for task in TASKS if any(corpus.manifest.trains for corpus in find_corpora(workspace.data, task))]


def write_spec(
    output: Path, force: bool, stages: list[Stage], cluster: Cluster, gpu: bool, remote: str | None = None
) -> None:
    """Compile the stages into a YAML file."""
    from judou_pipelines.dag import compile_pipeline

    if output.suffix not in (".yaml", ".yml"):
        raise JudouError(f"KFP's specs are YAML, so name the file {output.stem}.yaml.")
    check_replaceable(output, _SPEC_OPENING, force)
    if not cluster.image:
        raise JudouError("Name the image that the stages run in, with --set cluster.image=IMAGE or in judou.yaml.")
    output.parent.mkdir(parents=True, exist_ok=True)
    compile_pipeline(output, stages, cluster, gpu, remote=remote if remote and "://" in remote else None)
    say(f"Wrote {output}.")


@app.command()
def publish(profile: Profile = None, model: OnlyModel = None, assignments: Assignments = None) -> None:
    """Push the data to the remote, and make it and the settings what the cluster's runs use from now on."""
    from judou_pipelines.cluster import publishing

    workspace = Workspace.nearest()
    settings = workspace.settings(profile, assignments or ())
    spec, remote = current_run_spec(workspace, settings, None, say, model), publishing.remote_of(workspace, settings)
    sent = publishing.publish(spec, remote, say)
    say(f"Published the data {spec.data_hash} and the profile {settings.profile}. Files sent: {sent}.")
    print(printable(pointer_in(str(remote))))


@app.command()
def submit(
    wait: Annotated[bool, Option("--wait", help="Wait for the run, and fail if it does.")] = False,
    cache: Annotated[bool, Option(help="Reuse the stages whose inputs are unchanged.")] = True,
) -> None:
    """Start a run of what was published last, and print its id."""
    from judou_pipelines.cluster.causes import require_success

    backend, spec = _ready()
    print(run_id := backend.submit(spec, cache), flush=True)
    if wait:
        require_success(backend.wait(run_id, say))


@app.command()
def schedule(
    cron: Annotated[str | None, Argument(metavar="[CRON]", help="Five fields, in UTC: '30 2 * * mon'.")] = None,
    remove: Annotated[bool, Option("--remove", help="End the schedule.")] = False,
) -> None:
    """Run what was published last at these times, in place of the earlier schedule."""
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.cron import kfp_cron, next_times

    if remove == (cron is not None):
        raise JudouError("Give either a cron, such as '30 2 * * mon', or --remove.")
    if cron is None:
        say(f"Schedules removed: {Backend(Workspace.nearest().settings().cluster).unschedule()}.")
        return
    six_fields = kfp_cron(cron)
    backend, spec = _ready()
    replaced = backend.schedule(spec, six_fields)
    say(f"Scheduled{', in place of the earlier schedule' if replaced else ''}. The next runs:")
    print("\n".join(f"{time:%a %Y-%m-%d %H:%M} UTC" for time in next_times(six_fields.partition(" ")[2], _SHOWN_TIMES)))


app.command()(status)
app.command()(retrain)


def _ready() -> tuple["Backend", RunSpec]:
    from judou.data.dvc_store import recorded_version
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.publishing import read_published, remote_of

    workspace = Workspace.nearest()
    settings = workspace.settings()
    spec = read_published(settings, remote_of(workspace, settings))
    from_pointer = settings.cluster.model_dump(include={"shards", "cache_generation"})
    as_published = settings.model_copy(update={"cluster": spec.settings.cluster.model_copy(update=from_pointer)})
    if (spec.data_hash, spec.settings.model_dump()) != (recorded_version(workspace.root), as_published.model_dump()):
        say("Warning: runs use what was published, and this workspace differs. See `judou pipeline publish`.")
    if "@sha256:" not in str(settings.cluster.image):
        say("Warning: cluster.image has no digest, so a moved tag can mix two versions of judou in one run.")
    if settings.notify.url:
        say(f"notify.url stays on this machine. The cluster's runs take theirs from {settings.cluster.notify_secret}.")
    return Backend(settings.cluster), spec
