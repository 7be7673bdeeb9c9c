"""Raw text in pieces that a person can take in: Chinese sentences, or lines of unpunctuated Vietnamese."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judou.tasks.base import Task
from judou.tasks.sentence import Sentence

# Up to the end of a sentence. One of over 200 characters is cut at a comma, or failing that anywhere.
_CHINESE = re.compile(r"[^。！？]{0,200}+(?:[。！？]++[”’」』）]*+|$)|[^。！？]{0,200}[，；]|.{200}")
_WORDS = re.compile(r"\S++(?:\s++\S++){0,59}")


class Passage(NamedTuple):
    """A piece of a line, as it was typed."""

    text: str
    file: str
    line: int


def passages_of(task: Task, sentences: Iterable[Sentence], between_words: str) -> Iterator[Passage]:
    """The passages of these sentences, whose `words` are joined again."""
    for sentence in sentences:
        pieces = pieces_of(task, between_words.join(sentence.words))
        yield from (Passage(piece, sentence.file, sentence.line) for piece in pieces)


def pieces_of(task: Task, line: str) -> Iterator[str]:
    """The texts of a line's passages."""
    pieces = (found[0].strip() for found in (_WORDS if task.has_spaces else _CHINESE).finditer(line))
    return filter(None, pieces)
