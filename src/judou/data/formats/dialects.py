"""Whether a document is a table, what parts its cells, and its records."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import regex

from judou.data.documents import MOST_BYTES, SAMPLE, Document
from judou.data.formats.headers import is_column_name
from judou.data.formats.request import Request

ONE_COLUMN = "\x1f"  # a delimiter that text does not hold
MOST = 0.9  # of the rows

_DELIMITERS = "\t,;|"
_WIDE_DELIMITERS = "，；｜"  # as typed with a Chinese keyboard
_PARTING = "\x1e"  # stands for one of them where it parts cells
_HEADER, _TAB = 4, 5  # their weights as evidence; all else adds up to 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_ID = re.compile(r"[!-/:-~]*+[0-9][!-~]*+")
_HAN = regex.compile(r"\p{Han}")
_TWO_WORDS = regex.compile(r"[\p{L}\p{M}]\W{0,3}\s\W{0,3}\p{L}")
_LONGER_THAN_A_WORD = 5  # Chinese characters
_LONGEST_LABEL = 20  # characters
_MOST_CHARACTERS, _MOST_SYLLABLES = 6, 4  # of a name or a topic
_MOST_TITLES = 10  # rows, down to the header
_CODE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*+")
_MARK = re.compile(r"[.,!?;:…。，！？；：]")
_LEAD = re.compile(r"(?:\S+ ){0,2}\S{0,12}[.:)：]")
_QUOTED_LINE = re.compile(r'"(?:[^\s"]|"").*"')

TableRow = tuple[int, list[str]]  # the number of its first line, and its cells


class _Shape(NamedTuple):
    rows: int
    even: bool  # nearly all rows have as many cells
    filled: bool  # many rows have more than one cell that is not empty
    has_text: bool
    has_ids: bool
    labels: int  # how many different ones the first or last column has


class Dialect(NamedTuple):
    """How a table is written."""

    delimiter: str
    quoted: bool = True


def find_delimiter(document: Document, request: Request) -> str | None:
    """The delimiter, or None if the document is no table. A file not named as a table must show more to be one."""
    named = document.suffix in (".csv", ".tsv") or request.format in ("csv", "tsv")
    lines = [line for _, line in document.sample]
    present = [each for each in _DELIMITERS if any(each in line for line in lines)]
    scores = {each: _evidence(document, request, each, named or bool(request.column)) for each in present}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    if wide := next((each for each in _WIDE_DELIMITERS if _parts_keys_from_text(document, request, each)), None):
        return wide
    if named:
        return None if "\t" in present and request.segmented and request.format not in ("csv", "tsv") else ONE_COLUMN
    quoted = sum(bool(_QUOTED_LINE.fullmatch(line)) for line in lines[is_column_name(lines[0]) :])
    # A spreadsheet quotes only some cells. In segmented text, a quote that is a word has a space after it.
    as_needed = request.segmented and not any(line.startswith('" ') for line in lines)
    is_column = quoted and (as_needed or quoted >= MOST * (len(lines) - is_column_name(lines[0])))
    return ONE_COLUMN if is_column and _is_quoted(document, ONE_COLUMN) else None


def dialect_of(document: Document, delimiter: str) -> Dialect:
    """With tabs or one column, quotes are often part of the text. They are CSV's only if all of them fit its rules."""
    return Dialect(delimiter, delimiter not in ("\t", ONE_COLUMN) or _is_quoted(document, delimiter))


def records(document: Document, dialect: Dialect, strict: bool = True) -> Iterator[TableRow]:
    """The rows that are not empty, with their cells stripped."""
    csv.field_size_limit(MOST_BYTES)
    lines, delimiter = _lines(document), dialect.delimiter
    if delimiter in _WIDE_DELIMITERS:  # after a space, it is a word of the text
        lines, delimiter = (re.sub(rf"(?<!\s){dialect.delimiter}", _PARTING, line) for line in lines), _PARTING
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    number = 1
    try:
        for row in reader:
            if any(cells := [cell.replace(_PARTING, dialect.delimiter).strip() for cell in row]):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        problem = "a cell opens with a quote that does not close at the cell's end"
        raise document.fault(
            number, f'{problem}. Put the whole cell in quotes, and write a quote in it as ""'
        ) from error


def is_text(cell: str, request: Request) -> bool:
    """Whether the cell is more than one word of the task's language."""
    if request.task.has_spaces:
        return bool(_TWO_WORDS.search(cell))
    return has_han(cell) and (len(cell.split(None, 1)) > 1 or (request.raw and len(cell) >= _LONGER_THAN_A_WORD))


def is_sentence(cell: str, request: Request) -> bool:
    """Whether the cell is text, and too much of it to be a name or a topic."""
    if not is_text(cell, request) or is_column_name(cell):
        return False
    is_long = len(cell.split()) > _MOST_SYLLABLES if request.task.has_spaces else len(cell) > _MOST_CHARACTERS
    return request.segmented or is_long or bool(_MARK.search(cell))


def has_han(cell: str) -> bool:
    """Whether the cell holds a Chinese character."""
    return bool(_HAN.search(cell))


def are_ids(cells: list[str]) -> bool:
    """Whether nearly all are numbers, or codes with a digit."""
    return sum(bool(_ID.fullmatch(cell)) for cell in cells) >= MOST * len(cells) > 0


def are_labels(cells: list[str]) -> bool:
    """Whether they are a few short values that repeat."""
    return 0 < len(set(cells)) * 2 <= len(cells) and all(0 < len(cell) <= _LONGEST_LABEL for cell in cells)


def _lines(document: Document) -> Iterator[str]:
    # The csv module takes no blank after a closing quote.
    return (match[0].rstrip("\n \u3000\xa0") + "\n" for match in _LINE.finditer(document.text))


def _is_quoted(document: Document, delimiter: str) -> bool:
    if not re.search(rf'(?m)(?:^|{delimiter}) *+"(?!\s)', document.text):  # a quote before a space is a word
        return False
    try:
        rows = csv.reader(_lines(document), delimiter=delimiter, skipinitialspace=True, strict=True)
        csv.field_size_limit(MOST_BYTES)
        return not any("\n" in cell and delimiter in cell for row in rows for cell in row)  # else it swallowed rows
    except csv.Error:
        return False


def _evidence(document: Document, request: Request, delimiter: str, named: bool) -> int:
    """How surely the delimiter parts cells, and is not a mark or the space between words. 0 if it does not."""
    dialect = Dialect(delimiter, quoted=delimiter != "\t" or _is_quoted(document, delimiter))
    rows = [cells for _, cells in islice(records(document, dialect, strict=False), SAMPLE)]
    if not rows:
        return int(named)
    if _has_header(rows, request, named):
        return _HEADER + _TAB * (delimiter == "\t")
    rows = [cells for cells in rows if len(cells) > 1 or not cells[0].startswith(("#", "```"))]
    parted = [cells for cells in rows if len(cells) > 1]
    if not parted or len(parted) < len(rows) * (0.5 if named else MOST):
        return 0
    if request.task.has_spaces and not named and len(parted) < 2:
        return 0
    if delimiter == "\t" and not named and _are_clauses(parted, request):
        return 0
    shape = _shape(parted, request)
    if delimiter == "\t":
        return _TAB * _tabs_part_cells(shape, request, named)
    return _weigh_mark([line for _, line in document.sample if delimiter in line], delimiter, shape, request, named)


def _parts_keys_from_text(document: Document, request: Request, mark: str) -> bool:
    """A full-width mark is nearly always part of the text, whatever the file is called. So it takes more evidence."""
    rows = [[cell.strip(' "') for cell in line.split(mark)] for _, line in document.sample if mark in line]
    ends = [[cells[end] for cells in rows[len(rows) > 2 :]] for end in (0, -1)]
    has_keys = bool(rows) and (request.segmented or any(map(are_ids, ends)) or any(map(is_column_name, rows[0])))
    return has_keys and _evidence(document, replace(request, column=None), mark, named=False) > 0


def _are_clauses(rows: list[list[str]], request: Request) -> bool:
    """`Điều 1.` or `Lan:` before a tab is part of the text, as ids and labels have no mark."""
    leads = [cells[0] for cells in rows if len(cells) == 2 and _LEAD.fullmatch(cells[0]) and is_text(cells[1], request)]
    return len(leads) >= MOST * len(rows) and any(map(str.isalpha, "".join(leads)))


def _shape(rows: list[list[str]], request: Request) -> _Shape:
    filled = [cells for cells in rows if sum(map(bool, cells)) > 1]
    with_text = sum(any(is_text(cell, request) for cell in cells) for cells in filled or rows)
    # Ids and labels stand at either end, where stray delimiters in the text do not move them. Row 1 may be a header.
    ends = [[cells[end] for cells in rows[start:]] for end in (0, -1) for start in (0, len(rows) > 2)]
    labels = [set(end) for end in ends if are_labels(end) and any(map(str.isalnum, "".join(end)))]
    return _Shape(
        rows=len(rows),
        even=max(Counter(map(len, rows)).values()) >= MOST * len(rows),
        filled=len(filled) * 4 > len(rows),
        has_text=with_text * 2 >= len(filled or rows),
        has_ids=any(are_ids(end) or all(map(_CODE.fullmatch, end)) for end in ends),
        labels=max(map(len, labels), default=0),
    )


def _tabs_part_cells(shape: _Shape, request: Request, named: bool) -> bool:
    """Tabs between words leave rows of any length, and no cell with a sentence."""
    if shape.even and shape.filled:
        return shape.has_text or bool(request.column) or (shape.has_ids and (named or shape.rows > 2))
    return shape.has_text and (shape.has_ids or (shape.filled and shape.labels > 1))


def _weigh_mark(lines: list[str], delimiter: str, shape: _Shape, request: Request, named: bool) -> int:
    """In text, a comma or a semicolon stands in a number, before a space or before its tag."""

    def share(pattern: str) -> float:
        return sum(bool(re.search(pattern, line)) for line in lines) / max(len(lines), 1)

    digits = r"\d" if request.task.has_spaces else r"\d{3}(?!\d)"
    free = rf"(?!(?<=\d),{digits})[{delimiter}](?![/_#][A-Za-z])"
    if share(rf"{free}(?:\S|(?<=\S.)$)") < (0.5 if named else MOST):
        has_keys = (
            (shape.has_ids or shape.labels > 1) if named else (shape.has_ids and shape.has_text and shape.rows > 2)
        )
        return int(shape.even and (bool(request.column) or (has_keys and share(free) > 0)))
    if named:
        return (shape.has_ids or shape.labels > 0) + shape.even + (not request.raw)
    has_keys = shape.has_ids or (shape.labels > 0 and (shape.even or not request.raw))
    in_quotes = share(f'[{delimiter}]"|"[{delimiter}]') >= MOST
    return 2 * (shape.has_text and (has_keys or (shape.even and (in_quotes or (request.segmented and shape.rows > 1)))))


def _has_header(rows: list[list[str]], request: Request, named: bool) -> bool:
    for index, cells in enumerate(rows[:_MOST_TITLES]):
        others = [cell for cell in cells if not is_column_name(cell)]
        if len(cells) < 2 or len(others) == len(cells) or any(is_sentence(cell, request) for cell in others):
            continue
        body = rows[index + 1 :]
        if named and sum(len(row) >= len(cells) for row in body) * 2 >= len(body):
            return True
        even = sum(len(row) == len(cells) for row in body) >= (MOST if others else 0.3) * len(body)
        if even and ((body and not others) or any(is_text(cell, request) for row in body for cell in row)):
            return True
    return False
