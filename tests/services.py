"""Real servers on loopback, for the tests that need them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest


def browser():
    """Chrome comes first: on Ubuntu 24.04, AppArmor lets only it use a sandbox."""
    found = shutil.which("google-chrome") or shutil.which("chromium")
    return found or pytest.skip("chromium is not installed; .ci/run installs it")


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


@contextmanager
def webhook(status=200):
    """Yields a URL with a secret path, and the list of the texts that were posted to it as Slack takes them."""
    texts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if (self.path, self.headers["Content-Type"], [*body]) == ("/hooks/s3cr3t", "application/json", ["text"]):
                texts.append(body["text"])
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/hooks/s3cr3t", texts
        finally:
            server.shutdown()
