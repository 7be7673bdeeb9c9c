"""Real servers on loopback, for the tests that need them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def answers(url, **options):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, **options).status_code < 500
    return False


class Service:
    """A process group, which is up once `is_up` says so."""

    def __init__(self, command, log, is_up, **options):
        self._command, self._log, self._is_up, self._options = list(map(str, command)), log, is_up, options

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, start_new_session=True, **self._options
            )
        try:
            wait_until(lambda: self.process.poll() is not None or self._is_up() or time.sleep(0.3))
            assert self.process.poll() is None, self._log.read_text()[-3000:]
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, how=signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, how)
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


def mlflow_server(port, log, *arguments, env=None):
    command = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--workers",
        1,
        *arguments,
    ]
    env = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_DISABLE_TELEMETRY": "true"} | (env or {})
    return Service(command, log, lambda: answers(f"http://127.0.0.1:{port}/health"), env=env)
