"""Calls the stages in one process, which spares most tests the start-up of each. `pipeline/` tests the real DAG."""

import json
from importlib import import_module

import pytest

from judou.corpus.setting_up import version_data
from judou.corpus.versions import object_store
from judou.settings.schema import TASK_OF, TASKS
from judou.stages.pointer import Pointer
from judou.stages.register import register
from judou.stages.report import report
from judou.stages.resolve import resolve

INPUTS = {
    "fetch": [],
    "validate": ["fetch"],
    "inject_noise": ["validate"],
    "train_segmenter": ["inject_noise"],
    "train_predictor": ["inject_noise"],
    "score_spans": ["inject_noise", "train_predictor"],
    "finetune_mrt": ["train_segmenter", "score_spans"],
    "train_punctuator": ["validate"],
    "adapt": ["validate", "inject_noise", "finetune_mrt", "train_predictor"],
    "export": ["validate", "adapt", "train_punctuator"],
    "evaluate": ["validate", "export"],
}
FAST_INPUTS = {
    "label": ["segment/validate", "segment/export"],
    "distill": ["segment/inject_noise", "fast/label"],
    "evaluate": ["segment/validate", "fast/distill"],
}


def run_stages(workspace, settings, folder, tasks=TASKS, registers=True):
    data = {"data_hash": version_data(workspace), "store": object_store(workspace.root)}
    return run_pointer(workspace, Pointer(**data, settings=settings, tasks=tasks), folder, registers)


def run_pointer(workspace, pointer, folder, registers=True):
    folder.mkdir(parents=True)
    (folder / "pointer.json").write_text(pointer.model_dump_json())
    outputs = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
        patch.setenv("JUDOU_CHECKPOINTS", str(folder / "checkpoints"))
        run, *plans = resolve(str(folder / "pointer.json"), pointer.tasks, registers)
        for plan in filter(None, plans):
            branch, stage = (json.loads(plan)[key] for key in ("branch", "stage"))
            names = FAST_INPUTS[stage] if branch == "fast" else [f"{branch}/{before}" for before in INPUTS[stage]]
            inputs = [outputs[name] for name in names if name in outputs]
            outputs[f"{branch}/{stage}"] = folder / branch / stage
            getattr(import_module(f"judou.stages.{stage}"), stage)(plan, *inputs, output=folder / branch / stage)
        branches = [branch for branch in TASK_OF if f"{branch}/evaluate" in outputs]
        for branch in branches:
            outputs[f"{branch}/register"] = folder / branch / "register"
            own = ("distill" if branch == "fast" else "export", "evaluate", "register")
            register(run, outputs[f"{TASK_OF[branch]}/validate"], *(outputs[f"{branch}/{name}"] for name in own))
        outputs["report"] = folder / "report"
        report(run, [outputs[f"{branch}/register"] for branch in branches], outputs["report"])
    return outputs
