"""Markdown. It is rendered as HTML, of which only the prose is read."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judou.data.documents import Document
from judou.data.formats import html
from judou.data.formats.request import Request
from judou.tasks.sentence import Sentence

if TYPE_CHECKING:
    from markdown_it.token import Token

_SUFFIXES = (".md", ".markdown")
# A YAML mapping between two rules. Anything else there is prose.
_FRONT_MATTER = re.compile(
    r"\A\s*+--- *+\n(?:#.*\n)*+(?=[\w-]++:)(?:(?:[\w-]++:.*|[ \t#].*|- .*)?\n)*+(?:---|\.\.\.) *+$", re.MULTILINE
)
_SIGNS = [re.compile(sign) for sign in (r"^#{1,6} \S", r"\]\([^\s()]++\)", r"^```", r"\*\*[^\s*][^*]*+\*\*")]
_TABLE_RULE = re.compile(r"\|? *+:?-++:? *+(?:\| *+:?-++:? *+)++\|?|\| *+:?-++:? *+\|")
# A footnote's mark, and the box of a task or the kind of a note at the start of a line.
_NOT_PROSE = re.compile(r"\[\^[^\s\[\]]++\]:?|^\[(?:[ xX]|![A-Z]+)\]", re.MULTILINE)


def recognises(document: Document, request: Request) -> bool:
    """Whether it is named as Markdown, is mostly its table, or has two of: headings, links, fenced code, bold text."""
    with_bars = [line for _, line in document.sample if "|" in line]
    is_table = len(with_bars) * 2 > len(document.sample) and any(map(_TABLE_RULE.fullmatch, with_bars[1:2]))
    if document.suffix in _SUFFIXES or is_table:
        return True
    if request.segmented or document.suffix not in ("", ".txt") or document.sample[0][1].startswith(("{", "<")):
        return False
    return sum(any(sign.search(line) for _, line in document.sample) for sign in _SIGNS) >= 2


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the document's prose."""
    rows = html.paragraphs(_rendered(document, request), document, request)
    return request.sentences(rows, document, "paragraphs")


def _rendered(document: Document, request: Request) -> Iterator[tuple[int, str]]:
    from markdown_it import MarkdownIt

    # A line of Chinese is a sentence, so there a line break must stay one.
    parser = MarkdownIt("commonmark", {"breaks": not request.task.running_text, "maxNesting": 100})
    parser.enable(["table", "strikethrough"]).disable("code")  # people indent prose more often than code
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), document.text)
    text = text.replace("\xa0", " ")  # or the `#` or `-` before one would be a word
    tokens = parser.parse(text)
    if stray := _stray_fence(tokens):
        if document.suffix in _SUFFIXES:
            raise document.fault(stray, "this fence opens code that is never closed. Close it, or delete it")
        lines = text.split("\n")
        lines[stray - 1] = lines[stray - 1].lstrip("`~ \t")
        tokens = parser.parse("\n".join(lines))
    number = 1
    for token in tokens:
        number = token.map[0] + 1 if token.map else number
        token.hidden = False  # the paragraphs of a tight list
        yield number, _NOT_PROSE.sub("", parser.renderer.render([token], parser.options, {}))


def _stray_fence(tokens: list["Token"]) -> int | None:
    """The line of a fence that runs to the end of the file, with no line to close it."""
    if not tokens or (last := tokens[-1]).type != "fence" or not last.map or not last.content.strip():
        return None
    start, stop = last.map
    return start + 1 if stop - start - 1 == last.content.removesuffix("\n").count("\n") + 1 else None
