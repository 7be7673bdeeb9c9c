"""A caption file's text, and the places of its characters."""

from collections.abc import Iterable
from typing import NamedTuple

from ....errors import JudouError


class Letter(NamedTuple):
    """Any character, and where the file spells it. An entity or an escape takes several places."""

    char: str
    start: int
    stop: int


class Source(NamedTuple):
    """A whole file, with its own line ends and byte order mark."""

    text: str
    name: str  # what messages call it

    def letters(self, start: int, stop: int) -> list[Letter]:
        """The characters between two places, as they are written."""
        return [Letter(char, place, place + 1) for place, char in enumerate(self.text[start:stop], start)]

    def fault(self, place: int, problem: str) -> JudouError:
        """The error to raise about the line that holds a place."""
        before = self.text[:place]
        line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
        return JudouError(f"{self.name}, line {line}: {problem}.")


def text_of(letters: Iterable[Letter]) -> str:
    """The letters as a string."""
    return "".join([letter.char for letter in letters])
