"""Closes the pipeline's MLflow run: links every stage's run, reused ones too, and writes the reports."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judou.errors import JudouError
from judou.evaluation.results import Result
from judou.evaluation.tables import score_tables
from judou.markdown import markdown_table
from judou.registry.store import store_fault
from judou.registry.tracking import Tracking
from judou.settings.schema import MODEL_NAMES
from judou.stages.documents import PAGE, REPORT, DamagedOutput, History, PipelineRun, Plan, Record
from judou.stages.events import announcing_failure, emit
from judou.stages.page.views import failure_page, run_page


def report(run: str, registered: Iterable[str | Path], output: str | Path) -> None:
    with announcing_failure("report"):
        pipeline, folder = PipelineRun.model_validate_json(run), Path(output)
        folders = list(map(Path, registered))
        branches, everything = list(map(History.read, folders)), History.read(*folders)
        sections = [
            f"# Run {pipeline.run_id}",
            f"Profile {pipeline.settings['profile']}, data {pipeline.data_hash}.",
            "## Stages",
            _stage_table(everything.records, pipeline),
            *(section for history in branches for section in _model_sections(history)),
        ]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / REPORT).write_text("\n\n".join(sections) + "\n", "utf-8")
        (folder / PAGE).write_text(run_page(pipeline, branches, everything.records), "utf-8")
        for record in everything.records:
            record.settings = record.choices  # the store's address may hold a password
        everything.write(folder)

        parent = Tracking().run(pipeline.run_id)
        parent.set_tags({f"run.{record.name}": record.run_id for record in everything.records})
        for evaluation in (history.of("evaluate") for history in branches):
            parent.log_metrics({f"{evaluation.branch}/{k}": v for k, v in evaluation.summary["metrics"].items()})
        parent.log_folder(folder, "report")
        parent.end()
        emit("report", folder=str(folder))


@contextmanager
def reporting_invalid_data(plan: str, output: str | Path) -> Iterator[None]:
    """Around `validate`, after whose failure no stage runs. Inside it, this code would be part of its cache key."""
    try:
        yield
    except JudouError as error:
        if isinstance(error, DamagedOutput) or store_fault(error.__cause__ or error):
            raise
        tracking, folder = Tracking(), Path(output)
        parent = tracking.pipeline_run(tracking.launch)
        lineage = {"MLflow run": parent.id, "data": parent.tags().get("data_hash", "")} if parent else {}
        (folder / PAGE).write_text(failure_page(Plan.model_validate_json(plan).task, error, lineage), "utf-8")
        if parent:
            parent.log_folder(folder, "report")
        emit("report", folder=str(folder))
        raise


def _stage_table(records: list[Record], pipeline: PipelineRun) -> str:
    rows = [
        [r.name, "reused" if pipeline.reused(r) else "ran", f"{r.seconds:,.0f}", f"{r.peak_megabytes:,}"]
        for r in records
    ]
    return markdown_table(["stage", "this run", "seconds", "peak MB"], rows, text_columns=2)


def _model_sections(history: History) -> list[str]:
    branch = history.records[-1].branch
    own = [record for record in history.records if record.branch == branch]
    choices = [
        f"- {record.stage}: {record.summary['headline']}."
        for record in own
        if record.stage.startswith(("train_", "finetune_", "adapt", "export", "label", "distill"))
    ]
    warnings = [f"- Warning: {warning}" for record in own for warning in record.summary.get("warnings", ())]
    return [
        f"## {MODEL_NAMES[branch]}",
        history.of("register").summary["headline"],
        *_gate_table(history.of("register").summary.get("figures", {})),
        "\n".join(choices + warnings),
        *score_tables([Result(**result) for result in history.of("evaluate").summary["results"]]),
    ]


def _gate_table(figures: dict[str, dict[str, float]]) -> list[str]:
    """Without a comparison, the score table says it all."""
    rows = [[name, *(f"{value:.2f}" for value in row.values())] for name, row in figures.items() if "champion" in row]
    header = ["the gate's F1", "challenger", "champion", "gain", "at least", "at most"]
    return [markdown_table(header, rows)] if rows else []
