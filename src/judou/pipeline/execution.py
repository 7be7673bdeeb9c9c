"""Runs one stage, with all that surrounds its own work: an MLflow run, events, and a record in its output."""

import resource
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import fmean

import psutil

from judou import storage
from judou.errors import JudouError
from judou.pipeline.context import StageContext
from judou.pipeline.events import announcing_failure, emit
from judou.pipeline.graph import stage_named
from judou.pipeline.places import checkpoints_of
from judou.pipeline.records import DamagedOutput, Plan, Record, StageHistory, digests_in, verify_output
from judou.pipeline.stage import Stage
from judou.pipeline.summaries import Skipped, Summary
from judou.pipeline.workers import on_every_gpu
from judou.registry.store import store_fault
from judou.registry.tracking import Tracking

_CURVE_POINTS = 40


def run_stage(plan_json: str, inputs: Mapping[str, str | Path], output: str | Path) -> None:
    """Run a stage by its plan, from its input folders into its output folder. Every stage's component calls this."""
    plan = Plan.model_validate_json(plan_json)
    emit("started", stage=plan.name)
    stage = stage_named(plan.name)
    try:
        with announcing_failure(plan.name):
            record = _execute(stage, plan, {name: Path(folder) for name, folder in inputs.items()}, Path(output))
    except JudouError as error:
        if stage.checks_data and not isinstance(error, DamagedOutput) and not store_fault(error.__cause__ or error):
            from judou.pipeline.report.failure import report_invalid_data

            report_invalid_data(stage.model.task.name, error, Path(output))  # no later stage runs to do it
        raise
    emit("finished", stage=plan.name, seconds=record.seconds, headline=record.summary.headline)


def _execute(stage: Stage, plan: Plan, inputs: dict[str, Path], output: Path) -> Record:
    work = getattr(import_module(stage.module), stage.function)
    work = partial(on_every_gpu, work) if stage.parallel else work
    output.mkdir(parents=True, exist_ok=True)
    for folder in inputs.values():
        verify_output(folder)
        _drop_checkpoints(StageHistory.read(folder))
    tracking = Tracking()
    run = tracking.start(plan.name, plan.pipeline.run_id if plan.pipeline else None)
    context = StageContext(plan, output, StageHistory.read(*inputs.values()), tracking, run)
    try:
        run.log_params(plan.settings)
        run.set_tags({"key": plan.key, "code": plan.code})
        skipped = context.history.find(Skipped)
        summary = skipped.model_copy(update={"headline": "skipped"}) if skipped else work(context, **inputs)
        record = _record(context, summary, [StageHistory.read(folder).records[-1].name for folder in inputs.values()])
        StageHistory(records=[*context.history.records, record]).write(output)
    except BaseException as error:
        if not store_fault(error):  # the store would only fail again; the launcher closes the run
            with suppress(Exception):
                run.end("FAILED")
        raise
    run.log_metrics({"seconds": record.seconds, "peak_megabytes": record.peak_megabytes})
    run.end()
    return record


def _drop_checkpoints(history: StageHistory) -> None:
    """A stage cannot drop its own: KFP uploads its output after it has ended, and the node may be lost in between."""
    if (last := history.records[-1]).key and last.after:
        storage.remove_folder(checkpoints_of(history.data.store, last.key))


def _record(context: StageContext, summary: Summary, after: list[str]) -> Record:
    """A stage has a process to itself, so the process's age and peak memory are the stage's, imports included."""
    largest = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak = largest / (1 << 20 if sys.platform == "darwin" else 1 << 10)  # with several GPUs, of one worker
    return Record(
        **context.plan.model_dump(exclude={"pipeline"}),
        run_id=context.run.id,
        ended=time.time(),
        seconds=round(time.time() - psutil.Process().create_time(), 1),
        peak_megabytes=round(peak),
        summary=summary,
        files=digests_in(context.output),
        after=after,
        curves={name: _thinned(points) for name, points in context.curves.items()},
    )


def _thinned(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """The mean of each stretch, at its last step."""
    size = -(-len(points) // _CURVE_POINTS)
    stretches = (points[start : start + size] for start in range(0, len(points), size))
    return [(stretch[-1][0], fmean(value for _, value in stretch)) for stretch in stretches]
