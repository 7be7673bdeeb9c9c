"""A bounded queue with threads of its own."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

Done = TypeVar("Done")


class Lane:
    """Work in one lane never waits for work in another. Only the event loop's thread may use it."""

    def __init__(self, threads: int, queue: int) -> None:
        self.waiting, self._queue = 0, queue
        self._free, self._pool = asyncio.Semaphore(threads), ThreadPoolExecutor(threads)

    @property
    def is_full(self) -> bool:
        return self._free.locked() and self.waiting >= self._queue

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for a thread, and keep it for the block."""
        self.waiting += 1
        try:
            await self._free.acquire()
        finally:
            self.waiting -= 1
        try:
            yield
        finally:
            self._free.release()

    async def run(self, work: Callable[[], Done]) -> Done:
        """Do the work on the thread that `turn` has kept."""
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)
