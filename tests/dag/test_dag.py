"""The whole DAG as a user runs it: the command, `kfp.local`, DVC, Great Expectations and MLflow."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


def judou(*arguments, cwd):
    command = [sys.executable, "-P", "-m", "judou", *arguments]  # -P: as in the script, the folder is not imported
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def stages(report, state):
    return set(re.findall(rf"^\| (\S+) +\| {state} ", report, re.MULTILINE))


@pytest.fixture(scope="module")
def runs(followed):
    """The output of the first run, a second with a new λ, and the versions after both."""
    workspace, first = followed
    second = judou("run", "--model=segmenter", "--set=mrt.lambda=0.2", cwd=workspace.data)
    return first, second, json.loads(judou("models", "list", "--json", cwd=workspace.data).stdout)


def test_the_first_run_ends_with_scores_and_a_sample_through_each_champion(runs):
    first = runs[0]
    assert len(stages(first, "ran")) == 23 and not stages(first, "reused")
    assert "training characters (100% an epoch)" in first
    for expected in ("reviews/test", "news/test/gold_cuts", "after MRT", "More raw text"):
        assert expected in first
    samples = re.findall(r"^\$ echo '(.*)' \| judou (\w+).*\n(.*)", first, re.MULTILINE)
    assert [verb for _, verb, _ in samples] == ["segment", "segment", "punctuate", "punctuate"]
    for text, _, result in samples:
        assert result != text and re.sub(r"[ ,.:;?!]", "", result) == text.replace(" ", "")


def test_a_new_lambda_repeats_only_mrt_and_what_follows(runs):
    repeated = {"segment/finetune_mrt", "segment/export", "segment/evaluate", "segment/register"}
    assert stages(runs[1].stdout, "ran") == repeated
    assert len(stages(runs[1].stdout, "reused")) == 6
    page = Path(re.search("The report is (.*)", runs[1].stdout)[1]).read_text()
    assert (page.count('<g class="reused"'), page.count('<g class="ran"')) == (6, 4)
    assert page.count("<polyline") == 6, "reused stages keep their curves"
    assert "6 of 9 stages are unchanged" in runs[1].stderr


def test_each_model_has_one_champion_and_only_the_named_one_a_second_version(runs):
    versions = runs[2]
    assert [(each["name"], each["version"]) for each in versions] == [
        ("segmenter", 1),
        ("segmenter", 2),
        ("segmenter-fast", 1),
        ("punctuator", 1),
        ("punctuator-fast", 1),
    ]
    assert [each["name"] for each in versions if "champion" in each["aliases"]] == [
        "segmenter",
        "segmenter-fast",
        "punctuator",
        "punctuator-fast",
    ]
    first, second = (json.loads(each["tags"]["stage_runs"]) for each in versions[:2])
    assert first["train_segmenter"] == second["train_segmenter"] and first["finetune_mrt"] != second["finetune_mrt"]


def test_an_experiment_reuses_the_runs_stages_and_leaves_the_registry_alone(followed, runs):
    workspace, _ = followed
    (workspace.root / "lambda.yaml").write_text("settings: {mrt.lambda: 0.2}")
    done = judou("experiment", "lambda.yaml", cwd=workspace.root)
    assert re.findall(r"^(\S+): done", done.stderr, re.MULTILINE) == ["segment/evaluate", "segment/register"]
    assert "reviews/dev" in done.stdout and "reviews/test" not in done.stdout
    assert json.loads(judou("models", "list", "--json", cwd=workspace.root).stdout) == runs[2]
