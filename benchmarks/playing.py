"""A user's workspace for the benchmarks: the real commands, in this process unless they are timed."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from unittest.mock import patch

import judou
from judou.cli.main import build_app
from judou.data.corpora import find_corpora
from judou.data.sentences import TextSet
from judou.evaluation.counts import mean_f1
from judou.loading import default_model
from judou.pipeline.execution import run_stage
from judou.pipeline.records import StageHistory
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.selecting import current_run_spec
from judou.pipeline.stage import Stage
from judou.pipeline.stages.resolve import resolve
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.workspace import Workspace
from judou.workspace.setting_up import init_workspace
from judou_pipelines.local.updates import narrowed


class Player:
    """Works in the current directory, which is a workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def call(self, *arguments: object) -> None:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            build_app(str(arguments[0]))(list(map(str, arguments)), standalone_mode=False)

    def timed(self, *arguments: object) -> float:
        start = time.monotonic()
        subprocess.run([sys.executable, "-m", "judou", *map(str, arguments)], check=True, capture_output=True)
        return time.monotonic() - start

    def file(self, name: str, lines: Iterable[str]) -> Path:
        Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return Path(name)

    def add(self, name: str, option: str, lines: Iterable[str]) -> None:
        self.call("data", "add", name, "--task", "segment", option, self.file(f"{name}.txt", lines))

    def update(self) -> Any:
        """The stages of `judou run --update`, without a process for each. Returns the last one's summary."""
        workspace = self.workspace
        spec = current_run_spec(workspace, workspace.settings(assignments=["update=true"]), "segment")
        spec = narrowed(spec, Registry(Tracking(workspace.tracking_uri)), print)
        return StageHistory.read(self._run(spec, spec.stages)).records[-1].summary

    def train(self, model: str, assignments: Sequence[str]) -> Path:
        """The stages of `judou run --model`, but for `evaluate` and `register`. Returns the last one's output."""
        spec = current_run_spec(self.workspace, self.workspace.settings(assignments=assignments), model=model)
        return self._run(spec, spec.stages[:-2])

    def _run(self, spec: RunSpec, stages: Sequence[Stage]) -> Path:
        workspace, folder = self.workspace, Path(mkdtemp(dir=self.workspace.state, prefix="outputs"))
        spec.write(pointer := str(folder / "pointer.json"))
        with (
            patch.dict(os.environ, MLFLOW_TRACKING_URI=workspace.tracking_uri),
            redirect_stdout(StringIO()),
            redirect_stderr(StringIO()),
        ):
            _, *plans = resolve(pointer, [stage.name for stage in spec.stages], registers=True)
            for stage, plan in zip(stages, plans, strict=False):
                run_stage(plan, {name: folder / source for name, source in stage.inputs.items()}, folder / stage.name)
        return folder / stages[-1].name

    def model(self) -> Any:
        """The segmenter that the commands would use."""
        return judou.load(default_model("segment"))

    def dev(self) -> list[TextSet]:
        return [
            text for corpus in find_corpora(self.workspace.data, "segment") for text in corpus.sets() if text.decides
        ]

    def dev_f1(self) -> float:
        """That segmenter's, on all of dev."""
        return mean_f1(self.model(), self.dev())


@contextmanager
def new_player(seed: int) -> Iterator[Player]:
    with TemporaryDirectory() as scratch, chdir(scratch):
        workspace = init_workspace(Path(scratch))
        workspace.store_setting("seed", seed)
        yield Player(workspace)
