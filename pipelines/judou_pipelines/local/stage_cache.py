"""The local stage cache: what a run can reuse, and what no run is likely to use again."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from judou.data.dvc_store import object_store
from judou.models import MODEL_NAMES
from judou.pipeline.records import DamagedOutput, StageHistory
from judou.registry.versions import Registry
from judou.workspace import Workspace
from judou_pipelines.local.launches import Launch
from judou_pipelines.space import Survey, Usage, size_of


def cached_outputs(state: Path) -> dict[Path, str]:
    """Each output that KFP has cached here, with its key. A run with no cache leaves outputs, but no entries."""
    keys: dict[Path, str] = {}
    for entry in (state / "stages" / ".kfp_cache").glob("*.json"):
        with suppress(ValueError):  # a damaged entry or output, which is made again
            outputs = (Path(output["uri"]) for output in json.loads(entry.read_bytes()).values())
            keys |= {out: StageHistory.read(out).records[-1].key for out in outputs if out.is_relative_to(state)}
    return keys


def survey_workspace(workspace: Workspace, registry: Registry, everything: bool) -> Survey:
    """The workspace's outputs, checkpoints, reports and versions of the data. The caller holds its `run` lock."""
    state = workspace.state
    stale = list(_stale_folders(state, registry, everything))

    def usage(what: str, folder: Path) -> Usage:
        return Usage(what, size_of([folder]), size_of(each for each in stale if each.is_relative_to(folder)))

    def prune() -> None:
        for folder in stale:
            shutil.rmtree(folder)
            if folder.parent.parent.name == "stages" and not any(folder.parent.iterdir()):
                folder.parent.rmdir()

    folders = {"stage outputs": state / "stages", "checkpoints": state / "checkpoints"}
    folders |= {"reports and logs": state / "runs", "versions of the data": Path(object_store(workspace.root))}
    return Survey([usage(what, folder) for what, folder in folders.items()], prune)


def _stale_folders(state: Path, registry: Registry, everything: bool) -> Iterator[Path]:
    """The checkpoints and cached outputs that `judou clean` may delete.

    A version lives in MLflow's artifacts and its data in DVC, and neither is among these.
    """
    keys: set[str] = set()
    runs: set[str] = set()
    if not everything:
        keys |= set({name: key for launch in Launch.all(state) for name, key in launch.keys().items()}.values())
        for version in (each for name in MODEL_NAMES for each in registry.versions(name) if each.aliases):
            runs |= set(json.loads(version.tags.get("stage_runs", "{}")).values())
    yield from (folder for folder in state.glob("checkpoints/*/") if folder.name not in keys)
    cached = cached_outputs(state)
    for task in state.glob("stages/[!.]*/*/"):
        try:
            record = StageHistory.read(task / "out").records[-1]
        except DamagedOutput:  # or unfinished
            yield task
        else:
            if task.name == "report" or (cached.get(task / "out") not in keys and record.run_id not in runs):
                yield task
