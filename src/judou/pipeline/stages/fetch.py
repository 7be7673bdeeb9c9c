"""Fetches a task's files from a DVC cache or remote by hash, and verifies them."""

from judou.data.dvc_store import list_files, write_files
from judou.errors import JudouError
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Summary


def fetch(stage: StageContext) -> Summary:
    """Write the task's part of `data/`."""
    data = stage.plan.data
    if not data or not (files := list_files(data.store, data.listing)):
        raise JudouError(
            f"There is no corpus for the task {stage.plan.model.task.name}. Add one with `judou data add`."
        )
    write_files(data.store, files, stage.output)
    return Summary(headline=f"{len(files)} files match their hashes")
