"""No version of the data is lost, and no change is left half made."""

import json
import shutil
import subprocess
import sys

import pytest

from judou.data.dvc_store import hash_of, object_store, recorded_version
from judou.experiments.selection import select
from judou.workspace.setting_up import STARTER

LINES = (STARTER / "segment/starter-news/text.txt").read_text("utf-8").splitlines()


@pytest.fixture
def add(cli, workspace, tmp_path):
    def run(name, lines, *options):
        (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
        outcome = cli("data", "add", name, "--task", "segment", "--train", tmp_path / "text.txt", *options)
        assert outcome.status == 0, outcome.err

    return run


def history(cli):
    return json.loads(cli("data", "history", "--json").out)


@pytest.mark.parametrize("loss", ["replace", "remove"])
def test_a_hand_edit_is_found_again(add, workspace, cli, loss):
    add("mine", LINES)
    (file := workspace.data / "segment/mine/text.txt").write_text("\n".join([*LINES, "亲手 改 的"]), "utf-8")
    edited = hash_of(workspace.data)
    add("mine", LINES[:50], "--replace") if loss == "replace" else cli("data", "remove", "mine")
    assert [each["cause"] for each in history(cli)] == [
        "the starter data",
        "add mine",
        "edited by hand",
        f"{loss} mine",
    ]
    assert f"| {edited[:8]} " in cli("data", "history").out and history(cli)[2]["changes"] == "changed segment/mine"
    assert cli("data", "restore", edited[:8]).status == 0
    assert file.read_text("utf-8").endswith("亲手 改 的")
    assert hash_of(workspace.data) == recorded_version(workspace.root) == edited


def test_restoring_keeps_the_present_version_and_brings_back_the_criterion(add, workspace, cli):
    add("mine", LINES)
    (workspace.data / "segment/mine/text.txt").write_text("\n".join(LINES[:99]), "utf-8")
    unversioned = hash_of(workspace.data)
    assert "criterion is now starter" in cli("data", "restore", hash_of(STARTER)).err
    assert hash_of(workspace.data) == hash_of(STARTER)
    assert cli("data", "restore", unversioned[:8]).status == 0
    assert (hash_of(workspace.data), workspace.settings().default_criterion) == (unversioned, "default")


def test_one_corpus_is_restored_and_so_is_a_deleted_data_folder(add, workspace, cli):
    add("one", LINES[:100])
    first = recorded_version(workspace.root)
    add("two", LINES[100:])
    both = recorded_version(workspace.root)
    cli("data", "remove", "one")
    assert "does not have it" in cli("data", "restore", first, "--corpus", "two").err
    assert cli("data", "restore", first, "--corpus", "one").status == 0 and hash_of(workspace.data) == both
    shutil.rmtree(workspace.data)
    assert cli("data", "restore", first, "--corpus", "typo").status == 1 and recorded_version(workspace.root) == both
    assert cli("data", "restore", both).status == 0 and hash_of(workspace.data) == both
    assert "names no one version" in cli("data", "restore", "zzzz").err


def test_a_file_that_dvc_ignores_is_never_deleted(add, workspace, cli):
    add("one", LINES[:100])
    first = recorded_version(workspace.root)
    add("two", LINES[100:200])
    (workspace.root / ".dvcignore").write_text("notes.txt")
    (notes := workspace.data / "segment/one/notes.txt").write_text("mine")
    assert cli("data", "restore", first).status == 0
    add("one", LINES[200:], "--append")
    for command in (["remove", "one"], ["restore", first]):
        assert "data/segment/one/notes.txt would be lost" in cli("data", *command).err
    assert notes.read_text() == "mine"


def test_the_history_outlives_its_log_and_leaves_an_experiments_selection_out(add, workspace, cli):
    add("mine", LINES)
    versions = [each["version"] for each in history(cli)]
    select(object_store(workspace.root), versions[0], "segment", {"starter-news": "all"})
    shutil.rmtree(workspace.state)
    assert [each["version"] for each in history(cli)] == versions


# Ends the command at its Nth move of a folder or store of a setting.
CUT_SHORT = """
import os, shutil, signal, sys
from judou.cli.main import main
from judou.workspace import Workspace
how, left = int(sys.argv.pop(1)), int(sys.argv.pop(1))
signal.signal(signal.SIGINT, signal.default_int_handler)
def counted(function):
    def call(*arguments, **options):
        global left
        if (left := left - 1) == 0:
            os.kill(os.getpid(), how)
        return function(*arguments, **options)
    return call
shutil.move, shutil.copyfile = counted(shutil.move), counted(shutil.copyfile)
Workspace.store_setting = counted(Workspace.store_setting)
main()
"""


@pytest.mark.parametrize(("how", "step", "is_added"), [(2, 4, True), (9, 1, False), (9, 4, True), (9, 7, True)])
def test_a_first_corpus_is_added_whole_or_not_at_all(workspace, cli, tmp_path, how, step, is_added):
    (tmp_path / "text.txt").write_text("\n".join(LINES), "utf-8")
    command = ["data", "add", "mine", "--task=segment", "--train", tmp_path / "text.txt"]
    assert subprocess.run([sys.executable, "-c", CUT_SHORT, str(how), str(step), *command]).returncode
    if how == 9:
        assert list(workspace.state.glob("tmp*")) and cli("settings").status == 0
    corpora, settings = [path.name for path in sorted(workspace.data.glob("segment/*"))], workspace.settings()
    assert (corpora, settings.default_criterion, settings.profile) == (
        (["mine"], "default", "cpu")
        if is_added
        else (["starter-life", "starter-news", "starter-science"], "starter", "quick")
    )
    assert not list(workspace.state.glob("tmp*"))


def test_a_scratch_folder_in_use_is_left_alone(workspace, cli):
    (workspace.state / "tmpab_cd123").mkdir()
    with workspace.scratch() as scratch:
        cli("settings")
        assert list(workspace.state.glob("tmp*/")) == [scratch]
