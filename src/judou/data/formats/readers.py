"""The one table of formats. Detection, `--format` and `corpus.yaml` all follow from it."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from judou.data.documents import Document
from judou.data.formats import columns, conll, html, jsonl, markdown, plain, subtitles, tables, tagged
from judou.data.formats.request import Request
from judou.tasks import TASKS
from judou.tasks.sentence import Sentence, TaskName


class Reader(NamedTuple):
    """A format, how a document is recognised as it, and how it is read."""

    name: str
    tasks: Collection[TaskName]
    recognises: Callable[[Document, Request], bool]
    read: Callable[[Document, Request], Iterator[Sentence]]
    bare: bool = False  # it takes whole lines for text
    overrides: bool = False  # a document that it recognises is never read as bare lines, even if a user says so
    needs: tuple[str, ...] = ()  # packages that a plain install lacks


# The first row that recognises a document reads it.
READERS = [
    Reader("vtt", TASKS, subtitles.recognises_vtt, subtitles.read_vtt, overrides=True, needs=("webvtt",)),
    Reader("srt", TASKS, subtitles.recognises_srt, subtitles.read_srt, overrides=True, needs=("srt",)),
    Reader("markdown", TASKS, markdown.recognises, markdown.read, overrides=True, needs=("lxml", "markdown_it")),
    Reader("html", TASKS, html.recognises, html.read, overrides=True, needs=("lxml",)),
    Reader("jsonl", TASKS, jsonl.recognises, jsonl.read),
    Reader("conllu", TASKS, conll.recognises, conll.read, needs=("conllu",)),
    Reader("columns", TASKS, columns.recognises, columns.read, overrides=True),
    Reader("tsv", TASKS, tables.recognises_tsv, tables.read, overrides=True),
    Reader("csv", TASKS, tables.recognises_csv, tables.read, overrides=True),
    Reader("tagged", ["segment"], tagged.recognises, tagged.read, bare=True),
    Reader("words", ["segment"], plain.recognises_words, plain.read, bare=True),
    Reader("text", TASKS, lambda _, request: True, plain.read, bare=True),
]
