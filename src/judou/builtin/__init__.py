"""The models that come with judou."""

from pathlib import Path

from judou.errors import JudouError

PREFIX = "builtin:"
SEGMENTER = f"{PREFIX}segmenter"
PUNCTUATOR = f"{PREFIX}punctuator"

_NAMES = (SEGMENTER, PUNCTUATOR)


def builtin_folder(reference: str) -> Path:
    """The bundle of a reference such as `builtin:segmenter`."""
    if reference not in _NAMES:
        raise JudouError(f"There is no model {reference}. Built in: {', '.join(_NAMES)}.")
    return Path(__file__).with_name(reference.removeprefix(PREFIX))


def gold_folder() -> Path:
    """A corpus of the labelled text that the built-in segmenter learnt from, beside the starter data."""
    return Path(__file__).with_name("gold")
