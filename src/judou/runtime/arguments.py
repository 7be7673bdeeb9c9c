"""Checks for the mistakes that Python would otherwise turn into a wrong answer."""

from collections.abc import Iterable, Mapping
from numbers import Integral

from ..errors import JudouError


def one_text(text: str) -> str:
    """The text, or a TypeError if it is no str."""
    if not isinstance(text, str):
        raise TypeError(f"Expected a str, got {type(text).__name__}.")
    return text


def many_texts(texts: Iterable[str]) -> Iterable[str]:
    """The texts, each checked as it is read. One str or a table is a TypeError, although it yields str too."""
    if isinstance(texts, str):
        raise TypeError("Expected a list of str, got one str, which would be read as its characters.")
    if isinstance(texts, Mapping) or hasattr(type(texts), "columns"):
        raise TypeError(
            f"Expected a list of str, got a {type(texts).__name__}, which would be read as its keys or column names. "
            'Give one column, as in table["text"].'
        )
    return map(one_text, texts)


def thread_count(threads: object) -> int | None:
    """The number of threads, or None for all cores."""
    if threads is None:
        return None
    if not isinstance(threads, Integral):
        raise TypeError(f"threads must be an int, or None for all cores; got the {type(threads).__name__} {threads!r}.")
    if int(threads) < 1:
        raise JudouError(f"threads must be at least 1, or None for all cores; got {threads}.")
    return int(threads)
