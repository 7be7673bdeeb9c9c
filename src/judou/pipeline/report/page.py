"""Gathers what the page shows from the stages' records."""

import shlex
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from judou.data.sentences import STARTER_NOTICE
from judou.data.validation.validator import InvalidData
from judou.errors import JudouError
from judou.models.base import ModelKind
from judou.pipeline.records import PipelineRun, Record, StageHistory
from judou.pipeline.report import drawing
from judou.pipeline.summaries import DataSummary, EvaluationSummary, MrtSummary, RegistrationSummary
from judou.settings.resolving import assignments_for
from judou.tasks.base import Task
from judou.tasks.sentence import TaskName
from judou.text.marks import LABELS, MARKS


@dataclass(frozen=True)
class ScoreRow:
    """One corpus's row in a model's table of scores."""

    corpus: str
    in_domain: bool
    cells: dict[str, tuple[float, float | None]]  # by split: this run's F1, and the champion's


@dataclass(frozen=True)
class ModelView:
    """What the page shows of one model. `command` trains it again."""

    kind: ModelKind
    registered: RegistrationSummary
    evaluated: EvaluationSummary
    rows: list[ScoreRow]
    command: str


@dataclass(frozen=True)
class TaskView:
    """What the page shows of one task: its data, its warnings and its stages."""

    task: Task
    data: DataSummary
    warnings: list[str]
    graph: list[drawing.Node]


def run_page(pipeline: PipelineRun, branches: Sequence[StageHistory], records: list[Record]) -> str:
    """The page of a finished run."""
    tasks = [_task_view(task, records) for task in dict.fromkeys(record.model.task for record in records)]
    everything = StageHistory(records=records)
    return _render(
        "run.html",
        pipeline=pipeline,
        started=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(pipeline.started)),
        models=[_model_view(history, pipeline) for history in branches],
        skipped=everything.skipped(),
        records=records,
        tasks=tasks,
        starter=STARTER_NOTICE if any(corpus.starter for view in tasks for corpus in view.data.corpora) else "",
        curves=[(record, _curves(record)) for record in records if record.curves],
        mrt=everything.find(MrtSummary),
        encoders=everything.encoders,
        libraries=dict(sorted(pair for record in records for pair in record.libraries.items())),
    )


def failure_page(task: TaskName, error: JudouError, lineage: Mapping[str, str]) -> str:
    """The page of a run that stopped because a task's data is not valid."""
    errors, warnings = (error.errors, error.warnings) if isinstance(error, InvalidData) else ([str(error)], [])
    return _render("invalid.html", task=task, errors=errors, warnings=warnings, lineage=lineage)


def _render(template: str, **shown: Any) -> str:
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals |= {"judou": version("judou"), "marks": MARKS, "labels": LABELS, "drawing": drawing}
    return pages.get_template(template).render(shown)


def _task_view(task: Task, records: list[Record]) -> TaskView:
    own = StageHistory(records=[record for record in records if record.model.task == task])
    warnings = [warning for record in own.records for warning in record.summary.warnings]
    return TaskView(task, own.summary(DataSummary), warnings, drawing.graph_of(own.records))


def _model_view(history: StageHistory, pipeline: PipelineRun) -> ModelView:
    kind, registered = history.records[-1].model, history.summary(RegistrationSummary)
    evaluated, champion = history.summary(EvaluationSummary), registered.incumbent.f1 if registered.incumbent else {}
    trained = {corpus.name for corpus in history.summary(DataSummary).corpora if corpus.trains}
    rows: dict[str, ScoreRow] = {}
    for result in evaluated.results:
        corpus, _, split = result.name.partition("/")
        row = rows.setdefault(corpus, ScoreRow(corpus, corpus in trained, {}))
        row.cells[split] = result.scores["f1"], champion.get(result.name)
        if "case_f1" in result.scores:
            row.cells[f"{split} case"] = result.scores["case_f1"], None
    if registered.version:
        options = ["--from-version", f"{kind.name}/{registered.version}"]
    else:
        changed = (f"--set={each}" for each in assignments_for(pipeline.settings))
        options = ["--no-register", "--model", kind.name, "--profile", pipeline.settings.profile, *changed]
    ordered = sorted(rows.values(), key=lambda row: not row.in_domain)
    return ModelView(kind, registered, evaluated, ordered, shlex.join(["judou", "run", *options]))


def _curves(record: Record) -> dict[str, drawing.Curve]:
    steps = max(step for points in record.curves.values() for step, _ in points)
    return {name: drawing.curve_of(points, steps) for name, points in record.curves.items()}
