"""A new stage is one file, one row of the table, and the settings that it reads."""

import pytest
from ruamel.yaml import YAML

import tiny
from judou import JudouError
from judou.models.punctuator import PUNCTUATOR
from judou.pipeline import graph
from judou.pipeline.code_digest import code_digest
from judou.pipeline.costs import Cost
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.stage import Stage
from judou.pipeline.stages.resolve import resolve
from judou_pipelines.local.forecast import forecast
from stage_chain import run_stages

FILE = """
from judou.data.sentences import load_sets
from judou.pipeline.summaries import Summary

def count_sets(stage, corpus):
    return Summary(headline=f"{len(load_sets(corpus, 'dev'))} dev set, window {stage.settings.punctuator.window}")
"""
ROW = Stage(
    PUNCTUATOR,
    "count_sets",
    {"corpus": "punctuate/validate"},
    package="more_stages",
    reads=("punctuator.window",),
    heavy=True,
    reported=True,
    cost=lambda sizes, settings: Cost(7),
)


def test_a_new_row_reaches_the_run_the_report_the_cluster_and_the_forecast(
    workspace, encoders, cli, tmp_path, monkeypatch
):
    (package := tmp_path / "code/more_stages").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "count_sets.py").write_text(FILE)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setattr(graph, "STAGES", [*graph.STAGES, ROW])

    settings = tiny.settings(encoders("bert"), "punctuator.budget=500", "punctuator.int8_tolerance=null")
    report = run_stages(workspace, settings, tmp_path / "run", ["punctuate"], False, ["punctuate"])["report"]
    assert "- count_sets: 1 dev set, window 48." in (report / "report.md").read_text()
    assert ">count_sets</text>" in (report / "report.html").read_text()
    assert forecast("punctuate", [], settings).work["punctuate/count_sets"] == 7

    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image=judou:1", "--gpu").status == 0
    spec, _ = YAML(typ="safe").load_all(workspace.root / "spec.yaml")
    tasks = spec["components"]["comp-exit-handler-1"]["dag"]["tasks"]
    assert "validate-segment" in tasks["count-sets-punctuate"]["dependentTasks"]
    assert "accelerator" in spec["deploymentSpec"]["executors"]["exec-count-sets-punctuate"]["container"]["resources"]

    (package / "count_sets.py").write_text(f"{FILE}EDITED = True")
    assert code_digest.__wrapped__(ROW.module) != code_digest(ROW.module)


def test_a_dag_that_was_compiled_for_other_stages_says_that_it_cannot_follow(workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    compiled = [stage.name for stage in current_run_spec(workspace, workspace.settings()).stages]
    changed = workspace.settings(assignments=["label.budget=0"])
    current_run_spec(workspace, changed).write(pointer := str(tmp_path / "pointer.json"))
    with pytest.raises(JudouError, match=r"cannot follow.*no longer need fast/label.*`judou pipeline schedule`"):
        resolve(pointer, compiled, True)
