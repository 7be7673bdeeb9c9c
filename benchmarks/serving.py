"""`judou serve` under load from this process: beside MLflow's server, through swaps and faults, and its memory.

The registry is an MLflow server in a temporary folder. It takes about five minutes. Run it on an idle machine.
"""

import asyncio
import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, Self

import httpx
import psutil
import uvloop
from http_load import CONNECTIONS, Load

import judou
from judou.builtin import SEGMENTER, builtin_folder, gold_folder
from judou.markdown import markdown_table
from judou.registry.packaging import save_pyfunc
from judou.registry.tracking import Tracking
from judou.registry.versions import BUNDLE_IN_MODEL, CHAMPION, Registry, Version
from judou.runtime.manifest import FLAT_WEIGHTS, read_spec, write_manifest
from judou.runtime.segment.flat.weights import FlatWeights

NAME = "segmenter-fast"
REFERENCE = f"models:/{NAME}@{CHAMPION}"
ROUNDS, PROMOTIONS, SWAPS, REQUESTS = 3, 5, 20, 100_000
PATIENCE = 120  # seconds, for anything that is awaited

TEXTS = [
    "".join(line.split())
    for path in sorted(gold_folder().glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
]


class Server:
    """A module's command, in a process group of its own, on a free port of 127.0.0.1."""

    def __init__(self, log: Path, *arguments: object) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self._log = f"http://127.0.0.1:{self.port}", log
        self._command = [sys.executable, "-P", "-m", *map(str, arguments), "--host=127.0.0.1", f"--port={self.port}"]
        self._client = httpx.Client(base_url=self.url, trust_env=False)

    def start(self) -> Self:
        with self._log.open("a") as log:
            self.process = psutil.Popen(self._command, stdout=log, stderr=subprocess.STDOUT, start_new_session=True)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                self._client.get("/health")
                return self
            time.sleep(0.2)
        self.stop()
        sys.exit(self._log.read_text())

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def shows(self, metric: str, value: float) -> bool:
        return f'{metric}{{model="{NAME}"}} {value:.1f}' in self._client.get("/metrics").text

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.stop()


class Versions:
    """Version 1 is the built-in segmenter, 2 is the same with a bias against cuts, and 3 is damaged."""

    def __init__(self, folder: Path) -> None:
        self._tracking = Tracking()
        self._registry, self._versions = Registry(self._tracking), dict[int, Version]()
        bundle = shutil.copytree(builtin_folder(SEGMENTER), folder / "bundle")
        self.answers = {"1": list(judou.load(bundle).cut_many(TEXTS))}
        save_pyfunc(bundle, model := folder / "model")
        self._add(model)

        bundle = model / BUNDLE_IN_MODEL
        weights = FlatWeights.from_bytes((bundle / FLAT_WEIGHTS).read_bytes())
        shifted = replace(weights, output_bias=weights.output_bias - round(3 / weights.scale))
        (bundle / FLAT_WEIGHTS).write_bytes(shifted.to_bytes())
        write_manifest(bundle, "flat", read_spec(bundle), {})
        self.answers["2"] = list(judou.load(bundle).cut_many(TEXTS))
        self._add(model)

        (bundle / FLAT_WEIGHTS).write_bytes(shifted.to_bytes()[:-1])
        self._add(model)
        self.promote(1)

    def _add(self, model: Path) -> None:
        added = self._registry.add(NAME, model, self._tracking.start("register"), {})
        self._versions[added.number] = added

    def promote(self, number: int) -> None:
        self._registry.set_alias(self._versions[number], CHAMPION)

    def invocations(self, server: Server) -> Load:
        def is_right(index: int, reply: Any) -> bool:  # MLflow's server names no version, and keeps the first
            return bool(reply["predictions"] == [self.answers[reply.get("model_version", "1")][index]])

        return Load(server.port, "/invocations", [{"inputs": [text]} for text in TEXTS], is_right)

    def inferences(self, server: Server) -> Load:
        def is_right(index: int, reply: Any) -> bool:
            return list(map(json.loads, reply["outputs"][0]["data"])) == [self.answers[reply["model_version"]][index]]

        bodies = [{"inputs": [{"name": "text", "shape": [1], "datatype": "BYTES", "data": [text]}]} for text in TEXTS]
        return Load(server.port, f"/v2/models/{NAME}/infer", bodies, is_right)

    async def swap(self, load: Load, number: int) -> float:
        """The seconds from moving the alias to the first reply of that version."""
        started = time.monotonic()
        await asyncio.to_thread(self.promote, number)
        await until(lambda: bool(load.last) and load.last["model_version"] == str(number))
        return time.monotonic() - started


async def until(condition: Callable[[], bool], pause: float = 0.02) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(pause)


def tally(load: Load) -> str:
    return f"{len(load.latencies):,} requests: {load.failed} failed, and {load.wrong} not their version's own answer."


async def throughput(versions: Versions, ours: Server, theirs: Server, seconds: float) -> None:
    def loads() -> dict[str, Load]:
        return {
            "`mlflow models serve`, `/invocations`": versions.invocations(theirs),
            "`judou serve`, `/invocations`": versions.invocations(ours),
            "`judou serve`, `/v2`": versions.inferences(ours),
        }

    warming, measured = loads(), loads()
    turns = [(load, 0.5) for load in warming.values()] + [(load, seconds) for load in measured.values()] * ROUNDS
    for load, length in turns:
        async with load.running():
            await asyncio.sleep(length)
    rates, rows = [len(load.latencies) / load.seconds for load in measured.values()], []
    for (name, load), rate in zip(measured.items(), rates, strict=True):
        times = [f"{1000 * each:.2f}" for each in (median(load.latencies), quantiles(load.latencies, n=100)[98])]
        rows.append([name, f"{rate:,.0f}", f"{rate / rates[0]:.1f}", *times, str(load.failed + load.wrong)])
    print(f"One sentence a request, {CONNECTIONS} connections, one worker process each:\n")
    print(markdown_table(["server", "requests/s", "times MLflow's", "median ms", "99th pct. ms", "bad"], rows))


async def faults(versions: Versions, ours: Server, registry: Server) -> None:
    load = versions.inferences(ours)
    async with load.running():
        delays = [await versions.swap(load, number) for number in (2, 1) * PROMOTIONS]
        registry.stop()
        await until(lambda: ours.shows("judou_registry_up", 0), 0.5)
        await asyncio.to_thread(registry.start)
        await asyncio.to_thread(versions.promote, 3)
        await until(lambda: ours.shows("judou_model_stale", 1), 0.5)
        delays += [await versions.swap(load, number) for number in (2, 1)]
    differing = sum(one != other for one, other in zip(*versions.answers.values(), strict=True))
    print(f"\n{PROMOTIONS} promotions and rollbacks, an outage of the registry, a damaged version and two more swaps.")
    print(f"{tally(load)} The versions differ on {differing / len(TEXTS):.0%} of the sentences.")
    print(f"A swap took {median(delays):.1f} s in the median, and {max(delays):.1f} s at most.")


async def memory(versions: Versions, ours: Server) -> None:
    load, rows = versions.inferences(ours), []
    async with load.running():
        for swaps in range(1, SWAPS + 1):
            await versions.swap(load, 1 + swaps % 2)
            await until(lambda due=swaps * REQUESTS // SWAPS: len(load.latencies) >= due)
            if swaps in (1, 2) or swaps % 4 == 0:
                rows.append([str(swaps), f"{len(load.latencies):,}", f"{ours.process.memory_info().rss / 1e6:.1f}"])
    print(f"\n{markdown_table(['swaps', 'requests', 'resident MB'], rows, 0)}\n\n{tally(load)}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help=f"of each server's turn, in each of {ROUNDS} rounds")
    parser.add_argument("--poll", help="for `judou serve`, in place of its default")
    arguments = parser.parse_args()
    logging.getLogger("mlflow").setLevel(logging.ERROR)
    for name in ("JUDOU_SERVE_TOKEN", "MLFLOW_HTTP_REQUEST_MAX_RETRIES"):  # importing the registry set the second
        os.environ.pop(name, None)
    os.environ |= {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false"}
    # MLflow starts `uvicorn` by name. judou logs no request, so its log of them is switched off too.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ |= {"UVICORN_ACCESS_LOG": "false", "no_proxy": "127.0.0.1"}
    with TemporaryDirectory() as scratch:
        folder, log = Path(scratch), Path(scratch, "log")
        store = [f"--backend-store-uri=sqlite:///{folder}/mlflow.db", f"--artifacts-destination={folder}/artifacts"]
        serve = ["judou", "serve", "--model", REFERENCE]
        mlflow_serve = ["mlflow", "models", "serve", "-m", REFERENCE, "--env-manager=local", "--workers=1"]
        with Server(log, "mlflow", "server", "--workers=1", *store) as registry:
            os.environ["MLFLOW_TRACKING_URI"] = registry.url
            versions = Versions(folder)
            with Server(log, *serve, *([f"--poll={arguments.poll}"] if arguments.poll else [])) as ours:
                with Server(log, *mlflow_serve) as theirs:
                    uvloop.run(throughput(versions, ours, theirs, arguments.seconds))
                uvloop.run(faults(versions, ours, registry))
            with Server(log, *serve, "--poll=0.25") as ours:
                uvloop.run(memory(versions, ours))


if __name__ == "__main__":
    main()
