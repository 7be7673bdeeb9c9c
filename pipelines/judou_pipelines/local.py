"""Runs the DAG on this machine. `kfp.local` leaves clean-up, errors and progress to its caller."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from judou.corpus.versions import object_store
from judou.errors import JudouError
from judou.registry.store import absolute_uri
from judou.registry.tracking import LAUNCH_VARIABLE, Tracking
from judou.settings.schema import Settings, Task
from judou.stages.events import parse_event
from judou.stages.pointer import Pointer
from judou.workspace import Workspace

# By default glibc hands each large tensor's pages back to the kernel, and every step faults them in again.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": "4000000000", "MALLOC_MMAP_THRESHOLD_": "1000000000"}


def run_locally(
    workspace: Workspace,
    settings: Settings,
    data_hash: str,
    tasks: Sequence[Task],
    listener: Callable[[dict[str, Any]], None],
    cached: bool = True,
    registers: bool = True,
) -> Path:
    """Returns the folder of the run's report. The caller holds the workspace's `run` lock."""
    state, launch = workspace.state, f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid4().hex[:6]}"
    folder = state / "runs" / launch
    folder.mkdir(parents=True)
    pointer = Pointer(data_hash=data_hash, store=object_store(workspace.root), settings=settings)
    (folder / "pointer.json").write_text(pointer.model_dump_json(indent=1), "utf-8")
    tracking = Tracking(absolute_uri(workspace.tracking_uri))
    variables = {
        "MLFLOW_TRACKING_URI": tracking.uri,
        "JUDOU_CHECKPOINTS": str(state / "checkpoints"),
        LAUNCH_VARIABLE: launch,
        "PYTHONSAFEPATH": "1",  # the user's own files must not shadow a module
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
    }
    job: dict[str, Any] = {"state": str(state), "pointer": str(folder / "pointer.json"), "tasks": tasks}
    job |= {"cached": cached, "registers": registers}
    status = "KILLED"
    try:
        with closing(_events(job, workspace.root, variables, folder / "log.txt")) as events:
            for event in events:
                listener(event)
                if event["kind"] == "report":
                    shutil.copytree(event["folder"], folder, dirs_exist_ok=True)
    except JudouError:
        status = "FAILED"
        raise
    finally:
        tracking.end_open_runs(launch, status)
    return folder


def _events(job: dict[str, Any], root: Path, variables: dict[str, str], log: Path) -> Generator[dict[str, Any]]:
    """Run the DAG, log all its output, and yield the stages' events. No process outlives this."""
    runner = subprocess.Popen(
        [sys.executable, "-m", "judou_pipelines.local_runner", json.dumps(job)],
        cwd=root,
        env=_KEEP_FREED_MEMORY | dict(os.environ) | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    assert runner.stdout is not None
    failure, last_lines = "", deque[str](maxlen=1)
    with runner, log.open("w", encoding="utf-8", buffering=1) as file:
        try:
            for line in filter(str.strip, runner.stdout):
                file.write(line)
                last_lines.append(line.strip())
                if event := parse_event(line):
                    if event["kind"] == "failure":
                        failure = f"The stage {event['stage']} failed. {event['cause']}"
                    yield event
            runner.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(runner.pid, signal.SIGKILL)
    if runner.returncode:
        unexplained = f"A stage ended without giving a cause; it may have run out of memory. {''.join(last_lines)}"
        raise JudouError(f"{failure or unexplained}\nThe log is {log}")
