"""The one DAG. A laptop runs it through `kfp.local`, and a cluster runs it compiled."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from judou.settings.cluster import Cluster
from judou.settings.schema import TASK_OF, TASKS, Branch, Task
from judou.stages.pointer import pointer_in
from judou_components import functions
from judou_components.building import component


def build_pipeline(
    image: str,
    tasks: Sequence[Task] = TASKS,
    cached: bool = True,
    placed: Callable[[Any, str], None] = lambda task, stage: None,
    only: Branch | None = None,
) -> Any:
    """Flat, with caching set on each task: KFP's own switch misses nested tasks.

    With `only`, the DAG ends at that branch's model.
    """

    def node(function: Callable[..., Any], branch: str, caches: bool, **inputs: Any) -> Any:
        task = component(function, image, branch)(**inputs).set_caching_options(caches)
        placed(task, function.__name__)
        return task

    def uncached(function: Callable[..., Any], branch: str = "", **inputs: Any) -> Any:
        return node(function, branch, False, **inputs)

    @dsl.pipeline(name="judou", description="Trains, scores and registers a word segmenter and a punctuator.")
    def judou(pointer: str, registers: bool = True) -> None:
        plans = uncached(functions.resolve, pointer=pointer, tasks=list(tasks), registers=registers).outputs

        def stage(function: Callable[..., Any], branch: Branch, after: Sequence[Any] = (), **inputs: Any) -> Any:
            folders = {name: source.output for name, source in inputs.items()}
            return node(function, branch, cached, plan=plans[f"{branch}_{function.__name__}"], **folders).after(*after)

        corpora = {task: stage(functions.validate, task, data=stage(functions.fetch, task)) for task in tasks}
        all_valid = list(corpora.values())  # an error in either task's data stops the run before any training
        bundles: dict[Branch, Any] = {}
        for task, corpus in corpora.items():
            if task == "segment":
                noisy = stage(functions.inject_noise, task, all_valid, corpus=corpus)
                segmenter = stage(functions.train_segmenter, task, corpus=noisy)
                predictor = stage(functions.train_predictor, task, corpus=noisy)
                spans = stage(functions.score_spans, task, corpus=noisy, predictor=predictor)
                tagger = stage(functions.finetune_mrt, task, segmenter=segmenter, spans=spans)
                tagger = stage(functions.adapt, task, corpus=corpus, noisy=noisy, tagger=tagger, predictor=predictor)
            else:
                tagger = stage(functions.train_punctuator, task, all_valid, corpus=corpus)
            bundles[task] = stage(functions.export, task, corpus=corpus, tagger=tagger)
            if task == "segment" and only != "segment":
                labels = stage(functions.label, "fast", corpus=corpus, teacher=bundles[task])
                bundles["fast"] = stage(functions.distill, "fast", corpus=noisy, labels=labels)
        registered: dict[str, Any] = {}
        for branch, bundle in bundles.items():
            corpus = corpora[TASK_OF[branch]]
            scores = stage(functions.evaluate, branch, corpus=corpus, bundle=bundle)
            inputs = {"corpus": corpus.output, "bundle": bundle.output, "scores": scores.output}
            registered[branch] = uncached(functions.register, branch, run=plans["run"], **inputs).output
        uncached(functions.report, run=plans["run"], **registered)

    return judou


def compile_pipeline(
    target: Path,
    cluster: Cluster,
    gpu: bool,
    tasks: Sequence[Task] = TASKS,
    cached: bool = True,
    only: Branch | None = None,
) -> None:
    from judou_pipelines.placement import place  # a local run is spared its imports

    pipeline = build_pipeline(str(cluster.image), tasks, cached, partial(place, cluster=cluster, gpu=gpu), only)
    defaults = {"pointer": pointer_in(cluster.remote)} if cluster.remote and not only else None
    compiler.Compiler().compile(pipeline, str(target), pipeline_parameters=defaults)
