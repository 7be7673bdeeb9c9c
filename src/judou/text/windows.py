"""Overlapping windows over a text of any length."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple


class Window(NamedTuple):
    """The model reads units `start:stop`; only its answers for `keep_start:keep_stop` are kept."""

    start: int
    stop: int
    keep_start: int
    keep_stop: int


def overlapping_windows(sizes: Iterable[int], limit: int, keep_start: int = 0) -> Iterator[Window]:
    """Windows of at most `limit` subwords whose kept parts tile the units from `keep_start` on.

    No unit may exceed half the limit.
    """
    offsets = [0, *accumulate(sizes)]
    count, margin = len(offsets) - 1, limit // 6
    while keep_start < count:
        start = bisect_left(offsets, offsets[keep_start] - margin)
        stop = bisect_right(offsets, offsets[start] + limit) - 1
        if stop == count:
            yield Window(bisect_left(offsets, offsets[count] - limit), count, keep_start, count)
            return
        keep_stop = max(keep_start + 1, bisect_right(offsets, offsets[stop] - margin) - 1)
        yield Window(start, stop, keep_start, keep_stop)
        keep_start = keep_stop
