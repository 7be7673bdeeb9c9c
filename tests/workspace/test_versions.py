"""Real DVC."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judou import JudouError
from judou.data.dvc_store import hash_of, list_files, object_store, read_object, recorded_version
from judou.workspace.setting_up import STARTER, init_workspace, version_data

NEWS = "segment/starter-news/text.txt"


def test_an_edit_makes_a_version_and_the_old_one_can_still_be_fetched(workspace):
    old, store = version_data(workspace), object_store(workspace.root)
    (workspace.data / NEWS).write_text("新 的", "utf-8")
    new = version_data(workspace)
    assert read_object(store, list_files(store, new)[NEWS]) == "新 的".encode()
    assert read_object(store, list_files(store, old)[NEWS]) == (STARTER / NEWS).read_bytes()


def test_dvcs_own_command_restores_the_data(workspace):
    shutil.rmtree(workspace.data)
    subprocess.run([sys.executable, "-m", "dvc", "checkout", "-q"], check=True)
    assert hash_of(workspace.data) == hash_of(STARTER) == recorded_version(workspace.root)


def test_a_corrupt_object_is_refused(workspace):
    store = object_store(workspace.root)
    md5 = list_files(store, version_data(workspace))[NEWS]
    path = Path(store, "files/md5", md5[:2], md5[2:])
    path.unlink()
    with pytest.raises(JudouError, match="is missing"):
        read_object(store, md5)
    path.write_text("rot")
    with pytest.raises(JudouError, match="is corrupt"):
        read_object(store, md5)


@pytest.mark.parametrize("listing", [False, True])
def test_a_corrupt_object_is_stored_again_from_the_users_file_and_never_harms_it(workspace, listing):
    store, version = object_store(workspace.root), version_data(workspace)
    md5 = version if listing else list_files(store, version)[NEWS]
    path = Path(store, "files/md5", md5[:2], md5[2:])
    sound = path.read_bytes()
    path.unlink()
    path.write_bytes(b"x" * len(sound))
    path.chmod(0o444)  # DVC looks no further at an object that it has protected
    assert version_data(workspace) == hash_of(workspace.data) == version
    assert read_object(store, md5) == sound


def test_a_clone_rebuilds_the_starter_data_but_never_stands_it_in_for_real_data(workspace):
    shutil.rmtree(workspace.data)
    assert version_data(workspace) == hash_of(STARTER)
    (workspace.data / NEWS).write_text("新 的", "utf-8")
    version_data(workspace)
    shutil.rmtree(workspace.data)
    with pytest.raises(JudouError, match="dvc pull"):
        version_data(workspace)


def test_in_git_only_the_pointer_and_the_settings_are_left_to_commit(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".gitignore").write_text("*.log")
    init_workspace(tmp_path)
    (tmp_path / "a.log").touch()
    untracked = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path, text=True)
    expected = [
        ".dvc/.gitignore",
        ".dvc/config",
        ".dvcignore",
        ".gitattributes",
        ".gitignore",
        "data.dvc",
        "judou.yaml",
    ]
    assert untracked.split() == expected


def test_init_overwrites_nothing(workspace, tmp_path):
    workspace.settings_file.write_text("seed: 4")
    assert init_workspace(workspace.root).settings().seed == 4
    (tmp_path / "other/data").mkdir(parents=True)
    with pytest.raises(JudouError, match="judou needs that name"):
        init_workspace(tmp_path / "other")


def test_the_checkout_points_to_the_starter_data():
    committed = subprocess.run(["git", "show", ":data.dvc"], cwd=Path(__file__).parent, capture_output=True, text=True)
    if committed.returncode:
        pytest.skip("not a git checkout")
    assert hash_of(STARTER) in committed.stdout
