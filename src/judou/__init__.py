"""Chinese word segmentation and Vietnamese punctuation.

`judou.cut(text)` uses the built-in segmenter, and `judou.load` gives any model.
"""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from judou.errors import JudouError

if TYPE_CHECKING:
    from judou.runtime.segment.segmenter import Segmenter, Token

__all__ = ["JudouError", "cut", "cut_for_search", "load", "tokenize"]


def load(reference: str | os.PathLike[str], *, threads: int | None = None) -> Any:
    """Load a Segmenter or a Punctuator: a bundle folder, `builtin:segmenter`, or a URI such as `models:/NAME@champion`.

    `threads` is how many cores it may use: all, if left out. Results do not depend on it.
    """
    from judou.loading import load_model

    return load_model(os.fspath(reference), threads)


def cut(text: str) -> list[str]:
    """The words of Chinese text, by the built-in segmenter."""
    return _segmenter().cut(text)


def cut_for_search(text: str) -> list[str]:
    """The words of Chinese text and the shorter words inside them, by the built-in segmenter."""
    return _segmenter().cut_for_search(text)


def tokenize(text: str, *, search: bool = False) -> "list[Token]":
    """The words of Chinese text with their offsets and confidences, by the built-in segmenter."""
    return _segmenter().tokenize(text, search=search)


@cache
def _segmenter() -> "Segmenter":
    return load("builtin:segmenter")
