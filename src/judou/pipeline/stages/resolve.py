"""The DAG's first node: it plans every stage from the current data and settings, and opens the MLflow run."""

import time
from collections.abc import Sequence

from judou import storage
from judou.errors import JudouError
from judou.pipeline.events import announcing_failure, emit
from judou.pipeline.graph import stage_difference
from judou.pipeline.places import pruned_mark
from judou.pipeline.plans import parents_for, plan_run
from judou.pipeline.records import KEY_TAGS, PipelineRun
from judou.pipeline.run_spec import RunSpec
from judou.registry.tracking import PIPELINE, Tracking
from judou.registry.versions import Registry
from judou.settings.resolving import flatten


def resolve(pointer_uri: str, compiled: Sequence[str], registers: bool) -> tuple[str, ...]:
    """Plan the run, and open its MLflow run.

    Returns JSON strings: the run, and then the plan of each stage that the DAG was compiled with.
    """
    with announcing_failure("resolve"):
        spec = RunSpec.read(pointer_uri)
        if difference := stage_difference(compiled, [stage.name for stage in spec.stages]):
            raise JudouError(
                f"This pipeline cannot follow the published data and settings, which {difference}. "
                "Use `judou pipeline schedule` or `judou pipeline submit` again, or compile it with these settings."
            )
        tracking = Tracking()
        plans = plan_run(spec, parents_for(spec, Registry(tracking)))
        run = tracking.start(PIPELINE)
        run.log_params(flatten(spec.settings.model_dump()))
        run.set_tags({"data_hash": spec.data_hash, "tasks": " ".join(spec.tasks)})
        keys = {plan.name: plan.key for plan in plans if plan.key}
        run.set_tags({KEY_TAGS + name: key for name, key in keys.items()})
        emit("planned", keys=keys)
        this_run = PipelineRun(
            run_id=run.id,
            started=time.time(),
            data_hash=spec.data_hash,
            store=spec.store,
            settings=spec.settings,
            registers=registers and not spec.scope,
            scope=spec.scope,
        )
        for plan in plans:
            if not plan.key:
                plan.pipeline = this_run
            elif mark := storage.read_bytes(pruned_mark(spec.store, plan.key)):
                plan.pruned = mark.decode()
        planned = {plan.name: plan.model_dump_json() for plan in plans}
        return this_run.model_dump_json(), *(planned[name] for name in compiled)
