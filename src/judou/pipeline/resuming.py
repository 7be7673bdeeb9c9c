"""Lets a stage that works through a list go on from where it was killed."""

import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from judou import storage

Item = TypeVar("Item")

SECONDS_BETWEEN_PARTS = 300


def resumable_map(
    items: Sequence[Item], work: Callable[[Sequence[Item]], Iterable[NDArray[Any]]], folder: str, saves: bool = True
) -> Iterator[NDArray[Any]]:
    """Yield `work`'s result for each item, and skip the work that an earlier try saved in `folder`.

    Results are saved in parts, each named by the index of its first. Of several processes, only one `saves`.
    """
    done = 0
    while part := _load(f"{folder}/{done}.npz"):
        yield from part
        done += len(part)
    saved = time.monotonic()
    for result in work(items[done:]):
        part.append(result)
        if saves and time.monotonic() >= saved + SECONDS_BETWEEN_PARTS:
            np.savez(buffer := io.BytesIO(), np.concatenate(part), np.cumsum(list(map(len, part))))
            storage.write_bytes(f"{folder}/{done}.npz", buffer.getbuffer())
            done, part, saved = done + len(part), [], time.monotonic()
        yield result


def _load(address: str) -> list[NDArray[Any]]:
    """Nothing where the part is missing or damaged."""
    with suppress(EOFError, ValueError, BadZipFile), np.load(io.BytesIO(storage.read_bytes(address) or b"")) as arrays:
        joined, ends = arrays.values()
        return np.split(joined, ends[:-1])
    return []
