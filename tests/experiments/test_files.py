"""The project's own experiments: each compiles for the cluster and plans all its cells. Those that have no results
yet run one cell too.
"""

import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import tiny
from judou.data.manifest import CorpusFile, Manifest
from judou.experiments.experiment_file import Experiment
from judou.experiments.jobs import Jobs
from judou.experiments.outcomes import Outcome
from judou.experiments.selection import scored_corpora
from judou_pipelines.cells import run_here

FILES = sorted((Path(__file__).parents[2] / "benchmarks/experiments").glob("*.yaml"))
OTHER_DOMAINS = ("fiction", "dermatology", "patents", "vtb")


def stand_in(workspace, task, name):
    """A few starter sentences, under a real corpus's name."""
    lines = [sentence.labelled() for text in tiny.starter(task, "train") for sentence in text.sentences]
    parts = {"train": lines[:40], "dev": lines[40:50], "test": lines[50:60]}
    if name in OTHER_DOMAINS:
        parts = {"test": lines[60:80]}
    (folder := workspace.data / task / name).mkdir(parents=True)
    for split, part in parts.items():
        (folder / split).write_text("\n".join(part))
    files = [CorpusFile(name=split, split=split, format="words" if task == "segment" else "text") for split in parts]
    Manifest(files=files, criterion=name).write(folder)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_file(workspace, cli, launched, small, file):
    design, spec = Experiment.read(file), workspace.root / "spec.yaml"
    assert cli("experiment", file, "--compile", spec, "--set=cluster.image=judou:1").status == 0
    pipeline, platform = YAML(typ="safe").load_all(spec.read_text())
    task, cells = design.model_kind.task.name, design.cells()
    assert {name for name in pipeline["components"]["comp-exit-handler-1"]["dag"]["tasks"] if "evaluate" in name} == {
        f"evaluate-{design.model_kind.branch}"
    }
    assert "nvidia.com/gpu" in str(platform)

    shutil.rmtree(workspace.data / task)
    for name in {name for cell in cells for name in cell.corpora}:
        stand_in(workspace, task, name)
    jobs = Jobs(workspace, design, [option.removeprefix("--set=") for option in small])
    *_, job = (jobs.of(cell, scores_test=True) for cell in cells if cell.seed == cells[0].seed)
    if not file.stem.startswith("paper-"):
        return
    outcome = Outcome.of(run_here(workspace, job, print))
    assert {name.partition("/")[0] for name in outcome.scores} == set(scored_corpora(job.cell.corpora))
