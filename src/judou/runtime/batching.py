"""Works through a stream of texts in batches, on several threads, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Work = TypeVar("Work")
Done = TypeVar("Done")


def usable_cores() -> int:
    """How many cores this process may use."""
    if (limit := os.environ.get("PYTHON_CPU_COUNT", "")).isdecimal():  # as Python itself reads it from 3.13 on
        return max(1, int(limit))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches_of(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Group the texts in order. A batch ends as soon as it holds more than so many characters."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size > characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def ordered_map(work: Callable[[Work], Done], jobs: Iterator[Work], threads: int) -> Iterator[Done]:
    """Do the jobs on several threads, and yield the results in order.

    Unlike Executor.map, this reads only a little ahead, and starts no thread for a single job.
    """
    first = list(islice(jobs, 2)) if threads > 1 else []
    if len(first) < 2:
        yield from map(work, chain(first, jobs))
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # slow to import, and most programs never get here

    pending: deque[Future[Done]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in chain(first, jobs):
            pending.append(pool.submit(work, job))
            if len(pending) > threads:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
