"""CoNLL-U. Only the forms are read."""

import re
from collections.abc import Iterator

from judou.data.documents import Document
from judou.data.formats.request import Request
from judou.data.formats.rows import Row
from judou.tasks.sentence import Sentence

_ROW = re.compile(r"\d[\d.-]{0,12}(\t[^\t]*){9}")
# A table whose tabs an editor has spoilt is refused as CoNLL-U, and not read as words.
_SPOILT_ROW = re.compile(r"\d{1,3}([\s,;]++[^\s,;]++){9,12}")


def recognises(document: Document, request: Request) -> bool:
    """Whether its rows have ten columns, with an ID first."""
    lines = [line for _, line in document.sample if not line.startswith("#")]
    spoilt = sum(bool(_SPOILT_ROW.fullmatch(line)) and "_" in re.split(r"[\s,;]", line) for line in lines)
    return any(map(_ROW.fullmatch, lines)) or spoilt * 2 > len(lines)


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the forms."""
    return request.sentences(_rows(document), document)


def _rows(document: Document) -> Iterator[Row]:
    """Word 1 opens a sentence, so extra or missing blank lines change nothing."""
    import conllu

    first, forms = 0, list[str]()
    for number, line in document.lines():
        if line.startswith("#"):
            continue
        try:
            token = conllu.parser.parse_line(line, ["id", "form"]) if _ROW.fullmatch(line) else None
        except conllu.exceptions.ParseException:
            token = None
        if token is None:
            raise document.fault(number, "expected CoNLL-U's ten tab-separated columns, ID first")
        if not isinstance(token["id"], int):  # a range or an empty node
            continue
        if token["id"] == 1 and forms:
            yield first, forms
            forms = []
        first = first if forms else number
        forms += line.split("\t", 2)[1].split()
    yield first, forms
