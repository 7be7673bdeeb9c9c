from itertools import islice
from typing import Annotated

from typer import Option

from judou.cli.console import printable
from judou.workspace import Workspace


def status(last: Annotated[int, Option(min=1, help="How many runs to show.")] = 5) -> None:
    """Show the schedule and the last runs, with the stage and the cause of each failure."""
    from judou_pipelines.cluster.backend import Backend
    from judou_pipelines.cluster.causes import Causes
    from judou_pipelines.cluster.cron import next_times

    backend, causes = Backend(Workspace.nearest().settings().cluster), Causes()
    for schedule in (schedules := backend.schedules()):
        if not schedule.enabled:
            print("The schedule is switched off in Kubeflow Pipelines.")
        elif schedule.cron:
            [next_time] = next_times(schedule.cron, 1)
            print(f"Schedule: '{schedule.cron}'. The next run is on {next_time:%a %Y-%m-%d %H:%M} UTC.")
        else:
            print("The schedule was made in Kubeflow Pipelines, with no cron.")
    if not schedules:
        print("There is no schedule.")
    for run in (runs := list(islice(backend.runs(), last))):
        print(f"{run.created:%Y-%m-%d %H:%M} UTC  {run.state.lower():9}  {run.id}")
        if run.has_ended and not run.succeeded:
            print(printable(f"    {causes.of(run)}"))
    if not runs:
        print("There has been no run.")
