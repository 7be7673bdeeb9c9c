"""Compares the recent requests with the model's profile, on a thread of its own and within a share of the time."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from threading import Lock
from time import perf_counter

import numpy as np

from judou.data.passages import pieces_of
from judou.evaluation.drift import FEWEST_WORDS, Drift, drift_of
from judou.evaluation.profiles import Profile
from judou.evaluation.surveys import BATCH, Figures, Surveyor, Tallies

WINDOW = 1000  # distinct sentences
TURN = 0.5  # seconds between readings

_MOST_PENDING = 100_000  # characters between two readings
_SHARE_OF_TIME = 0.01
_MOST_CREDIT = 1.0  # seconds that a quiet spell saves up
_AT_ONCE = 10  # sentences between looks at the clock


class Watch:
    """Of a sentence that it has read it keeps a hash and some counts. Text that there is no time for is dropped."""

    def __init__(self, surveyor: Surveyor, profile: Profile) -> None:
        self.profile, self._surveyor = profile, surveyor
        self.findings: tuple[Figures | None, Drift | None] = None, None
        self._lock, self._pending, self._room = Lock(), list[str](), _MOST_PENDING
        self._window = OrderedDict[int, Tallies]()
        self._credit, self._unread = _MOST_CREDIT, dict[str, None]()

    def offer(self, texts: Iterable[str]) -> None:
        """Take a request's texts, as far as there is room. It is all that a request pays."""
        with self._lock:
            for text in texts:
                if self._room <= 0:
                    break
                self._pending.append(text[: self._room])
                self._room -= len(text) + 1

    def read(self) -> None:
        """Bring the findings up to date. One thread calls it, at each turn."""
        with self._lock:
            texts, self._pending, self._room = self._pending, [], _MOST_PENDING
        self._credit = min(self._credit + _SHARE_OF_TIME * TURN, _MOST_CREDIT)
        if not texts or self._credit <= 0:
            return
        started = perf_counter()
        for passages in self._batches(self._unseen(texts)):
            self._add(passages)
            if perf_counter() - started >= self._credit:
                break
        if self._window:
            figures = Figures.of(np.array(list(self._window.values())))
            can_tell = self.profile and figures.words >= FEWEST_WORDS
            self.findings = figures, drift_of(figures, self.profile) if can_tell else None
        self._credit -= perf_counter() - started

    def _batches(self, passages: Iterable[str]) -> Iterator[list[str]]:
        """Running text waits for a whole batch, as the profile had: the end of a text is an easy mark."""
        runs_on = self._surveyor.task.running_text
        for passage in passages:
            self._unread[passage] = None
            if len(self._unread) == (BATCH if runs_on else _AT_ONCE):
                yield self._take_unread()
        if self._unread and not runs_on:
            yield self._take_unread()

    def _take_unread(self) -> list[str]:
        passages, self._unread = list(self._unread), {}
        return passages

    def _unseen(self, texts: Sequence[str]) -> Iterator[str]:
        """A sentence that comes again, as a probe's does, is recent again but counts once."""
        lines = (line for text in texts for line in text.splitlines())
        for passage in (piece for line in lines for piece in pieces_of(self._surveyor.task, line)):
            if hash(passage) in self._window:
                self._window.move_to_end(hash(passage))
            else:
                yield passage

    def _add(self, passages: Sequence[str]) -> None:
        self._window.update(zip(map(hash, passages), self._surveyor.tallies(passages), strict=True))
        while len(self._window) > WINDOW:
            self._window.popitem(last=False)
