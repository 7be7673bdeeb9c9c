"""Word-aware masking (the segmentation paper's section 3.2), and the risk that follows from it (Eq. 1)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judou.text.bmes import Span, spans_of_tags

# (characters, mask_count): the predictor's error on the span that starts at i and has length j + 1
SpanErrors = NDArray[np.float32]


def legal_masks(tags: Sequence[int], mask_count: int) -> list[Span]:
    """The spans that may be masked under a segmentation.

    A short word is masked whole; a longer one gives each run of `mask_count` characters.
    """
    return [
        (first, min(first + mask_count, stop))
        for start, stop in spans_of_tags(tags)
        for first in range(start, max(start, stop - mask_count) + 1)
    ]


def all_masks(length: int, mask_count: int) -> list[Span]:
    """Every mask that some segmentation allows."""
    return [(start, start + size) for size in range(1, mask_count + 1) for start in range(length - size + 1)]


def risk(tags: Sequence[int], errors: SpanErrors) -> float:
    """q(y, x): the mean error over the segmentation's legal masks."""
    return float(np.mean([errors[start, stop - start - 1] for start, stop in legal_masks(tags, errors.shape[1])]))
