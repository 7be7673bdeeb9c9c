"""The process in which `kfp.local` runs the DAG. The launcher starts it, as the head of a process group."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from kfp import local

from judou.pipeline.run_spec import RunSpec
from judou_pipelines.dag import build_pipeline


def run_dag(state: str, pointer: str, cached: bool, registers: bool) -> None:
    """Run the stages of the run spec at `pointer`, each in a process of its own."""
    # KFP pastes sys.executable, unquoted, over each "python3" in a command or an argument.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    sys.executable = "python3"
    local.init(
        local.SubprocessRunner(use_venv=False),
        pipeline_root=str(Path(state, "stages")),
        enable_caching=True,
    )
    build_pipeline(RunSpec.read(pointer).stages, "judou", cached)(pointer=pointer, registers=registers)


def _die_with_launcher(python: str, launch: Path) -> None:
    """The launcher holds the other end of stdin, so the read returns even if it is killed outright."""
    os.read(0, 1)
    try:
        closer = [python, "-m", "judou_pipelines.local.launches", str(launch)]
        subprocess.Popen(closer, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    threading.Thread(target=_die_with_launcher, args=(sys.executable, Path(job["pointer"]).parent), daemon=True).start()
    run_dag(**job)
