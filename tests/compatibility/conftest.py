import json
import tarfile

import pytest


@pytest.fixture(scope="session")
def answers(released_folder):
    return json.loads((released_folder / "answers.json").read_bytes())


@pytest.fixture
def released(released_folder, tmp_path, monkeypatch):
    """A copy of the released workspace, as the working directory."""
    from judou.workspace import Workspace

    with tarfile.open(released_folder / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "work")
    return Workspace(tmp_path / "work")
