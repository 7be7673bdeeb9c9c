"""The first run of the real DAG, which all tests here share: the guide's own commands, on files full of markup."""

import gzip
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import tiny
from judou.workspace import Workspace
from judou.workspace.setting_up import STARTER
from services import free_port

GUIDE = Path(__file__).parents[2] / "docs/guide.md"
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


def shell(script, folder, log):
    """Returns the output. The server that the script leaves behind is ended."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with log.open("w") as output:
        options = {"stdout": output, "stderr": subprocess.STDOUT, "env": os.environ | {"PATH": path, "no_proxy": "*"}}
        process = subprocess.Popen(["bash", "-ec", f"{script}\n"], cwd=folder, start_new_session=True, **options)
        status = process.wait()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    assert status == 0, log.read_text()[-3000:]
    return log.read_text()


@pytest.fixture(scope="session")
def followed(tmp_path_factory, encoders):
    """The workspace, and all that the commands printed. The folder's name holds what KFP would mangle."""
    (folder := tmp_path_factory.mktemp("guide") / "my python3 句读").mkdir()
    write_users_files(folder)
    first, *rest = re.findall(r"```sh\n(.*?)```", GUIDE.read_text().replace("5001", str(free_port())), re.DOTALL)
    workspace = Workspace(Path(shell(f"{first}pwd", folder, folder / "log").splitlines()[-1]))
    small = ["segmenter.layers=2", "gate.floor.segment=0", "gate.floor.fast=0"]
    tiny.store_settings(workspace, encoders("bert"), *small)
    (workspace.root / "json.py").write_text("raise SystemExit('a file of the workspace was imported')")
    script = "".join(block for block in rest if shutil.which("curl") or "curl" not in block)
    return workspace, shell(script, workspace.root, folder / "log")
