import os
import sys
from typing import Annotated

from typer import Option

from judou.cli.console import printable, say
from judou.workspace import nearest_tracking_uri


def ui(port: Annotated[int, Option(min=1, max=65535)] = 5000) -> None:
    """Serve MLflow's pages of runs and models, to this machine only."""
    from judou.registry.store import connect

    uri = nearest_tracking_uri()
    if uri.startswith(("http://", "https://")):
        say("The tracking server serves the pages itself:")
        print(printable(uri))
        return
    connect(uri)
    say(f"MLflow is starting at http://127.0.0.1:{port}. Ctrl-C stops it.")
    server = ["server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    # The job runner would start several more processes, for features that judou does not use.
    environment = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"} | dict(os.environ)
    environment["MLFLOW_BACKEND_STORE_URI"] = uri  # every user of the machine can read a command's arguments
    os.execve(sys.executable, [sys.executable, "-P", "-m", "mlflow", *server, "--no-serve-artifacts"], environment)
