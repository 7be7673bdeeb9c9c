"""Makes KFP components from the table of stages.

KFP ships a component as the source of one function, and reads its inputs from that function's signature. So the
source is written out here, from a template.
"""

import linecache
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kfp import dsl

from judou.pipeline.stage import Stage

_RESOLVE = """\
def resolve(pointer: str, stages: list[str], registers: bool) -> NamedTuple("Plans", [("run", str), {plans}]):
    from judou.pipeline.stages.resolve import resolve

    return resolve(pointer, stages, registers)
"""
_STAGE = """\
def {function}(plan: str, {parameters}out: Output[{output}]) -> None:
    from judou.pipeline.execution import run_stage

    run_stage(plan, {{{folders}}}, out.path)
"""
_REPORT = """\
def report(run: str, {parameters}out: Output[Artifact]) -> None:
    from judou.pipeline.stages.report import report

    report(run, [{folders}], out.path)
"""
_FINISH = """\
def finish() -> None:
    from judou.pipeline.stages.finish import finish

    finish()
"""


def identifier(stage: Stage) -> str:
    """The stage's name in a form that can name a Python parameter."""
    return stage.name.replace("/", "_")


def resolve_component(stages: Sequence[Stage], image: str) -> Any:
    """The component that plans the run.

    It has an output for each stage's plan, so that a stage's cache key holds only its own.
    """
    return _component("resolve", _RESOLVE.format(plans=", ".join(f'("{identifier(s)}", str)' for s in stages)), image)


def stage_component(stage: Stage, image: str) -> Any:
    """The component that runs one stage.

    Its name holds the branch. KFP would number twins in order of use, and the name is part of the cache key.
    """
    folders = ", ".join(f'"{name}": {name}.path' for name in stage.inputs)
    source = _STAGE.format(
        function=stage.function, parameters=_inputs(stage.inputs), output=stage.output, folders=folders
    )
    built = _component(stage.function, source, image)
    built.name = built.component_spec.name = f"{stage.title}-{stage.model.branch}".replace("_", "-")
    return built


def report_component(finals: Sequence[Stage], image: str) -> Any:
    """The component that writes the report from the outputs of the DAG's last stages."""
    names = list(map(identifier, finals))
    source = _REPORT.format(parameters=_inputs(names), folders=", ".join(f"{name}.path" for name in names))
    return _component("report", source, image)


def finish_component(image: str) -> Any:
    """The component that a cluster runs last, however the others ended."""
    return _component("finish", _FINISH, image)


def _inputs(names: Iterable[str]) -> str:
    return "".join(f"{name}: Input[Artifact], " for name in names)


def _component(function: str, source: str, image: str) -> Any:
    """Turn a function's source into a component. The image has judou and KFP, so a pod installs nothing."""
    file, names = f"<judou component {function}>", vars(dsl) | {"NamedTuple": NamedTuple, "__name__": __name__}
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)  # where `inspect` finds it
    exec(compile(source, file, "exec"), names)
    return dsl.component(names[function], base_image=image, install_kfp_package=False, artifact_previews=False)
