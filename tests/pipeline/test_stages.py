"""The stages together, with real DVC, Great Expectations and MLflow, in one process."""

import html
import json
import re
import shlex
import shutil

import pytest

import judou
import tiny
from judou.data.manifest import Manifest
from judou.data.sentences import load_sets
from judou.evaluation.counts import f1_of, sentence_counts
from judou.models.fast_segmenter.stored_labels import StoredLabels
from judou.pipeline.recipe import same_recipe
from judou.pipeline.records import StageHistory
from judou.pipeline.run_spec import RunSpec
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.runtime.manifest import file_digest, read_manifest
from judou.settings.resolving import resolve_settings
from judou.workspace.adding import Addition, add_corpus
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
    return StageHistory.read(outputs[name]).records[-1].summary


@pytest.mark.parametrize(
    ("task", "models"),
    [
        ("segment", {"segmenter": "segment/export", "segmenter-fast": "fast/distill"}),
        ("punctuate", {"punctuator": "punctuate/export", "punctuator-fast": "fast_punctuate/train_fast_punctuator"}),
    ],
)
def test_training_again_gives_the_same_weights_and_no_second_version(trained, rerun, registry, task, models):
    again = rerun(task)
    for name, stage in models.items():
        first, second = (read_manifest(outputs[stage] / "bundle")["files"] for outputs in (trained[1], again))
        assert first == second
        assert [version.aliases for version in registry.versions(name)] == [["challenger", "champion"]]


def test_the_student_learns_from_raw_text_word_lists_and_other_criteria_but_is_judged_on_its_own(trained_copy, rerun):
    lines = (trained_copy.data / "segment/starter-science/text.txt").read_text().splitlines()
    shutil.rmtree(trained_copy.data / "segment/starter-science")
    for name, split, part in [("plain", "raw", lines[:100]), ("other", "train", lines[100:])]:
        (trained_copy.root / "new.txt").write_text("\n".join(part))
        manifest = Manifest(files=[], criterion=name, starter=True)
        add_corpus(trained_copy, Addition(name, "segment", {split: trained_copy.root / "new.txt"}, manifest))
    (trained_copy.root / "new.txt").write_text("\ufeff青鸾峰 20 ns\r\n")
    add_corpus(trained_copy, Addition("names", "segment", {}, word_list=trained_copy.root / "new.txt"))
    outputs = rerun("segment", "student.open_words=true", "mrt.keep=nll")
    lists = judou.load(outputs["fast/distill"] / "bundle")._engine.lists
    assert lists("青鸾峰") and lists("乌鲁木齐") and not lists("鸾峰青")
    assert all(each in (outputs["fast/distill"] / "bundle/README.md").read_text() for each in ("- names:", "THUOCL"))
    unlabelled = [t for t in load_sets(outputs["segment/validate"], "raw", "train") if t.criterion != "starter"]
    assert len(unlabelled) == 2
    assert StoredLabels(outputs["fast/label"]).lengths.sum() == sum(text.size for text in unlabelled)
    deciding = [result.name for result in summary(outputs, "fast/evaluate").results if result.decides]
    assert deciding == ["starter-life/dev", "starter-news/dev"]


def test_a_model_trained_on_noise_is_registered_and_not_promoted(rerun, registry):
    outputs = rerun("segment", "noise.rate=1", "segmenter.int8_tolerance=null", "gate.floor.fast=0")
    assert "is clearly worse than version 1" in registry.versions("segmenter-fast")[1].tags["verdict"]
    assert load_sets(outputs["segment/inject_noise"], "dev") == load_sets(outputs["segment/validate"], "dev")
    assert summary(outputs, "segment/export").headline.startswith("fp32")
    first, second = registry.versions("segmenter")
    assert (first.aliases, second.aliases) == (["champion"], ["challenger"])
    assert not same_recipe(registry, second, first)
    assert "is under the floor of 60" in second.tags["verdict"]
    assert second.tags["verdict"] in (outputs["report"] / "report.md").read_text()
    page = (outputs["report"] / "report.html").read_text()
    assert second.tags["verdict"] in page and "judou run --from-version segmenter/2" in page
    assert f"v1: {registry.metrics(first)['starter-life/test/f1']:.2f}" in page


def test_the_champion_is_scored_again_when_dev_changes(trained_copy, rerun, registry):
    """Nearly all single characters is the new criterion, so the champion's old, high score must not save it."""
    for path in trained_copy.data.glob("segment/*/text.txt"):
        lines = ["".join(line.split()) for line in path.read_text().splitlines()]
        path.write_text("\n".join(line[0] + " ".join(line[1:]) for line in lines))
    outputs = rerun("segment", "mrt.keep=nll", branches=["segment"])
    first, second = registry.versions("segmenter")
    assert (first.aliases, second.aliases) == ([], ["challenger", "champion"])
    figures = json.loads(second.tags["gate"])["figures"]["mean"]
    assert figures["champion"] < registry.metrics(first)["dev_f1"]
    assert figures["challenger"] == pytest.approx(registry.metrics(second)["dev_f1"])
    assert f"{figures['low']:.2f} |" in (outputs["report"] / "report.md").read_text()
    [test] = [text for text in load_sets(outputs["segment/validate"], "test") if text.corpus == "starter-news"]
    again = f1_of(sentence_counts(judou.load(first.uri), test))
    assert again != registry.metrics(first)["starter-news/test/f1"]
    assert f"v1: {again:.2f}" in (outputs["report"] / "report.html").read_text()


def test_a_new_default_criterion_reaches_the_champion(trained_copy, rerun, registry):
    folder = trained_copy.data / "segment/starter-life"
    Manifest.read(folder).model_copy(update={"criterion": "life"}).write(folder)
    Tracking(trained_copy.tracking_uri).client.delete_registered_model("segmenter")
    for criterion in ("starter", "life"):
        rerun("segment", f"default_criterion={criterion}", "mrt.keep=nll", branches=["segment"])
        assert judou.load("models:/segmenter@champion").criterion == criterion
    assert "changes from starter to life" in registry.champion("segmenter").tags["verdict"]


def test_dev_keeps_the_nll_weights_when_mrt_harms_them_and_nothing_is_registered_unasked(rerun, registry):
    outputs = rerun("segment", "mrt.learning_rate=0.5", registers=False, branches=["segment"])
    mrt = summary(outputs, "segment/finetune_mrt")
    assert mrt.kept == "NLL" and mrt.mrt_dev_f1 < mrt.nll_dev_f1
    weights = [outputs[f"segment/{stage}"] / "model.safetensors" for stage in ("train_segmenter", "finetune_mrt")]
    assert file_digest(weights[0]) == file_digest(weights[1])
    exported = registry._client.get_run(StageHistory.read(outputs["segment/export"]).of("export").run_id).data.metrics
    assert exported["fp32_dev_f1"] == pytest.approx(mrt.nll_dev_f1, abs=0.2)
    assert (
        f"{mrt.nll_dev_f1:.2f} by NLL, {mrt.mrt_dev_f1:.2f} after MRT" in (outputs["report"] / "report.md").read_text()
    )
    assert len(registry.versions("segmenter")) == 1
    command = shlex.split(
        html.unescape(re.search("<pre>(.*)</pre>", (outputs["report"] / "report.html").read_text())[1])
    )
    settings = resolve_settings({}, "quick", [each.removeprefix("--set=") for each in command if "=" in each])
    assert settings == RunSpec.read(str(outputs["report"].with_name("pointer.json"))).settings


def test_a_version_names_its_data_settings_code_and_runs(trained):
    workspace, outputs = trained
    tracking = Tracking(workspace.tracking_uri)
    tags = Registry(tracking).champion("segmenter").tags
    assert tags["data_hash"] in (workspace.root / "data.dvc").read_text()
    assert json.loads(tags["settings"])["segmenter"]["window"] == 48
    assert json.loads(tags["code"])["export"] == StageHistory.read(outputs["segment/export"]).of("export").code
    training = json.loads(tags["stage_runs"])["train_segmenter"]
    assert tracking.client.get_run(tags["pipeline_run"]).data.tags["run.segment/train_segmenter"] == training
    assert len(tracking.client.get_metric_history(training, "dev_score")) == 2
    assert len(tracking.client.get_metric_history(training, "loss")) >= 2


@pytest.mark.parametrize("report", ["report.md", "report.html"])
def test_a_report_says_what_the_starter_data_is_and_which_corpus_is_another_domain(trained, report):
    text = (trained[1]["report"] / report).read_text()
    assert "model-labelled" in text and "starter-science is another domain" in text
