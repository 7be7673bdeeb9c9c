"""A training stage in two real processes, which talk through gloo on the loopback interface."""

import json
import os
import shutil
import signal
from multiprocessing import active_children, get_context

import pytest
import torch
from safetensors.torch import load_file

from judou import JudouError
from judou.pipeline import workers
from judou.pipeline.context import StageContext
from judou.pipeline.events import parse_event
from judou.pipeline.execution import run_stage
from judou.pipeline.records import Plan, StageHistory
from judou.pipeline.workers import GPUS_VARIABLE, on_every_gpu

PRELOADED = [
    "judou.pipeline.workers",
    "judou.pipeline.stages.train_predictor",
    "transformers.models.bert.modeling_bert",
]


def test_two_workers_follow_one_process_and_resume_after_one_is_killed(
    trained, trained_copy, encoders, tmp_path, monkeypatch, capsys
):
    encoder = shutil.copytree(encoders("bert"), tmp_path / "encoder")
    config = json.loads((encoder / "config.json").read_text())
    no_dropout = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}  # each process draws its own
    (encoder / "config.json").write_text(json.dumps(config | no_dropout))
    plan = Plan(**StageHistory.read(trained[1]["segment/train_predictor"]).records[-1].model_dump())
    plan.settings |= {"predictor.encoder": str(encoder), "predictor.epochs": 3, "predictor.evaluations": 6}
    monkeypatch.setenv("MLFLOW_TRACKING_URI", trained_copy.tracking_uri)
    # The four workers share one import of the libraries, which is most of their time.
    (forking := get_context("forkserver")).set_forkserver_preload(PRELOADED)
    monkeypatch.setattr(workers, "get_context", lambda _: forking)
    observe = StageContext.observe

    def train(name, processes, kill_at=None):
        """Each step's loss, once for each time that it was logged."""
        losses = []

        def watch(stage, step, steps, metrics):
            observe(stage, step, steps, metrics)
            losses.extend([(step, metrics["loss"])] if "loss" in metrics else [])
            if step == kill_at:
                os.kill(next(each.pid for each in active_children() if each.name == "Worker 2 of 2"), signal.SIGKILL)

        monkeypatch.setattr(StageContext, "observe", watch)
        monkeypatch.setenv(GPUS_VARIABLE, str(processes))
        monkeypatch.setenv("JUDOU_CHECKPOINTS", str(tmp_path / name / "checkpoints"))
        run_stage(plan.model_dump_json(), {"corpus": trained[1]["segment/inject_noise"]}, tmp_path / name / "out")
        return losses

    alone = train("one", 1)
    with pytest.raises(JudouError, match="Worker 2 of 2 was killed by SIGKILL"):
        train("two", 2, kill_at=len(alone) // 3 + 1)
    [failure] = [e for e in map(parse_event, capsys.readouterr().out.splitlines()) if e and e["kind"] == "failure"]
    assert "SIGKILL" in failure["cause"] and not active_children()

    resumed = train("two", 2)
    assert 0 < len(resumed) < len(alone)
    torch.testing.assert_close(torch.tensor(resumed), torch.tensor(alone[-len(resumed) :]), atol=2e-3, rtol=0)
    one, two = (StageHistory.read(tmp_path / name / "out").records[-1] for name in ("one", "two"))
    assert (one.summary, one.files.keys()) == (two.summary, two.files.keys())
    weights = (load_file(tmp_path / name / "out/model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(*weights, atol=2e-3, rtol=0)


@pytest.mark.parametrize("count", ["0", "two"])
def test_a_count_that_is_none_is_refused(monkeypatch, count):
    monkeypatch.setenv(GPUS_VARIABLE, count)
    with pytest.raises(JudouError, match="JUDOU_GPUS must be a whole number"):
        on_every_gpu(print, None)
