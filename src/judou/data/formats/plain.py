"""Lines of text: Chinese words with spaces between them, raw Chinese, or Vietnamese prose."""

from collections.abc import Iterator

from judou.data.documents import Document
from judou.data.formats.html import without_tags
from judou.data.formats.request import Request
from judou.data.formats.tagged import without_line_id
from judou.tasks.sentence import Sentence


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the lines. Vietnamese loses the HTML tags that copying from a page has left."""
    lines = document.lines()
    if request.task.running_text:
        lines = ((number, without_tags(line)) for number, line in lines)
    rows = ((number, without_line_id(tokens)) for number, line in lines if (tokens := line.split()))
    return request.sentences(rows, document)
