"""Calls the stages in one process, which spares most tests the start-up of each. `dag/` tests the real DAG."""

import pytest

from judou.data.dvc_store import object_store
from judou.pipeline.execution import run_stage
from judou.pipeline.graph import final_stages
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.stages.report import report
from judou.pipeline.stages.resolve import resolve
from judou.tasks import TASKS
from judou.workspace.setting_up import version_data


def run_stages(workspace, settings, folder, tasks=tuple(TASKS), registers=True):
    data = {"data_hash": version_data(workspace), "store": object_store(workspace.root)}
    return run_from_spec(workspace, RunSpec(**data, settings=settings, tasks=tasks), folder, registers)


def run_from_spec(workspace, spec, folder, registers=True):
    """Returns each stage's output folder, by its name."""
    folder.mkdir(parents=True)
    spec.write(str(folder / "pointer.json"))
    outputs = {stage.name: folder / stage.name for stage in spec.stages}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
        patch.setenv("JUDOU_CHECKPOINTS", str(folder / "checkpoints"))
        run, *plans = resolve(str(folder / "pointer.json"), list(outputs), registers)
        for stage, plan in zip(spec.stages, plans, strict=True):
            run_stage(plan, {name: outputs[source] for name, source in stage.inputs.items()}, outputs[stage.name])
        report(run, [outputs[stage.name] for stage in final_stages(spec.stages)], folder / "report")
    return outputs | {"report": folder / "report"}
