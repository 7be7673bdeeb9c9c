import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from judou.cli.console import printable, say
from judou.cli.options import Assignments
from judou.cli.outputs import Force
from judou.cli.pipeline import write_spec
from judou.errors import JudouError, NewerFormat
from judou.pipeline.graph import select_stages
from judou.workspace import Workspace

if TYPE_CHECKING:
    from judou.experiments.experiment_file import Cell
    from judou.experiments.jobs import Job, Jobs
    from judou.experiments.outcomes import Outcome


def experiment(
    file: Annotated[Path, Argument(metavar="FILE", help="The experiment's YAML file.")],
    final: Annotated[bool, Option("--final", help="Run the frozen variants, and score them on test too.")] = False,
    variants: Annotated[
        list[str] | None, Option("--variant", metavar="NAME", help="Run only this variant; repeatable.")
    ] = None,
    assignments: Assignments = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Merge each seed's scores into this file.")] = None,
    cluster: Annotated[bool, Option("--cluster", help="Run the cells on the Kubeflow cluster.")] = False,
    spec: Annotated[
        Path | None, Option("--compile", metavar="FILE", help="Only check the cells, and write the first one's spec.")
    ] = None,
    force: Force = False,
) -> None:
    """Run a grid of settings and seeds, and compare the variants. Nothing is registered; finished cells are skipped."""
    from judou.experiments.comparing import compare, table_of
    from judou.experiments.experiment_file import Experiment, chosen, varied_keys
    from judou.experiments.jobs import Jobs, assigned_keys, settings_of
    from judou.experiments.sheet import merge_rows, read_rows

    experiment, changes = Experiment.read(file), assignments or ()
    cells = experiment.cells()
    wanted = experiment.frozen_cells(cells) if final else cells
    if variants and not (wanted := [cell for cell in chosen(cells, variants) if cell in wanted]):
        raise JudouError(f"--final runs only frozen variants. Name {variants[0]!r} under `frozen` in {file}.")
    for key in sorted(varied_keys(cells).intersection(assigned_keys(changes))):
        raise JudouError(f"The experiment compares values of {key}, so --set cannot fix it. Change it in {file}.")
    settings = [settings_of(cell, Workspace.find(), changes) for cell in cells]
    if spec:
        model, first = experiment.model_kind, settings[cells.index(wanted[0])]
        stages = select_stages(first, [model.task.name], [model.branch])
        write_spec(spec, force, stages, first.cluster, first.cluster.gpu, first.cluster.remote)
        return
    if cluster and not os.environ.get("MLFLOW_TRACKING_URI"):
        raise JudouError("The cells' scores come back through MLflow. Set MLFLOW_TRACKING_URI to the cluster's server.")
    if csv:
        read_rows(csv)  # a wrong file is refused now, and not hours in

    workspace = Workspace.nearest()
    jobs = Jobs(workspace, experiment, changes)
    waiting = [jobs.of(cell, final) for cell in wanted if not _finished(jobs, cell, needs_test=final)]
    say(f"{experiment.name}: {len(wanted) - len(waiting)} of {len(wanted)} cells are finished, and skipped.")

    def tally() -> str:
        lines = compare(_all_finished(jobs, cells), shows_test=final)
        for variant in merge_rows(csv, experiment.name, lines) if csv else ():
            say(f"{csv} had test scores of an earlier model. They stay, under the variant {variant!r}.")
        return table_of(lines)

    failed = []
    for turn, job in enumerate(waiting, 1):
        label = f"{job.cell.variant}, seed {job.spec.settings.seed}"
        say(f"\nCell {turn} of {len(waiting)}: {label}{f', on {_names(job)}' if job.cell.corpora else ''}.")
        if not _run(workspace, job, cluster):
            failed.append(label)
        if csv:
            tally()
    print(printable(tally()))
    if failed:
        raise JudouError(f"{len(failed)} cells failed: {'; '.join(failed)}. The same command tries them again.")


def _run(workspace: Workspace, job: "Job", cluster: bool) -> bool:
    """One cell's failure, such as a loss that overflows, must not cost the night of the others."""
    from judou_pipelines.cells import run_here, run_on_cluster

    with workspace.locked("run"):
        try:
            job.finish((run_on_cluster if cluster else run_here)(workspace, job, say))
        except JudouError as error:
            say(f"Error: {error}")
            return False
    return True


def _finished(jobs: "Jobs", cell: "Cell", needs_test: bool) -> "tuple[Job, Outcome] | None":
    """A cell that was scored on test was scored on dev too."""
    for scores_test in (True,) if needs_test else (True, False):
        if outcome := (job := jobs.of(cell, scores_test)).outcome:
            return job, outcome
    return None


def _all_finished(jobs: "Jobs", cells: Sequence["Cell"]) -> "list[tuple[Job, Outcome]]":
    found = []
    for cell in cells:
        try:
            found.append(_finished(jobs, cell, needs_test=False))
        except NewerFormat:
            raise
        except JudouError:  # a variant that was not asked for may lack its corpus or its encoder
            continue
    return list(filter(None, found))


def _names(job: "Job") -> str:
    return ", ".join(job.cell.corpora or ())
