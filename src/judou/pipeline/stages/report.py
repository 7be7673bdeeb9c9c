"""The DAG's last node: it links every stage's MLflow run, reused ones too, and writes the reports."""

from collections.abc import Iterable
from pathlib import Path

from judou.pipeline.events import announcing_failure, emit
from judou.pipeline.records import PAGE, REPORT, PipelineRun, StageHistory
from judou.pipeline.report.page import run_page
from judou.pipeline.report.short_form import markdown_report
from judou.pipeline.summaries import EvaluationSummary, RegistrationSummary
from judou.registry.tracking import Tracking


def report(run: str, finals: Iterable[str | Path], output: str | Path) -> None:
    """Report on the stages that led to these outputs, and close the pipeline's MLflow run."""
    with announcing_failure("report"):
        pipeline, folder, inputs = PipelineRun.model_validate_json(run), Path(output), list(map(Path, finals))
        everything = StageHistory.read(*inputs)
        histories = map(StageHistory.read, inputs)
        branches = [each for each in histories if isinstance(each.records[-1].summary, RegistrationSummary)]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / REPORT).write_text(markdown_report(pipeline, branches, everything.records), "utf-8")
        (folder / PAGE).write_text(run_page(pipeline, branches, everything.records), "utf-8")
        for record in everything.records:
            record.data = None  # the store's address may hold a password
        everything.write(folder)

        parent = Tracking().run(pipeline.run_id)
        parent.set_tags({f"run.{record.name}": record.run_id for record in everything.records})
        for history in branches:
            branch, metrics = history.records[-1].branch, history.summary(EvaluationSummary).metrics
            parent.log_metrics({f"{branch}/{name}": value for name, value in metrics.items()})
        parent.log_folder(folder, "report")
        parent.end()
        emit("report", folder=str(folder))
