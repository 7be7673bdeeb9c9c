"""Runs the commands of a page of the docs, as a reader would."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from services import free_port

DOCS = Path(__file__).parents[1] / "docs"


def commands_of(page):
    return re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text().replace("5001", str(free_port())), re.DOTALL)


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
