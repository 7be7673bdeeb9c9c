"""Markdown. It is rendered as HTML, of which only the prose is read."""

import re
from collections.abc import Iterator

from judou.data.documents import Document
from judou.data.formats import html
from judou.data.formats.request import Request
from judou.tasks.sentence import Sentence

_SIGNS = [re.compile(sign) for sign in (r"^#{1,6} \S", r"\]\([^\s()]++\)", r"^```", r"\*\*[^\s*][^*]*+\*\*")]
# A footnote's mark, and the box of a task or the kind of a note at the start of a line.
_NOT_PROSE = re.compile(r"\[\^[^\s\[\]]++\]:?|^\[(?:[ xX]|![A-Z]+)\]", re.MULTILINE)


def recognises(document: Document, request: Request) -> bool:
    """Whether it is named as Markdown, or is plain text with two of: headings, links, fenced code and bold text."""
    if document.suffix in (".md", ".markdown"):
        return True
    if request.segmented or document.suffix not in ("", ".txt") or document.sample[0][1].startswith(("{", "<")):
        return False
    return sum(any(sign.search(line) for _, line in document.sample) for sign in _SIGNS) >= 2


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the document's prose."""
    return request.sentences(html.paragraphs(_rendered(document, request), request), document, "paragraphs")


def _rendered(document: Document, request: Request) -> Iterator[tuple[int, str]]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # A line of segmented Chinese is a sentence, so there a line break must stay one.
    parser = MarkdownIt("commonmark", {"breaks": request.segmented, "maxNesting": 100})
    parser.enable(["table", "strikethrough"]).use(front_matter_plugin)
    text = document.text.lstrip("\n")
    number = first = len(document.text) - len(text) + 1
    for token in parser.parse(text):
        number = first + token.map[0] if token.map else number
        if token.type != "front_matter":
            token.hidden = False  # the paragraphs of a tight list
            yield number, _NOT_PROSE.sub("", parser.renderer.render([token], parser.options, {}))
