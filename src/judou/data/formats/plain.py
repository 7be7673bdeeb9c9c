"""Lines of text: Chinese words with spaces between them, raw Chinese, or Vietnamese prose."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from judou.data.documents import SAMPLE, Document
from judou.data.formats.dialects import are_labels
from judou.data.formats.html import without_tags
from judou.data.formats.request import Request
from judou.data.formats.tagged import without_line_id
from judou.data.formats.unread import refuse_leftovers
from judou.tasks.sentence import Sentence

_AROUND_ARTICLE = re.compile(r"<doc(?:\s[^<>]*+)?>|</doc>")  # as WikiExtractor writes
_LINES_TO_A_LABEL = 5  # the first words of real sentences repeat less


def recognises_words(document: Document, request: Request) -> bool:
    """Whether the text is labelled Chinese. Asks for the format if tabs part the words and the first may be a label."""
    if request.raw:
        return False
    rows = [line.split("\t") for line in {line for _, line in document.sample}]
    firsts = [cells[0] for cells in rows]
    labels = set(firsts)
    if len(labels) > 1 and are_labels(firsts) and all(len(cells) > 1 for cells in rows):
        are_words = any(labels.intersection(cells[1:]) for cells in rows)
        if not are_words or len(labels) * _LINES_TO_A_LABEL <= len(rows):
            number, line = document.sample[0]
            raise document.fault(
                number,
                f"{line.split()[0]!r} may be a label or a word. If lines open with a label, keep the tab after it "
                "and put spaces between the words. If not, give --format words",
            )
    return True


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the lines. Vietnamese loses the HTML tags that copying from a page has left."""
    lines = ((number, line) for number, line in document.lines() if not _AROUND_ARTICLE.fullmatch(line))
    if request.task.running_text:
        lines = ((number, without_tags(line)) for number, line in lines)
    sample = list(islice(lines, SAMPLE))
    refuse_leftovers(document, sample)
    rows = ((number, without_line_id(tokens)) for number, line in chain(sample, lines) if (tokens := line.split()))
    return request.sentences(rows, document)
