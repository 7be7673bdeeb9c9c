"""What a Segmenter needs of the code that finds its words."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from .user_words import UserWords

Span = tuple[int, int, float]  # a word's start, end and confidence


class Reader(NamedTuple):
    """The calls for one criterion and one dictionary. Each raises TypeError for a text that is no str."""

    cut: Callable[[str], list[str]]
    cut_batch: Callable[[list[str]], list[list[str]]]
    spans: Callable[[str], list[Span]]


class Engine(Protocol):
    """A model with the text contract around it. It can be pickled."""

    criteria: list[str]
    default_criterion: str
    batch_characters: int  # 0 where texts must be read one at a time
    threads: int  # for batches

    def reader(self, criterion: str, words: UserWords) -> Reader: ...

    def lists(self, word: str) -> bool:
        """Whether the model's own word list has it."""
