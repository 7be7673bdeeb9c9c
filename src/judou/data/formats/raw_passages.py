"""Reads a file of raw text for a person to look through."""

from pathlib import Path

from judou.data.formats.reading import Format, filled_documents, read_sentences
from judou.data.formats.request import Request
from judou.data.passages import Passage, passages_of
from judou.errors import JudouError
from judou.tasks.base import Task


def read_passages(
    path: Path, task: Task, encoding: str = "utf-8", column: str | None = None, file_format: Format | None = None
) -> list[Passage]:
    """The passages of a file of raw text, in any format that `data add` reads."""
    request = Request(task, raw=True, format=file_format, column=column, by_line=True)
    _, rows = read_sentences(filled_documents(path, encoding, str(path)), request, str(path))
    if not rows:
        raise JudouError(f"{path} holds no text.")
    return list(passages_of(task, rows, " "))
