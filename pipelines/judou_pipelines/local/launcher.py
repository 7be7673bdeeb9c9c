"""Runs the DAG on this machine. `kfp.local` leaves clean-up, errors and progress to its caller."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from judou.errors import JudouError, without_passwords
from judou.pipeline.events import parse_event
from judou.pipeline.records import PAGE, DamagedOutput
from judou.pipeline.run_spec import RunSpec
from judou.registry.store import absolute_uri
from judou.registry.tracking import LAUNCH_VARIABLE, Tracking
from judou.workspace import Workspace
from judou_pipelines.local.launches import Launch
from judou_pipelines.local.messages import receiver_of, tell_ending, telling_of_no_start

Listener = Callable[[dict[str, Any]], None]

# By default glibc hands each large tensor's pages back to the kernel, and every step faults them in again.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": "4000000000", "MALLOC_MMAP_THRESHOLD_": "1000000000"}
_LOG = "log.txt"
_MOST_REPAIRS = 20  # more than a run has cached stages


def run_locally(
    workspace: Workspace,
    spec: RunSpec,
    listener: Listener,
    cached: bool = True,
    registers: bool = True,
) -> Path:
    """Run the DAG here, and return the folder of its report. The caller holds the workspace's `run` lock.

    A cached output that turns out to be damaged is deleted, and the run starts again.
    """
    job: dict[str, Any] = {"state": str(workspace.state), "cached": cached, "registers": registers}
    for _ in range(_MOST_REPAIRS):
        try:
            return _launch(workspace, spec, job, listener)
        except DamagedOutput as damage:
            if not _can_repair(workspace, damage):
                raise
            shutil.rmtree(damage.folder.parent)  # to KFP, an entry with no output is a miss
    raise JudouError(f"Stage outputs in {workspace.state} are damaged as soon as they are written. Check the disk.")


def _launch(workspace: Workspace, spec: RunSpec, job: dict[str, Any], listener: Listener) -> Path:
    with telling_of_no_start(url := receiver_of(workspace, spec)):
        tracking = Tracking(absolute_uri(workspace.tracking_uri))
        launch = Launch.begin(workspace.state, tracking)
    folder = launch.folder
    spec.write(str(folder / "pointer.json"))
    variables = {
        "MLFLOW_TRACKING_URI": tracking.uri,
        "JUDOU_CHECKPOINTS": str(workspace.state / "checkpoints"),
        LAUNCH_VARIABLE: folder.name,
        "PYTHONSAFEPATH": "1",  # the user's own files must not shadow a module
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
    }
    job, status = job | {"pointer": str(folder / "pointer.json")}, "KILLED"
    try:
        with closing(_events(job, workspace.root, variables, folder / _LOG)) as events:
            for event in events:
                listener(event)
                if event["kind"] == "planned":
                    launch.note_keys(event["keys"])
                if event["kind"] == "report":
                    shutil.copytree(event["folder"], folder, dirs_exist_ok=True)
    except (JudouError, OSError) as error:
        status = "FAILED"
        if not (isinstance(error, DamagedOutput) and _can_repair(workspace, error)):
            tell_ending(url, tracking, folder / _LOG)
        raise
    finally:
        with suppress(Exception):  # the store may be what failed; then the next launch closes this one
            launch.close(tracking, status)
    tell_ending(url, tracking, folder / _LOG)
    return folder


def _can_repair(workspace: Workspace, damage: DamagedOutput) -> bool:
    """Not in the cache of the workspace that this one was copied from."""
    return damage.folder.resolve().is_relative_to((workspace.state / "stages").resolve())


def _events(job: dict[str, Any], root: Path, variables: dict[str, str], log: Path) -> Generator[dict[str, Any]]:
    """Run the DAG, log all its output, and yield the stages' events. No process outlives this."""
    runner = subprocess.Popen(
        [sys.executable, "-m", "judou_pipelines.local.runner", json.dumps(job)],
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
    failure, damaged, running, last_lines = "", None, "A stage", deque[str](maxlen=1)
    with runner, log.open("w", encoding="utf-8", buffering=1) as file:
        try:
            for line in filter(str.strip, runner.stdout):
                file.write(without_passwords(line))
                last_lines.append(line.strip())
                if event := parse_event(line):
                    if event["kind"] in ("started", "finished"):
                        running = f"The stage {event['stage']}" if event["kind"] == "started" else "A stage"
                    if event["kind"] == "failure":
                        failure, damaged = f"The stage {event['stage']} failed. {event['cause']}", event["damaged"]
                    yield event
            runner.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(runner.pid, signal.SIGKILL)
    if damaged:
        raise DamagedOutput(*damaged)
    if runner.returncode:
        unexplained = f"{running} ended without giving a cause; it may have run out of memory. {''.join(last_lines)}"
        page = f"\nThe report is {log.with_name(PAGE)}" if log.with_name(PAGE).exists() else ""
        raise JudouError(f"{failure or unexplained}{page}\nThe log is {log}")
