"""`label` and `score_spans` over several pods, and `label` as a GPU runs it."""

import shutil

import numpy as np
import pytest
from ruamel.yaml import YAML

import tiny
from judou.data.sentences import TextSet, save_sets
from judou.models.fast_segmenter import raw_text
from judou.models.fast_segmenter.teacher import Teacher
from judou.pipeline.execution import run_stage
from judou.pipeline.graph import select_stages
from judou.pipeline.plans import plan_run
from judou.pipeline.records import StageHistory, digests_in
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.stages import label
from judou.runtime.manifest import NGRAM_SCORES, read_manifest, write_manifest
from judou.runtime.ngram_scores import NgramScores, run_keys
from judou.runtime.units import character_reader
from judou.settings.resolving import resolve_settings
from judou.training.devices import accelerator_for


@pytest.fixture
def outputs(trained, tmp_path):
    """Those of the trained workspace, with raw text among the valid sets."""
    validated = shutil.copytree(trained[1]["segment/validate"], tmp_path / "validated")
    save_sets([TextSet("plain", "raw", sentences=tiny.starter("segment", "test")[0].head(900).sentences)], validated)
    history = StageHistory.read(validated)
    history.records[-1].files = digests_in(validated)
    history.write(validated)
    return trained[1] | {"segment/validate": validated}


def test_the_result_does_not_depend_on_the_number_of_shards(outputs, trained_copy, encoders, tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "BLOCK", 200)
    monkeypatch.setattr(label, "has_gpu", lambda: True)  # in batches, where a text's neighbours could matter
    monkeypatch.setenv("MLFLOW_TRACKING_URI", trained_copy.tracking_uri)
    monkeypatch.setenv("JUDOU_CHECKPOINTS", str(tmp_path / "checkpoints"))

    def results(shards):
        spec = current_run_spec(
            trained_copy, tiny.settings(encoders("bert"), f"cluster.shards={shards}", "spans.sentences=2")
        )
        made, stages = dict(outputs), {stage.name: stage for stage in spec.stages}
        for stage, plan in zip(spec.stages, plan_run(spec), strict=True):
            if stage.function in ("label", "score_spans", "join_labels", "join_spans"):
                made[stage.name] = tmp_path / plan.key
                run_stage(plan.model_dump_json(), {k: made[v] for k, v in stage.inputs.items()}, made[stage.name])
        read = stages["fast/distill"].inputs["labelled"], stages["segment/finetune_mrt"].inputs["spans"]
        return [(each.files, each.summary) for each in (StageHistory.read(made[name]).records[-1] for name in read)]

    assert results(3) == (whole := results(1))  # one of three shards has no span to score
    assert whole[0][1].available > 900 and whole[1][1].headline == "all spans of 2 sentences"


def test_the_teacher_in_batches_is_the_exported_one_with_its_corrections(trained, tmp_path):
    bundle, weights = shutil.copytree(trained[1]["segment/export"] / "bundle", tmp_path / "b"), "segment/finetune_mrt"
    texts = ["".join(each.words) for each in tiny.starter("segment", "test")[0].head(300).sentences]
    plain = Teacher.exported(bundle)
    units = list(map(character_reader(plain.tokenizer, plain.spec.unknown_id), texts[0][:9]))
    keys = np.unique(run_keys(*plain.spec.frame(units, "starter")))
    NgramScores(keys, np.tile(np.float32([0, 0, 0, 2]), (len(keys), 1))).save(bundle / NGRAM_SCORES)
    write_manifest(bundle, "tagger", plain.spec, read_manifest(bundle)["lineage"])
    exported = Teacher.exported(bundle).log_odds(texts)
    batched = Teacher.in_batches(bundle, trained[1][weights], accelerator_for("fp32")).log_odds(texts)
    np.testing.assert_allclose(batched, exported, atol=0.5)  # the bundle is int8
    assert np.abs(exported - plain.log_odds(texts)).max() > 5


def test_shards_of_a_stage_that_is_switched_off_are_left_out():
    off = ["label.budget=0", "mrt.keep=nll"]
    whole, shared = (
        select_stages(resolve_settings({}, None, [*off, f"cluster.shards={n}"]), ["segment"]) for n in (1, 4)
    )
    assert whole == shared


def test_each_shard_gets_one_gpu_and_each_encoder_all(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--image=judou:1", "--gpu", "--task=segment", "--set=cluster.gpus=4", "--set=cluster.shards=2"]
    assert cli("pipeline", "compile", "-o", "spec.yaml", *options).status == 0
    spec, platform = YAML(typ="safe").load_all(tmp_path / "spec.yaml")
    containers = {name[5:]: each["container"] for name, each in spec["deploymentSpec"]["executors"].items()}
    gpus = {name: each["resources"].get("accelerator", {}).get("resourceCount") for name, each in containers.items()}
    encoders = {"train-segmenter-segment", "train-predictor-segment", "finetune-mrt-segment"}
    single = {"score-spans-1-segment", "score-spans-2-segment", "label-1-fast", "label-2-fast", "distill-fast"}
    assert {name: n for name, n in gpus.items() if n} == dict.fromkeys(encoders, "4") | dict.fromkeys(single, "1")
    assert {
        name for name, each in containers.items() if {"name": "JUDOU_GPUS", "value": "4"} in each["env"]
    } == encoders
    pods = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    assert {name[5:] for name, pod in pods.items() if "/dev/shm" in str(pod)} == encoders
