"""Text as an array of code points, so that numpy does the work that Python would do a character at a time."""

import numpy as np
import regex
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Flags = NDArray[np.bool_]

# Tables cover the basic plane. With `mode="clip"`, all that lies beyond it reads as the last entry, a noncharacter.
PLANE = np.arange(0x10000, dtype=np.uint32)


def codes_of(text: str) -> Codes:
    """The text's code points, lone surrogates included."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(codes: Codes) -> str:
    """The text of these code points."""
    return str(codes.data, "utf-32-le", "surrogatepass")


_PLANE_TEXT = np.where((PLANE >> 11) == 0x1B, 0, PLANE).tobytes().decode("utf-32-le")  # surrogates decode slowly


def plane_flags(character_class: str) -> Flags:
    """Which characters of the basic plane are in a regex class."""
    flags = np.zeros(len(PLANE), bool)
    for run in regex.finditer(f"{character_class}+", _PLANE_TEXT, regex.V1):
        flags[run.start() : run.end()] = True
    return flags


def inside(starts: NDArray[np.intp], stops: NDArray[np.intp], length: int) -> Flags:
    """The positions that lie in one of the ordered, disjoint ranges `start:stop`."""
    edges = np.empty(2 * len(starts) + 2, np.intp)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 0, starts, stops, length
    return np.repeat(np.arange(len(edges) - 1) & 1 == 1, edges[1:] - edges[:-1])
