"""The one DAG. A laptop runs it through `kfp.local`, and a cluster runs it compiled."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from judou.pipeline.graph import final_stages
from judou.pipeline.stage import Stage
from judou.settings.cluster import Cluster
from judou_components.building import identifier, report_component, resolve_component, stage_component


def build_pipeline(
    stages: list[Stage], image: str, cached: bool = True, place: Callable[[Any, bool], None] = lambda task, heavy: None
) -> Any:
    """The DAG of these stages. It is flat, with caching set on each task: KFP's own switch misses nested tasks."""

    def node(component: Any, caches: bool = False, heavy: bool = False, **inputs: Any) -> Any:
        task = component(**inputs).set_caching_options(caches)
        place(task, heavy)
        return task

    @dsl.pipeline(name="judou", description="Trains, scores and registers a word segmenter and a punctuator.")
    def judou(pointer: str, registers: bool = True) -> None:
        names = [stage.name for stage in stages]
        plans = node(resolve_component(stages, image), pointer=pointer, stages=names, registers=registers).outputs
        tasks: dict[str, Any] = {}
        for stage in stages:
            folders = {parameter: tasks[source].output for parameter, source in stage.inputs.items()}
            component, plan = stage_component(stage, image), plans[identifier(stage)]
            tasks[stage.name] = node(component, cached and stage.cached, stage.heavy, plan=plan, **folders)
        checks = [stage.name for stage in stages if stage.checks_data]
        for stage in (stage for stage in stages if set(checks) & set(stage.inputs.values())):
            tasks[stage.name].after(*(tasks[name] for name in checks))  # an error in any task's data stops all training
        finals = final_stages(stages)
        outputs = {identifier(stage): tasks[stage.name].output for stage in finals}
        node(report_component(finals, image), run=plans["run"], **outputs)

    return judou


def compile_pipeline(
    target: Path, stages: list[Stage], cluster: Cluster, gpu: bool, cached: bool = True, pointer: str | None = None
) -> None:
    """Write the DAG as a KFP pipeline spec for a cluster. `pointer` is the default of its parameter of that name."""
    from judou_pipelines.cluster.placement import place  # a local run is spared its imports

    pipeline = build_pipeline(stages, str(cluster.image), cached, partial(place, cluster=cluster, gpu=gpu))
    compiler.Compiler().compile(pipeline, str(target), pipeline_parameters={"pointer": pointer} if pointer else None)
