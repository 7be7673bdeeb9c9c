"""Words as B/M/E/S tags, one per character."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

TAGS = ("B", "M", "E", "S")
B, M, E, S = range(4)
OPENING = (B, S)
CLOSING = (E, S)

Span = tuple[int, int]


def may_follow(before: int, after: int) -> bool:
    """Whether the tag `after` may come right after the tag `before`."""
    return (before in CLOSING) == (after in OPENING)


def tags_of_length(length: int) -> list[int]:
    """The tags of one word of this length."""
    return [S] if length == 1 else [B, *[M] * (length - 2), E]


def tags_of_words(words: Iterable[str]) -> list[int]:
    """The tag of each character of the words."""
    return [tag for word in words for tag in tags_of_length(len(word))]


def spans_of_tags(tags: Sequence[int]) -> list[Span]:
    """The start and end of each word that the tags spell.

    E, S and the last character end a word, so an illegal sequence has a reading too.
    """
    ends = [index for index, tag in enumerate(tags, 1) if tag in CLOSING or index == len(tags)]
    return list(pairwise([0, *ends]))


def spans_of_words(words: Iterable[str]) -> list[Span]:
    """The start and end of each word in the joined text."""
    return list(pairwise(accumulate(map(len, words), initial=0)))
