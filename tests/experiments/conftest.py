from contextlib import redirect_stdout

import pytest

import tiny
from judou_pipelines import cells
from stage_chain import run_from_spec


@pytest.fixture
def launched(monkeypatch):
    """The pointers of the cells that have run, each in this process. `pipeline/` runs cells through KFP."""
    pointers = []

    def run_locally(workspace, pointer, listener, registers):
        pointers.append(pointer)
        with redirect_stdout(None):  # the stages' events
            return run_from_spec(workspace, pointer, workspace.state / f"cell-{len(pointers)}", registers)["report"]

    monkeypatch.setattr(cells, "run_locally", run_locally)
    return pointers


@pytest.fixture
def small(encoders):
    """The options that make any experiment a small one."""
    more = ["segmenter.int8_tolerance=null", "punctuator.int8_tolerance=null", "mrt.epochs=1", "predictor.epochs=1"]
    more += ["segmenter.evaluations=1", "mrt.evaluations=1", "predictor.evaluations=1", "punctuator.evaluations=1"]
    return [f"--set={each}" for each in [*tiny.assignments(encoders("bert")), *more] if "default_criterion" not in each]
