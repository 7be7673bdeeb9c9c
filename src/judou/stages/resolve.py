"""Turns the current data and settings into a plan for each stage, and opens the pipeline's MLflow run."""

import time
from collections.abc import Sequence

from judou.corpus.versions import list_files
from judou.registry.tracking import PIPELINE, Tracking
from judou.settings.resolving import flatten
from judou.settings.schema import TASKS
from judou.stages.documents import PipelineRun
from judou.stages.events import announcing_failure, emit
from judou.stages.planning import STAGES, plan_task
from judou.stages.pointer import Pointer


def resolve(pointer_uri: str, tasks: Sequence[str], registers: bool) -> tuple[str, ...]:
    """JSON strings: the run, then the plans in the order of STAGES. Those of a task that is left out are empty."""
    with announcing_failure("resolve"):
        pointer = Pointer.read(pointer_uri)
        files = list_files(pointer.store, pointer.data_hash)
        chosen = [task for task in TASKS if task in tasks]
        plans = [
            plan for task in chosen for plan in plan_task(task, pointer.settings, files, pointer.store, pointer.scope)
        ]
        settings = pointer.settings.model_dump()
        run = Tracking().start(PIPELINE)
        run.log_params(flatten(settings))
        run.set_tags({"data_hash": pointer.data_hash, "tasks": " ".join(tasks)})
        emit("planned", keys={plan.name: plan.key for plan in plans})
        this_run = PipelineRun(
            run_id=run.id,
            started=time.time(),
            data_hash=pointer.data_hash,
            store=pointer.store,
            settings=settings,
            registers=registers and not pointer.scope,
            scope=pointer.scope,
        )
        planned = {(plan.branch, plan.stage): plan.model_dump_json() for plan in plans}
        return this_run.model_dump_json(), *(planned.get((b, stage), "") for b in STAGES for stage in STAGES[b])
