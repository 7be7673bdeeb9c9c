"""Keeps a served model at the version that an alias names."""

import logging
from collections.abc import Callable
from threading import Event
from time import monotonic

from judou.errors import JudouError
from judou.serving import metrics
from judou.serving.served import ServedModel
from judou.serving.sources import Source
from judou.serving.versions import LoadedVersion

_LONGEST_PAUSE = 300  # seconds between attempts at a version that fails

log = logging.getLogger(__name__)


class Follower:
    """Polls the registry. Whatever goes wrong, the version in use goes on serving."""

    def __init__(
        self, model: ServedModel, find: Callable[[], Source], load: Callable[[Source], LoadedVersion], poll: float
    ) -> None:
        self._model, self._find, self._load, self._poll = model, find, load, poll
        self._is_up = True
        self._failed: str | None = None  # the alias's version, while it cannot be loaded
        self._pause = self._next_attempt = 0.0
        metrics.REGISTRY_UP.labels(model.name).set_function(lambda: self._is_up)
        metrics.STALE.labels(model.name).set_function(lambda: self._failed is not None)
        metrics.SWAPS.labels(model.name)  # a counter must be seen at 0, or its first step is missed
        metrics.LOAD_FAILURES.labels(model.name)

    def run(self, stopping: Event) -> None:
        """Follow until the server stops."""
        while not stopping.wait(self._poll):
            if (wanted := self._look_up()) is None:
                continue
            if wanted.version == self._model.current.version:
                self._failed = None
            elif wanted.version != self._failed or monotonic() >= self._next_attempt:
                self._try(wanted)

    def _look_up(self) -> Source | None:
        try:
            wanted = self._find()
        except Exception as error:  # each store and driver has errors of its own
            if self._is_up:
                self._warn("the alias cannot be looked up", error)
            self._is_up = False
            return None
        if not self._is_up:
            log.info("%s: the registry answers again.", self._model.name)
        self._is_up = True
        return wanted

    def _try(self, wanted: Source) -> None:
        old = self._model.current
        try:
            new = self._load(wanted)
            if type(new.predictor) is not type(old.predictor):
                raise JudouError("It is a model for another task.")
        except Exception as error:
            # A broken download may work next time, but a damaged bundle should not be fetched at every poll.
            self._pause = min(2 * self._pause, _LONGEST_PAUSE) if wanted.version == self._failed else self._poll
            self._warn(f"version {wanted.version} cannot be loaded", error)
            metrics.LOAD_FAILURES.labels(old.name).inc()
            self._failed, self._next_attempt = wanted.version, monotonic() + self._pause
            return
        log.info("%s: version %s replaces version %s.", new.name, new.version, old.version)
        self._failed = None
        self._model.swap(new)

    def _warn(self, what: str, error: Exception) -> None:
        current, cause = self._model.current, str(error).partition("\n")[0] or type(error).__name__
        log.warning("%s: %s, so version %s goes on serving. %s", current.name, what, current.version, cause)
