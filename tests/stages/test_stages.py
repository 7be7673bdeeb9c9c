"""The stages together, with real DVC, Great Expectations and MLflow, in one process."""

import json

import pytest

import tiny
from judou.corpus.sentences import load_sets
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.runtime.bundle import file_digest
from judou.stages.documents import History
from stage_chain import run_stages


@pytest.fixture
def rerun(trained_copy, encoders, tmp_path):
    def run(task, *more, **options):
        chosen = trained_copy.settings(
            assignments=[*tiny.assignments(encoders("bert"), encoders("xlm-roberta")), *more]
        )
        folder = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        return run_stages(trained_copy, chosen, folder, [task], **options)

    return run


@pytest.fixture
def registry(trained_copy):
    return Registry(Tracking(trained_copy.tracking_uri))


def summary(outputs, name):
    return History.read(outputs[name]).records[-1].summary


@pytest.mark.parametrize(("task", "name"), [("segment", "segmenter"), ("punctuate", "punctuator")])
def test_training_again_gives_the_same_weights_and_no_second_version(trained, rerun, registry, task, name):
    weights = [outputs[f"{task}/export"] / "bundle/model.onnx" for outputs in (trained[1], rerun(task))]
    assert file_digest(weights[0]) == file_digest(weights[1])
    assert [version.aliases for version in registry.versions(name)] == [["champion"]]


def test_a_model_trained_on_noise_is_registered_and_not_promoted(rerun, registry):
    outputs = rerun("segment", "noise.rate=1", "segmenter.int8_tolerance=null")
    assert load_sets(outputs["segment/inject_noise"], "dev") == load_sets(outputs["segment/validate"], "dev")
    assert summary(outputs, "segment/export")["headline"].startswith("fp32")
    first, second = registry.versions("segmenter")
    assert (first.aliases, second.aliases) == (["champion"], [])
    assert "does not beat version 1" in second.tags["verdict"]


def test_the_champion_is_scored_again_when_dev_changes(trained_copy, rerun, registry):
    """Single characters are the new criterion, so the champion's old, high score must not save it."""
    for path in trained_copy.data.glob("segment/*/text.txt"):
        path.write_text("\n".join(" ".join("".join(line.split())) for line in path.read_text().splitlines()))
    rerun("segment")
    first, second = registry.versions("segmenter")
    assert (first.aliases, second.aliases) == ([], ["champion"])
    [current] = [tag for tag in second.tags if tag.startswith("dev_f1.")]
    assert float(first.tags[current]) < registry.metrics(first)["dev_f1"]


def test_dev_keeps_the_nll_weights_when_mrt_harms_them_and_nothing_is_registered_unasked(rerun, registry):
    outputs = rerun("segment", "mrt.learning_rate=0.5", registers=False)
    mrt = summary(outputs, "segment/finetune_mrt")
    assert mrt["kept"] == "NLL" and mrt["mrt_dev_f1"] < mrt["nll_dev_f1"]
    weights = [outputs[f"segment/{stage}"] / "model.safetensors" for stage in ("train_segmenter", "finetune_mrt")]
    assert file_digest(weights[0]) == file_digest(weights[1])
    assert summary(outputs, "segment/export")["fp32_dev_f1"] == pytest.approx(mrt["nll_dev_f1"], abs=0.2)
    assert (
        f"{mrt['nll_dev_f1']:.2f} by NLL, {mrt['mrt_dev_f1']:.2f} after MRT"
        in (outputs["report"] / "report.md").read_text()
    )
    assert len(registry.versions("segmenter")) == 1


def test_a_version_names_its_data_settings_code_and_runs(trained):
    workspace, outputs = trained
    tracking = Tracking(workspace.tracking_uri)
    tags = Registry(tracking).champion("segmenter").tags
    assert tags["data_hash"] in (workspace.root / "data.dvc").read_text()
    assert json.loads(tags["settings"])["segmenter"]["window"] == 48
    assert json.loads(tags["code"])["export"] == History.read(outputs["segment/export"]).of("export").code
    training = json.loads(tags["stage_runs"])["train_segmenter"]
    assert tracking.client.get_run(tags["pipeline_run"]).data.tags["run.segment/train_segmenter"] == training
    assert len(tracking.client.get_metric_history(training, "dev_score")) == 2
    assert len(tracking.client.get_metric_history(training, "loss")) >= 2
