"""The first run of the real DAG, which most tests here share: the docs' own commands, on files full of markup."""

import gzip
from pathlib import Path

import pytest

import tiny
from judou.workspace import Workspace
from judou.workspace.setting_up import STARTER
from pages import commands_of, shell

MARKUP = "<img src=probe onerror=document.title=1><script>document.title=1</script>"


def write_users_files(folder):
    def lines(name):
        return (STARTER / name).read_text().splitlines()

    chinese = [line.replace(" ", " <hr> ", 2) for line in lines("segment/starter-news/text.txt")]
    (folder / "reviews").mkdir()
    (folder / "reviews/<img src=probe>.txt").write_text("\n".join([*chinese, MARKUP, "很长" + "x" * 2000]))
    posts = "\n".join(lines("segment/starter-life/text.txt")[:100]).replace(" ", "")
    (folder / "posts.txt.gz").write_bytes(gzip.compress(posts.encode()))
    prose = "\n".join(lines("punctuate/starter-prose/talk.txt"))
    (folder / "news.txt").write_text(prose.replace(" tôi ", " tôi<hr>tôi "))


@pytest.fixture(scope="session")
def followed(tmp_path_factory, encoders):
    """The workspace, and all that the commands printed. The folder's name holds what KFP would mangle."""
    (folder := tmp_path_factory.mktemp("guide") / "my python3 句读").mkdir()
    write_users_files(folder)
    first, *rest = commands_of("training.md")
    workspace = Workspace(Path(shell(f"{first}pwd", folder, folder / "log").splitlines()[-1]))
    small = ["segmenter.layers=2", "gate.floor.segment=0", "gate.floor.fast=0", "precision=auto"]  # bf16, if it can
    tiny.store_settings(workspace, encoders("bert"), *small)
    (workspace.root / "json.py").write_text("raise SystemExit('a file of the workspace was imported')")
    return workspace, shell("".join(rest), workspace.root, folder / "log")
