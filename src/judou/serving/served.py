"""A model's place in the server: its current version, and the lanes in which its requests wait."""

from collections.abc import Awaitable, Callable

from starlette.requests import ClientDisconnect

from judou.serving import metrics
from judou.serving.lanes import Done, Lane
from judou.serving.limits import SHORT_REQUEST
from judou.serving.refusals import Refusal, busy
from judou.serving.versions import LoadedVersion


class ServedModel:
    """Read `current` once for each request: another thread may swap it at any time."""

    def __init__(self, first: LoadedVersion, threads: int, queue: int) -> None:
        self.name, self.current = first.name, first
        self._short, self._long, self._queue = Lane(threads, queue), Lane(threads, queue), queue
        metrics.VERSION.labels(self.name, first.version).set(1)
        metrics.WAITING.labels(self.name, "short").set_function(lambda: self._short.waiting)
        metrics.WAITING.labels(self.name, "long").set_function(lambda: self._long.waiting)

    def swap(self, new: LoadedVersion) -> None:
        """Give later requests to `new`. The old version is freed when its last request ends."""
        old, self.current = self.current, new
        metrics.VERSION.labels(self.name, new.version).set(1)
        metrics.VERSION.remove(self.name, old.version)
        metrics.SWAPS.labels(self.name).inc()

    def version(self, wanted: str | None) -> LoadedVersion:
        """The current version, unless the request names another."""
        current = self.current
        if wanted not in (None, current.version):
            raise Refusal(404, f"That version of {self.name} is not served. Version {current.version} is.")
        return current

    def lane(self, characters: int) -> Lane:
        """The lane for work of this size."""
        return self._short if characters <= SHORT_REQUEST else self._long

    async def run(
        self,
        version: LoadedVersion,
        texts: list[str],
        work: Callable[[], Done],
        has_left: Callable[[], Awaitable[bool]],
    ) -> Done:
        """Do a request's work in its turn, unless the queue is full or the client has left by then."""
        lane = self.lane(sum(map(len, texts)) + len(texts) - 1)
        if version.is_instant and lane is self._short:
            return work()
        if lane.is_full:
            raise busy(f"The queue of {self.name} is at its limit of {self._queue} (--max-queue).")
        async with lane.turn():
            if await has_left():
                raise ClientDisconnect
            return await lane.run(work)


class ServedModels(dict[str, ServedModel]):
    """By name, in the order of the command line. An unknown name gets 404."""

    def __missing__(self, name: str) -> ServedModel:
        raise Refusal(404, f"No model of that name is served. There are: {', '.join(self)}.")
