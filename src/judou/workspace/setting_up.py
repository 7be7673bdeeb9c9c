"""Makes a workspace, and keeps its `data/` and `data.dvc` in step."""

import shutil
from pathlib import Path

from judou.data.dvc_store import hash_of, record_version, recorded_version, start_versioning
from judou.errors import JudouError
from judou.workspace import SETTINGS_FORMAT, Workspace
from judou.workspace.history import note_version

STARTER = Path(__file__).parents[1] / "data" / "starter"
WORKFLOW = Path(".github/workflows/retrain.yml")

_NEW_SETTINGS = f"""\
# A profile, and what differs from it. `judou settings` lists every setting.
format_version: {SETTINGS_FORMAT}
profile: quick
default_criterion: starter
"""


def init_workspace(root: Path) -> Workspace:
    """Make a folder a workspace: create what is missing, and overwrite nothing."""
    workspace = Workspace(root.resolve())
    if not workspace.settings_file.exists():
        if workspace.data.exists():
            raise JudouError(f"{workspace.data} exists, and judou needs that name. Move it, or choose another folder.")
        root.mkdir(parents=True, exist_ok=True)
        workspace.settings_file.write_text(_NEW_SETTINGS, "utf-8")
    version_data(workspace)
    return workspace


def add_workflow(root: Path) -> bool:
    """Add the GitHub workflow that retrains, unless it is there. Returns whether it was written."""
    if (root / WORKFLOW).exists():
        return False
    (root / WORKFLOW).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).with_name(WORKFLOW.name), root / WORKFLOW)
    return True


def version_data(workspace: Workspace) -> str:
    """Record `data/` with any edits made by hand, and return its hash."""
    with workspace.locked("data"):
        return record_data_version(workspace)


def record_data_version(workspace: Workspace) -> str:
    """As `version_data`, for a caller that holds the `data` lock."""
    cause = "edited by hand" if workspace.data.exists() else "the starter data"
    ensure_data(workspace)
    before = recorded_version(workspace.root)
    version = record_version(workspace.root)
    if before and before != version:
        note_version(workspace, before, "found in data.dvc")
    note_version(workspace, version, cause if before != version else "found in data.dvc")
    return version


def ensure_data(workspace: Workspace) -> None:
    """Set up DVC, and copy in the starter data if `data/` is missing.

    A clone has `data.dvc` and no `data/`. Only the starter data can be rebuilt without a remote; any other is an error.
    """
    start_versioning(workspace.root)
    if workspace.data.exists():
        return
    if recorded_version(workspace.root) not in ("", hash_of(STARTER)):
        raise JudouError(
            f"{workspace.data} is missing. Get it with `judou data restore` or `dvc pull`, "
            "or delete data.dvc to start again from the starter data."
        )
    with workspace.scratch() as scratch:
        shutil.copytree(STARTER, scratch / "data", copy_function=shutil.copyfile)
        (scratch / "data").rename(workspace.data)
