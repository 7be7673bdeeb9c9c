"""What both tasks' trials of the text contract share."""

from collections.abc import Callable
from typing import Any

NEVER_SPLIT = ("12,480", "３．５", "https://example.org/a?b=1", "👩‍🌾")


def first_fault(
    texts: list[str], fault_in: Callable[[str], str], answer: Callable[[str], Any], serve: Callable[[list[str]], Any]
) -> str:
    """The first fault in a text, or else a difference between the served answers and the library's, or nothing."""
    differs = list(serve(texts)) != list(map(answer, texts))
    return next(filter(None, map(fault_in, texts)), "the served model's answers are not the library's" * differs)
