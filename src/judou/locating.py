"""Finds the workspace, with none of the packages that it takes to open one."""

from pathlib import Path

SETTINGS_FILE = "judou.yaml"
OWN_REGISTRY = ".judou/mlflow.db"


def workspace_root() -> Path | None:
    """The folder with `judou.yaml` at or above the working directory."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / SETTINGS_FILE).is_file()), None)
