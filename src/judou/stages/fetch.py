"""Fetches a task's files from a DVC cache or remote by hash, and verifies them."""

from judou.corpus.versions import read_object
from judou.errors import JudouError
from judou.stages.running import Stage, cached_stage


@cached_stage
def fetch(stage: Stage) -> None:
    files = stage.settings["files"]
    if not files:
        raise JudouError(f"There is no corpus for the task {stage.plan.task}. Add one with `judou data add`.")
    for name, md5 in files.items():
        target = stage.output / name
        if not target.resolve().is_relative_to(stage.output.resolve()):
            raise JudouError(f"The data's version lists {name!r}, which lies outside data/. Version the data again.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(read_object(stage.settings["store"], md5))
    stage.summary["headline"] = f"{len(files)} files match their hashes"
