"""Runs the application in uvicorn, with the followers and the watch for drift beside it."""

import ctypes
import logging
import platform
import signal
import socket
import sys
from collections.abc import Sequence
from ipaddress import ip_address
from threading import Event, Thread

import uvicorn
from prometheus_client import REGISTRY

from judou.errors import JudouError
from judou.serving.app import build_app
from judou.serving.drift_metrics import DriftMetrics
from judou.serving.following import Follower
from judou.serving.limits import STOP_SECONDS, Limits
from judou.serving.served import ServedModels
from judou.serving.tokens import VARIABLE

_KEEP_ALIVE = 75  # seconds; longer than a proxy's usual 60, so that it never reuses a connection as it closes
_SWITCH_INTERVAL = 0.0005  # seconds; the event loop waits this long for the GIL each time, beside a long request
_M_MMAP_THRESHOLD = -3  # from malloc.h

log = logging.getLogger(__name__)


def return_freed_memory() -> None:
    """Have glibc map each large block by itself. Call this before a model is loaded.

    It otherwise raises that threshold when one is freed, and the holes that old versions leave make the heap grow.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 19)


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any free one."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise JudouError(f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port.") from error


def run_server(
    listener: socket.socket,
    models: ServedModels,
    followers: Sequence[Follower],
    limits: Limits,
    token: bytes | None,
    drain: int,
) -> None:
    """Serve until SIGTERM or Ctrl-C. Then take requests for `drain` more seconds, and finish those in hand."""
    _set_up_log()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    config = uvicorn.Config(
        build_app(models, limits, token),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        ws_max_size=limits.body_bytes,
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,  # an address may hold a user's text
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_lame_duck=drain,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server, stopping = uvicorn.Server(config), Event()
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises it again at the end, but a clean stop is no failure
        signal.signal(number, server.handle_exit)
    for follower in followers:
        Thread(target=follower.run, args=[stopping], daemon=True).start()  # a hung registry must not delay the exit
    REGISTRY.register(drift := DriftMetrics(models))
    (watching := Thread(target=drift.run, args=[stopping], daemon=True)).start()
    _announce(listener, models, token)
    server.run([listener])
    stopping.set()
    watching.join()  # it may be inside a model's native code
    log.info("Stopped.")


def _set_up_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING, force=True)
    logging.getLogger(__package__).setLevel(logging.INFO)
    for library in ("mlflow", "urllib3"):  # they would repeat at every poll what the follower says once
        logging.getLogger(library).setLevel(logging.CRITICAL)


def _announce(listener: socket.socket, models: ServedModels, token: bytes | None) -> None:
    host, port = listener.getsockname()[:2]
    if not token and not ip_address(host).is_loopback:
        log.warning("Anyone who can reach this address can use the models. Set %s to require a token.", VARIABLE)
    versions = ", ".join(f"{name} (version {model.current.version})" for name, model in models.items())
    log.info("Serving %s at http://%s:%d", versions, f"[{host}]" if ":" in host else host, port)
