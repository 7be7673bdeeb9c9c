"""The report of a run whose data is not valid."""

from pathlib import Path

from judou.errors import JudouError
from judou.pipeline.events import emit
from judou.pipeline.records import PAGE
from judou.pipeline.report.page import failure_page
from judou.registry.tracking import Tracking
from judou.tasks.sentence import TaskName


def report_invalid_data(task: TaskName, error: JudouError, folder: Path) -> None:
    """Write the page, log it to the pipeline's MLflow run, and tell the launcher."""
    tracking = Tracking()
    parent = tracking.pipeline_run(tracking.launch)
    lineage = {"MLflow run": parent.id, "data": parent.tags().get("data_hash", "")} if parent else {}
    (folder / PAGE).write_text(failure_page(task, error, lineage), "utf-8")
    if parent:
        parent.log_folder(folder, "report")
    emit("report", folder=str(folder))
