"""The one DAG. A laptop runs it through `kfp.local`, and a cluster runs it compiled."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from judou.settings.schema import TASKS, Task
from judou_components import functions
from judou_components.building import component


def build_pipeline(image: str, tasks: Sequence[Task] = TASKS, cached: bool = True) -> Any:
    """Flat, with caching set on each task: KFP's own switch misses nested tasks."""

    def uncached(function: Callable[..., Any], task: str = "", **inputs: Any) -> Any:
        return component(function, image, task)(**inputs).set_caching_options(False)

    @dsl.pipeline(name="judou", description="Trains, scores and registers a word segmenter and a punctuator.")
    def judou(pointer: str, registers: bool = True) -> None:
        plans = uncached(functions.resolve, pointer=pointer, tasks=list(tasks), registers=registers).outputs

        def stage(function: Callable[..., Any], task: Task, after: Sequence[Any] = (), **inputs: Any) -> Any:
            folders = {name: source.output for name, source in inputs.items()}
            node = component(function, image, task)(plan=plans[f"{task}_{function.__name__}"], **folders)
            return node.set_caching_options(cached).after(*after)

        corpora = {task: stage(functions.validate, task, data=stage(functions.fetch, task)) for task in tasks}
        all_valid = list(corpora.values())  # an error in either task's data stops the run before any training
        registered = {}
        for task, corpus in corpora.items():
            if task == "segment":
                noisy = stage(functions.inject_noise, task, all_valid, corpus=corpus)
                segmenter = stage(functions.train_segmenter, task, corpus=noisy)
                predictor = stage(functions.train_predictor, task, corpus=noisy)
                spans = stage(functions.score_spans, task, corpus=noisy, predictor=predictor)
                tagger = stage(functions.finetune_mrt, task, segmenter=segmenter, spans=spans)
            else:
                tagger = stage(functions.train_punctuator, task, all_valid, corpus=corpus)
            bundle = stage(functions.export, task, corpus=corpus, tagger=tagger)
            scores = stage(functions.evaluate, task, corpus=corpus, bundle=bundle)
            inputs = {"corpus": corpus.output, "bundle": bundle.output, "scores": scores.output}
            registered[task] = uncached(functions.register, task, run=plans["run"], **inputs).output
        uncached(functions.report, run=plans["run"], **registered)

    return judou


def compile_pipeline(image: str, target: Path) -> None:
    compiler.Compiler().compile(build_pipeline(image), str(target))
