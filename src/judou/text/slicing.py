"""From a cut after some characters to words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .codes import Flags, text_of
from .gaps import Gaps

Offsets = NDArray[np.intp]


def word_spans(gaps: Gaps, cuts: Flags) -> tuple[Offsets, Offsets]:
    """Each word's start and end."""
    ends = np.flatnonzero(cuts) + 1
    starts = np.append(0, ends)[:-1]
    words = ~gaps.blank[starts]
    return starts[words], ends[words]


def words_between(text: str, gaps: Gaps, cuts: Flags, edges: Sequence[int]) -> list[list[str]]:
    """The words of each part of the text. `edges` are where the parts start, and then the text's length."""
    if (gaps.blank & ~cuts).any():  # a dictionary entry spans white space
        starts, ends = word_spans(gaps, cuts)
        words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return [words[first:stop] for first, stop in pairwise(starts.searchsorted(edges).tolist())]
    # With a space at each cut, `split` makes the words in C.
    places = np.zeros(len(cuts) + 1, np.intp)
    np.add(cuts, 1, out=places[1:])
    places.cumsum(out=places)
    codes = np.full(places[-1], ord(" "), np.uint32)
    codes[places[:-1]] = gaps.codes
    spaced = text_of(codes)
    return [spaced[start:stop].split() for start, stop in pairwise(places.take(edges).tolist())]
