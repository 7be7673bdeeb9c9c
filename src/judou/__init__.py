"""Chinese word segmentation and Vietnamese punctuation. `judou.load` is the way in."""

import os
from typing import Any

from judou.errors import JudouError

__all__ = ["JudouError", "load"]


def load(reference: str | os.PathLike[str], *, threads: int | None = None) -> Any:
    """Load a Segmenter or a Punctuator from a bundle folder, or a URI such as `models:/segmenter@champion`.

    `threads` is how many cores it may use: all, if left out. Results do not depend on it.
    """
    from judou.loading import load_model

    return load_model(os.fspath(reference), threads)
