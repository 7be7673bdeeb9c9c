"""A labelled sentence. Each task has a subclass."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self

TaskName = Literal["segment", "punctuate"]
Item = tuple[int, int] | tuple[int, int, str]  # the start and stop of some units, and perhaps their label


class _Fields(NamedTuple):
    words: list[str]  # Chinese words, or Vietnamese syllables
    labels: list[str]  # the mark after each syllable; empty for Chinese
    file: str
    line: int


class Sentence(_Fields):
    """A labelled sentence, with the file and line that it comes from.

    It is a tuple, since a corpus may have millions. A unit is a Chinese character or a Vietnamese syllable.
    """

    __slots__ = ()

    task: TaskName

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def size(self) -> int:
        """The number of units."""
        raise NotImplementedError

    @property
    def gold(self) -> list[str]:
        """What a model should predict: the words, or the marks."""
        raise NotImplementedError

    def with_gold(self, predicted: list[str]) -> Self:
        """The same text with a model's words or marks."""
        raise NotImplementedError

    def items(self) -> set[Item]:
        """What F1 counts: each word, or each mark."""
        raise NotImplementedError

    def units(self) -> list[str]:
        """The characters, or the syllables as a model sees them."""
        raise NotImplementedError

    def word_edges(self) -> list[int]:
        """The offsets in units at which its `words` start and end."""
        raise NotImplementedError

    def decisions(self) -> list[int]:
        """What follows each unit, as a number: a boundary or none, or which mark."""
        raise NotImplementedError

    def tags(self) -> list[int]:
        """The tag of each unit."""
        raise NotImplementedError

    def with_decisions(self, decisions: list[int]) -> Self:
        """The same text with other decisions."""
        raise NotImplementedError

    def differences(self, other: Self) -> Iterator[tuple[int, int]]:
        """The stretches of units in which another labelling of the same text differs."""
        raise NotImplementedError

    def corrected_stretches(self, answer: Self, known: list[bool]) -> Iterator[tuple[int, int, list[bool]]]:
        """Where this labelling corrects a model's answer: the start and stop, and which decisions are the point."""
        raise NotImplementedError

    def part(self, start: int, stop: int) -> Self:
        """The stretch from one unit up to another. A word at the edge is cut."""
        raise NotImplementedError

    def labelled(self) -> str:
        """The sentence as a person would write it: words apart, and syllables with their marks."""
        raise NotImplementedError

    def marked(self, known: list[bool]) -> str:
        """The same, but if only some decisions are known, with braces around those words."""
        raise NotImplementedError

    def glimpse(self) -> str:
        """A few words for a message."""
        raise NotImplementedError

    def fingerprint(self) -> bytes:
        """Four bytes for each unit that tells one text from another, whatever its spaces, marks, case and width."""
        raise NotImplementedError

    def as_json(self, labelled: bool) -> dict[str, list[str]]:
        """The sentence as a line of the `jsonl` format."""
        raise NotImplementedError
