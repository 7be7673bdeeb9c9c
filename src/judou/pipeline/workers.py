"""Runs a training stage in one process for each GPU.

The stage's own process only watches and logs. A worker that waits in NCCL for a dead one could not say what happened.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from multiprocessing import current_process, get_context, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from judou.errors import JudouError, without_passwords
from judou.pipeline.context import StageContext
from judou.pipeline.endings import WorkerFailed, failure_from
from judou.pipeline.records import Plan, StageHistory
from judou.pipeline.summaries import Summary
from judou.runtime.batching import usable_cores

GPUS_VARIABLE = "JUDOU_GPUS"

_PATIENCE = timedelta(hours=1)  # of one worker for the others, as while the first uploads a checkpoint
_SECONDS_TO_DIE = 0.2

Work = Callable[..., Summary]


@dataclass(frozen=True)
class _Job:
    work: Work
    plan: Plan
    history: StageHistory
    inputs: Mapping[str, Path]
    output: Path
    scratch: Path
    processes: int


def on_every_gpu(work: Work, stage: StageContext, /, **inputs: Path) -> Summary:
    """Call a stage's function in as many processes as JUDOU_GPUS names. Only the first one's output and logs count."""
    wanted = os.environ.get(GPUS_VARIABLE) or "1"
    if not wanted.isdecimal() or not int(wanted):
        raise JudouError(f"{GPUS_VARIABLE} must be a whole number above 0, not {wanted!r}.")
    if int(wanted) == 1:
        return work(stage, **inputs)
    spawning, workers = get_context("spawn"), dict[Connection, BaseProcess]()  # CUDA does not survive a fork
    with TemporaryDirectory() as scratch:
        job = _Job(work, stage.plan, stage.history, inputs, stage.output, Path(scratch), int(wanted))
        try:
            for rank in range(job.processes):
                ours, theirs = spawning.Pipe(duplex=False)
                name = f"Worker {rank + 1} of {job.processes}"
                (process := spawning.Process(target=_work, args=(job, rank, theirs), name=name)).start()
                workers[ours] = process
                theirs.close()
            return _watch(stage, workers)
        finally:
            for worker in workers.values():
                worker.kill()
                worker.join()


def _watch(stage: StageContext, workers: Mapping[Connection, BaseProcess]) -> Summary:
    """Log what the workers send, until all have finished or one has failed."""
    running, summaries = dict(workers), dict[Connection, Summary]()
    while running:
        for pipe in cast(list[Connection], wait(list(running))):
            match _receive(pipe):
                case "observed", progress:
                    stage.observe(*progress)
                case "metrics", metrics:
                    stage.run.log_metrics(*metrics)
                case "done", summary:
                    summaries[pipe] = summary
                    del running[pipe]
                case "failed", failure:
                    # A worker that has failed stays alive. So if one is dead, the failure only follows from that.
                    dead = wait([worker.sentinel for worker in running.values()], _SECONDS_TO_DIE)
                    deaths = (JudouError(_death_of(worker)) for worker in running.values() if worker.sentinel in dead)
                    raise next(deaths, WorkerFailed(failure))
                case _:
                    raise JudouError(_death_of(running[pipe]))
    return summaries[next(iter(workers))]


def _receive(pipe: Connection) -> tuple[str, Any] | None:
    with suppress(EOFError, OSError):
        return cast(tuple[str, Any], pipe.recv())
    return None


def _death_of(worker: BaseProcess) -> str:
    worker.join()
    code = worker.exitcode or 0
    if code == -signal.SIGKILL:
        return f"{worker.name} was killed by SIGKILL. If it ran out of memory, raise cluster.training_memory."
    how = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"ended with status {code}"
    return f"{worker.name} {how}."


@dataclass(frozen=True)
class _Relay:
    """Stands in for the MLflow run in a worker. All but the first worker have no pipe, and so say nothing."""

    pipe: Connection | None

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        self.send("metrics", (dict(metrics), step))

    def send(self, kind: str, content: Any) -> None:
        if self.pipe:
            self.pipe.send((kind, content))


class _WorkerContext(StageContext):
    def observe(self, step: int, steps: int, metrics: dict[str, float]) -> None:
        cast(_Relay, self.run).send("observed", (step, steps, metrics))


def _work(job: _Job, rank: int, pipe: Connection) -> None:
    (orphaned := threading.Thread(target=_die_with_stage)).start()
    try:
        _join_group(job, rank)
        (output := job.scratch / str(rank) if rank else job.output).mkdir(exist_ok=True)
        tracking, run = cast(Any, None), cast(Any, _Relay(None if rank else pipe))
        pipe.send(("done", job.work(_WorkerContext(job.plan, output, job.history, tracking, run), **job.inputs)))
    except BaseException as error:
        if not isinstance(error, JudouError):
            print(without_passwords(traceback.format_exc()), file=sys.stderr, flush=True)
        pipe.send(("failed", failure_from(current_process().name, error)))
    orphaned.join()  # the stage ends all workers together, so that none sees another vanish


def _join_group(job: _Job, rank: int) -> None:
    """The workers meet in a file, and talk over the loopback interface only."""
    threads = max(1, int(os.environ.get("OMP_NUM_THREADS") or usable_cores()) // job.processes)
    numbers = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": job.processes, "LOCAL_WORLD_SIZE": job.processes}
    os.environ.update({name: str(number) for name, number in numbers.items()}, OMP_NUM_THREADS=str(threads))
    for library in ("GLOO", "NCCL"):
        os.environ[f"{library}_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    import torch  # stages that train nothing are spared it

    from judou.training.devices import has_gpu

    torch.set_num_threads(threads)
    if cuda := has_gpu():
        if (found := torch.cuda.device_count()) < job.processes:
            raise JudouError(f"{GPUS_VARIABLE} asks for {job.processes} GPUs, but torch finds {found}. Lower it.")
        torch.cuda.set_device(rank)
    meeting = f"file://{job.scratch}/group"
    torch.distributed.init_process_group("nccl" if cuda else "gloo", meeting, _PATIENCE, job.processes, rank)


def _die_with_stage() -> None:
    """A stage that is killed outright must leave no worker on a GPU."""
    stage = parent_process()
    assert stage is not None
    stage.join()
    os._exit(1)
