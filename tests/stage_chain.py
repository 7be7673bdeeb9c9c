"""Calls the stages in one process, which spares most tests the start-up of eighteen. `pipeline/` tests the real DAG."""

import json
from importlib import import_module

import pytest

from judou.corpus.setting_up import version_data
from judou.corpus.versions import object_store
from judou.settings.schema import TASKS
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
    "export": ["validate", "finetune_mrt", "train_punctuator"],
    "evaluate": ["validate", "export"],
}


def run_stages(workspace, settings, folder, tasks=TASKS, registers=True):
    folder.mkdir(parents=True)
    pointer = Pointer(data_hash=version_data(workspace), store=object_store(workspace.root), settings=settings)
    (folder / "pointer.json").write_text(pointer.model_dump_json())
    outputs = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
        patch.setenv("JUDOU_CHECKPOINTS", str(folder / "checkpoints"))
        run, *plans = resolve(str(folder / "pointer.json"), tasks, registers)
        for plan in filter(None, plans):
            task, stage = (json.loads(plan)[key] for key in ("task", "stage"))
            inputs = [outputs[name] for before in INPUTS[stage] if (name := f"{task}/{before}") in outputs]
            outputs[f"{task}/{stage}"] = folder / task / stage
            getattr(import_module(f"judou.stages.{stage}"), stage)(plan, *inputs, output=folder / task / stage)
        for task in tasks:
            outputs[f"{task}/register"] = folder / task / "register"
            register(run, *(outputs[f"{task}/{name}"] for name in ("validate", "export", "evaluate", "register")))
        outputs["report"] = folder / "report"
        report(run, [outputs[f"{task}/register"] for task in tasks], outputs["report"])
    return outputs
