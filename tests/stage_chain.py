"""Calls the stages in one process, which spares most tests the start-up of each. `dag/` tests the real DAG."""

import pytest

from judou.data.dvc_store import object_store
from judou.pipeline.execution import run_stage
from judou.pipeline.graph import final_stages
from judou.pipeline.records import StageHistory
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.stages.report import report
from judou.pipeline.stages.resolve import resolve
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.tasks import TASKS
from judou.workspace.setting_up import version_data
from judou_pipelines.local.updates import narrowed


def run_stages(workspace, settings, folder, tasks=tuple(TASKS), registers=True, branches=None):
    data = {"data_hash": version_data(workspace), "store": object_store(workspace.root)}
    return run_from_spec(
        workspace, RunSpec(**data, settings=settings, tasks=tasks, branches=branches), folder, registers
    )


def run_update(workspace, folder, *assignments):
    """As `judou run --update`. Returns the last summary of each branch."""
    spec = current_run_spec(workspace, workspace.settings(assignments=["update=true", *assignments]))
    outputs = run_from_spec(workspace, narrowed(spec, Registry(Tracking(workspace.tracking_uri)), print), folder)
    return {
        each.branch: each.summary for each in StageHistory.read(outputs["report"]).records if each.stage == "register"
    }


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
