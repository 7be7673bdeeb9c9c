"""HTML. Only the prose is read: a row for each paragraph, heading, item or cell."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import unescape

from judou.data.documents import Document
from judou.data.formats.dialects import is_text
from judou.data.formats.headers import is_column_name
from judou.data.formats.request import Request
from judou.data.formats.rows import Row
from judou.tasks.sentence import Sentence

_INLINE = "a|abbr|b|bdi|bdo|big|cite|data|dfn|em|font|i|ins|mark|nobr|q|ruby|small|span|strong|sub|sup|time|u|wbr"
_INLINE_TAGS = {*_INLINE.split("|"), "br", "img", "o:p", "rb"}
# What is left out, within a sentence and between sentences.
_UNREAD_INLINE = {"code", "del", "kbd", "math", "rp", "rt", "s", "samp", "script", "strike", "style", "svg", "tt"}
_UNREAD_BLOCKS = {"aside", "audio", "button", "canvas", "footer", "iframe", "label", "menu", "nav", "noscript"}
_UNREAD_BLOCKS |= {"object", "pre", "select", "template", "textarea", "title", "video", "xml"}
_UNREAD_ROLES = {"banner", "complementary", "contentinfo", "doc-noteref", "menu", "navigation", "search"}
_NEVER_PROSE = {"math", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "title", "xml"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.|mailto:)[!-~]*[\w/]|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]*\w", re.A
)

_BLOCKS = "article|blockquote|body|br|div|h[1-6]|hr|li|main|ol|p|section|table|td|tr|ul"
_ATTRIBUTES = r"(?:\s++[\w-]++=[^<>]*+)?\s*+/?>"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS}|img){_ATTRIBUTES}", re.IGNORECASE)
_IMAGE_TAG = re.compile(rf"<img{_ATTRIBUTES}", re.IGNORECASE)
_LINK = r"""\[([^\[\]]*+)\]\((?=[\w:-]*+[./#])[!-'*-~]++(?: "[^"()]*+")?\)"""
_MARKDOWN_LINK, _MARKDOWN_IMAGE = re.compile(_LINK), re.compile(f"!{_LINK}")
# Not inside a word, where the stars hide a name: `张**`.
_MARKDOWN_BOLD = re.compile(r"(?<![\w*])\*\*(?!\s)([^*\n]++)(?<!\s)\*\*(?![\w*])")
_ENTITY = re.compile(r"&#?\w{2,8};")
_FINISHED = re.compile(r"[^\W\d]\s*[.!?…。！？]")
_PAGE = re.compile(r"<(?:!doctype\s+html|html|head|body|meta|script|style|title)[\s>]", re.IGNORECASE)


def recognises(document: Document, request: Request) -> bool:
    """Whether it is named as HTML, or opens with a tag and is a page or has paragraphs in tags."""
    if document.suffix in (".html", ".htm", ".xhtml"):
        return True
    lines = [line for _, line in document.sample]
    if not lines[0].startswith("<"):
        return False
    in_tags = sum(line.startswith("<") and line.endswith(">") for line in lines)
    return any(map(_PAGE.search, lines)) or (any(map(_BLOCK_TAG.search, lines)) and in_tags * 4 >= len(lines))


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the page's prose."""
    return request.sentences(paragraphs(document.lines(), document, request), document, "paragraphs")


def without_tags(text: str, between_blocks: str = " ") -> str:
    """Plain text, less the common tags and Markdown's bold, images and addresses, with its entities decoded."""
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(between_blocks, _IMAGE_TAG.sub(" ", text)))
    if "](" in text:
        text = _MARKDOWN_LINK.sub(r"\1", _MARKDOWN_IMAGE.sub("", text))
    if "**" in text:
        text = _MARKDOWN_BOLD.sub(r"\1", text)
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def paragraphs(pieces: Iterable[tuple[int, str]], document: Document, request: Request) -> Iterator[Row]:
    """The prose of HTML that comes in pieces, each with its line. Refuses a page that would lose most of its text."""
    from lxml.etree import HTMLParser

    prose = _Prose(request)
    parser = HTMLParser(target=prose, huge_tree=True, encoding="utf-8")
    parser.feed(b"<html><body>")  # the parser holds back its first bytes, and fails if it gets none
    for prose.line, piece in pieces:
        parser.feed(piece.encode() + b"\n")
        yield from prose.rows
        prose.rows.clear()
    parser.close()
    yield from prose.rows
    if prose.lost.total() > prose.kept:
        (number, tag), _ = prose.lost.most_common(1)[0]
        place = "code" if tag in ("pre", "code") else f"<{tag}>"
        raise document.fault(
            number,
            f"most of the file's text would be left out, as it stands in {place} or the like. "
            "Remove that markup if it holds prose, or save the prose alone as plain text",
        )


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


class _Prose:
    """The parser's target. It gets a start and an end for every element, even where the page leaves one out."""

    def __init__(self, request: Request) -> None:
        self.rows: list[Row] = []
        self.line = 1
        self.kept = 0  # letters
        self.lost = Counter[tuple[int, str]]()  # letters, by the line and the tag of what hides them
        self._request = request
        self._first_line = 1
        self._pieces: list[str] = []
        self._has_prose = False  # outside links: a row of links alone is a menu
        self._unread = self._articles = self._never_prose = 0  # how many such elements are open
        self._anchors: list[bool] = []  # for each open <a>, whether it is a link
        self._cells: list[str] = []  # the open <td> and <th>
        self._hider = (1, "")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._never_prose += tag in _NEVER_PROSE
        if tag == "a":
            self._anchors.append("href" in attributes)
        if self._unread:
            self._unread += 1
            return
        if tag == "br":
            self._pieces.append("\n")
        self._break_at(tag)
        if self._is_unread(tag, attributes):
            self._unread, self._hider = 1, (self.line, tag)
        else:
            self._count(tag, 1)

    def end(self, tag: str) -> None:
        self._never_prose -= tag in _NEVER_PROSE
        if tag == "a":
            del self._anchors[-1:]
        if self._unread:
            self._unread -= 1
        else:
            self._break_at(tag)
            self._count(tag, -1)

    def data(self, text: str) -> None:
        in_link = any(self._anchors[-1:])
        if self._unread:
            if not self._never_prose and not in_link:  # a long menu is no loss
                self.lost[self._hider] += _letters(text)
        elif self._pieces or text.strip():
            self._pieces.append(text.replace("\n", " "))
            self._has_prose = self._has_prose or (not in_link and any(map(str.isalnum, text)))

    def close(self) -> None:
        text = "".join(self._pieces)
        if self._has_prose:
            self.kept += _letters(text)
            lines = self._request.split_lines(text if self._request.segmented else _ADDRESS.sub("", text))
            if not self._is_key(text.strip()):
                self.rows += ((self._first_line + offset, line.split()) for offset, line in lines if line.strip())
        elif text.rstrip().endswith((".", "。")):  # a sentence, in a link that may have been left open
            self.lost[self._first_line, "a"] += _letters(text)
        self._pieces, self._has_prose, self._first_line = [], False, self.line

    def _break_at(self, tag: str) -> None:
        if tag not in _INLINE_TAGS and tag not in _UNREAD_INLINE:
            self.close()

    def _count(self, tag: str, step: int) -> None:
        self._articles += step * (tag in ("article", "main"))
        if tag in ("td", "th"):
            self._cells = [*self._cells, tag] if step > 0 else self._cells[:-1]

    def _is_key(self, text: str) -> bool:
        """Whether it is a table's id, label or column name."""
        if not self._cells or _FINISHED.search(text):
            return False
        return not is_text(text, self._request) or (self._cells[-1] == "th" and is_column_name(text))

    def _is_unread(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in _UNREAD_INLINE or tag in _UNREAD_BLOCKS or attributes.get("role") in _UNREAD_ROLES:
            return True
        if tag == "header":
            return not self._articles  # an article's header is its headline
        hidden = "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style", "")))
        return tag not in ("html", "body") and (hidden or (tag == "sup" and self._request.task.running_text))
