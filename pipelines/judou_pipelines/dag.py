"""The one DAG. A laptop runs it through `kfp.local`, and a cluster runs it compiled."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from judou.pipeline.graph import final_stages
from judou.pipeline.places import outputs_in
from judou.pipeline.run_spec import pointer_in
from judou.pipeline.stage import Stage
from judou.settings.cluster import Cluster
from judou_components.building import finish_component, identifier, report_component, resolve_component, stage_component


def build_pipeline(
    stages: list[Stage],
    image: str,
    cached: bool = True,
    place: Callable[..., None] = lambda task, heavy, parallel: None,
    exit_handler: Callable[[], AbstractContextManager[Any]] = nullcontext,
    root: str | None = None,
    config: dsl.PipelineConfig | None = None,
) -> Any:
    """The DAG of these stages, whose outputs go to `root`.

    Caching is set on each task: KFP's own switch misses nested tasks.
    """

    def node(component: Any, caches: bool = False, heavy: bool = False, parallel: bool = False, **inputs: Any) -> Any:
        task = component(**inputs).set_caching_options(caches)
        place(task, heavy, parallel=parallel)
        return task

    def add_tasks(pointer: str, registers: bool) -> None:
        names = [stage.name for stage in stages]
        plans = node(resolve_component(stages, image), pointer=pointer, stages=names, registers=registers).outputs
        tasks: dict[str, Any] = {}
        for stage in stages:
            folders = {parameter: tasks[source].output for parameter, source in stage.inputs.items()}
            component, plan = stage_component(stage, image), plans[identifier(stage)]
            tasks[stage.name] = node(
                component, cached and stage.cached, stage.heavy, stage.parallel, plan=plan, **folders
            )
        checks = [stage.name for stage in stages if stage.checks_data]
        for stage in (stage for stage in stages if set(checks) & set(stage.inputs.values())):
            tasks[stage.name].after(*(tasks[name] for name in checks))  # an error in any task's data stops all training
        finals = final_stages(stages)
        outputs = {identifier(stage): tasks[stage.name].output for stage in finals}
        node(report_component(finals, image), run=plans["run"], **outputs)

    description = "Trains, scores and registers a word segmenter and a punctuator."

    @dsl.pipeline(name="judou", description=description, pipeline_root=root, pipeline_config=config)
    def judou(pointer: str, registers: bool = True) -> None:
        with exit_handler():
            add_tasks(pointer, registers)

    return judou


def compile_pipeline(
    target: Path, stages: list[Stage], cluster: Cluster, gpu: bool, cached: bool = True, remote: str | None = None
) -> None:
    """Write the DAG as a KFP pipeline spec for a cluster. `remote` takes the outputs, and has the default pointer."""
    from judou_pipelines.cluster.placement import place, place_exit_handler  # a local run is spared its imports

    image = str(cluster.image)

    def exit_handler() -> Any:
        place_exit_handler(task := finish_component(image)().set_caching_options(False), cluster)
        return dsl.ExitHandler(task)

    placed, root = partial(place, cluster=cluster, gpu=gpu), outputs_in(remote) if remote else None
    # A stage's own limit counts only once a node has taken its pod.
    config = dsl.PipelineConfig(active_deadline_seconds=round(3600 * cluster.run_hours))
    pipeline = build_pipeline(stages, image, cached, placed, exit_handler, root, config)
    defaults = {"pointer": pointer_in(remote)} if remote else None
    compiler.Compiler().compile(pipeline, str(target), pipeline_parameters=defaults)
