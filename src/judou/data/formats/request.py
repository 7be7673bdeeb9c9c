"""What every reader is told, beside its document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from judou.data.documents import Document
from judou.data.formats.prose import Layout, sentences_of_prose
from judou.data.formats.rows import Row, sentences_of_words
from judou.data.formats.wrapping import unwrapped
from judou.tasks.base import Task
from judou.tasks.sentence import Sentence


@dataclass(frozen=True)
class Request:
    """What the user said about a file."""

    task: Task
    raw: bool = False
    format: str | None = None
    column: str | None = None
    by_line: bool = False  # each row is a text of its own, whose `words` are its tokens as they were typed

    @property
    def segmented(self) -> bool:
        """Whether the text is Chinese with spaces between its words."""
        return self.task.tags_mark_words and not self.raw

    def split_lines(self, text: str) -> Iterator[tuple[int, str]]:
        """The lines of a cell or a paragraph, counted from 0. Vietnamese goes on where wrapped, or in lower case."""
        if not self.task.running_text or "\n" not in text:
            return enumerate(text.split("\n"))
        rows = [(index, tokens) for index, line in enumerate(text.split("\n")) if (tokens := line.split())]
        lines: list[Row] = []
        for group in unwrapped(rows):
            if not lines or not group[0][1][0][0].islower():
                lines.append((group[0][0], []))
            lines[-1][1].extend(token for _, tokens in group for token in tokens)
        return ((index, " ".join(tokens)) for index, tokens in lines)

    def sentences(self, rows: Iterable[Row], document: Document, layout: Layout = "lines") -> Iterator[Sentence]:
        """A Chinese row is a sentence. Vietnamese rows are prose, whose marks end its sentences."""
        if self.task.running_text and not self.by_line:
            return sentences_of_prose(rows, document.name, layout)
        return sentences_of_words(rows, document.name)
