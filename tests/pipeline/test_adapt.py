"""Adaptation to a domain whose text keeps using a name that the starter data lacks."""

import json

import pytest

import judou
import tiny
from judou.models.tagger.network import Tagger
from judou.pipeline.execution import run_stage
from judou.pipeline.plans import plan_run
from judou.pipeline.records import StageHistory
from judou.pipeline.selecting import current_run_spec
from judou.registry.gate import GATE_TAG
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.workspace.adding import Addition, add_corpus
from stage_chain import run_stages

NAME = "了的是"  # three words to any model of the starter data
WORDS = ["我们", "他们", "今天", "明天", "学校", "公司", "医院", "孩子", "朋友", "老师", "工作", "问题"]


def lines(name, step):
    return [f"{word} {name} {WORDS[(index + step) % len(WORDS)]} 。" for index, word in enumerate(WORDS)]


def test_self_training_learns_the_name_and_the_domains_dev_set_decides(workspace, encoders, monkeypatch, tmp_path):
    texts = {
        "raw": [line.replace(" ", "") for step in range(1, 9) for line in lines(NAME, step)],
        "dev": [line for step in range(9, 12) for line in lines(NAME, step)],
    }
    for split, text in texts.items():
        (tmp_path / split).write_text("\n".join(text))
    add_corpus(workspace, Addition("saga", "segment", {split: tmp_path / split for split in texts}))
    more = ["adaptation.method=self-training", "adaptation.learning_rate=0.005", "adaptation.batch_tokens=100"]
    settings = tiny.settings(encoders("bert"), *more, "segmenter.epochs=3", "student.epochs=1", "gate.floor.segment=0")
    outputs = run_stages(workspace, settings, tmp_path / "run", ["segment"], branches=["segment"])
    sample = f"医生{NAME}学生。"
    assert Tagger.load(outputs["segment/finetune_mrt"]).as_model().cut(sample).count("了") == 1
    assert "了" not in judou.load(outputs["segment/export"] / "bundle").cut(sample)
    (version,) = Registry(Tracking(workspace.tracking_uri)).versions("segmenter")
    assert "saga/dev" in json.loads(version.tags[GATE_TAG])["figures"]

    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    for always in (False, True):
        # The rate is too small to change a cut, so dev finds no gain.
        more = ["adaptation.method=mrt", f"adaptation.always={always}", "mrt.learning_rate=1.0e-9"]
        spec = current_run_spec(workspace, tiny.settings(encoders("bert"), *more), "segment")
        stage, plan = next(
            pair for pair in zip(spec.stages, plan_run(spec), strict=True) if pair[0].function == "adapt_mrt"
        )
        inputs = {name: outputs[source] for name, source in stage.inputs.items()}
        run_stage(plan.model_dump_json(), inputs, output := tmp_path / f"mrt-{always}")
        weights = ((folder / "model.safetensors").read_bytes() for folder in (inputs["segmenter"], output))
        assert len(set(weights)) == 1 + always


def test_with_no_dev_set_of_the_domain_harmful_weights_are_not_kept(workspace, encoders, tmp_path):
    (tmp_path / "raw").write_text("\n".join(lines(NAME, 1)))
    add_corpus(workspace, Addition("saga", "segment", {"raw": tmp_path / "raw"}))
    more = ["adaptation.method=self-training", "adaptation.learning_rate=0.5", "mrt.keep=nll", "student.epochs=1"]
    outputs = run_stages(
        workspace, tiny.settings(encoders("bert"), *more), tmp_path / "run", ["segment"], False, ["segment"]
    )
    assert "keeps the earlier weights" in StageHistory.read(outputs["segment/adapt"]).of("adapt").summary.headline
    before, after = (outputs[f"segment/{stage}"] / "model.safetensors" for stage in ("train_segmenter", "adapt"))
    assert before.read_bytes() == after.read_bytes()


@pytest.mark.parametrize(("corpora", "cause"), [("[]", "needs raw text"), ("[sage]", "These have: saga")])
def test_missing_raw_text_is_named_before_any_training(workspace, cli, tmp_path, corpora, cause):
    if corpora != "[]":
        (tmp_path / "raw").write_text("\n".join(lines(NAME, 1)))
        add_corpus(workspace, Addition("saga", "segment", {"raw": tmp_path / "raw"}))
    outcome = cli("run", "--set=adaptation.method=mrt", f"--set=adaptation.corpora={corpora}")
    assert outcome.status == 1 and cause in outcome.err and not (workspace.state / "runs").exists()
