"""Checks for the mistakes that Python would otherwise turn into a wrong answer."""

from collections.abc import Iterable


def one_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Expected a str, got {type(text).__name__}.")
    return text


def many_texts(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("Expected a list of str, got one str, which would be read as its characters.")
    return map(one_text, texts)
