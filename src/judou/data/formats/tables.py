"""CSV and TSV. Only the columns of text are read, without the header."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from judou.data.documents import SAMPLE, Document
from judou.data.formats import tagged
from judou.data.formats.dialects import (
    MOST,
    ONE_COLUMN,
    TableRow,
    are_ids,
    are_labels,
    dialect_of,
    find_delimiter,
    has_han,
    is_sentence,
    is_text,
    records,
)
from judou.data.formats.headers import is_column_name
from judou.data.formats.html import without_tags
from judou.data.formats.request import Request
from judou.errors import JudouError
from judou.tasks.sentence import Sentence

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z\d_.-]*(?<!\.)|Unnamed: \d+|")
_GLUED_QUOTE = re.compile(r'"[^\s"]')
_DATE_OR_NUMBER = re.compile(r"[-+]?\d(?:[\d\s:/.,+TZ年月日-]|[AaPp][Mm]|SA|CH|GMT|UTC|[上下]午)*+")
_NO_NAME = re.compile(r"\d|^(?:\W*|n/?a|nan|null|none)$", re.IGNORECASE)  # a value, or the lack of one
_BARE_NAME = re.compile(r"[^.!?…。！？]{2,}")
_TEXT_SHARE = 0.3  # of a column's filled cells; the others may be single words


class _Table(NamedTuple):
    header: list[str]  # empty if there is none
    width: int
    first_line: int  # of the rows below the header
    columns: list[int]  # of the text, from 0


def recognises_tsv(document: Document, request: Request) -> bool:
    """Whether it is a table with tabs between its cells."""
    return find_delimiter(document, request) == "\t"


def recognises_csv(document: Document, request: Request) -> bool:
    """Whether it is a table with commas, semicolons or bars between its cells, or with one column."""
    return find_delimiter(document, request) not in (None, "\t")


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the text column. Its Chinese words may have tags."""
    lines = _lines(document, request)
    sample = list(islice(lines, SAMPLE))
    lines = chain(sample, lines)
    if request.format == "tagged" or (
        request.task.tags_mark_words
        and request.format not in ("words", "text")
        and tagged.has_tags(document, sample, request.raw)
    ):
        return request.sentences(tagged.rows(document, lines), document)
    return request.sentences(((number, line.split()) for number, line in lines), document, "paragraphs")


def _lines(document: Document, request: Request) -> Iterator[tuple[int, str]]:
    dialect = dialect_of(document, find_delimiter(document, request) or ONE_COLUMN)
    if not (sample := list(islice(records(document, dialect), SAMPLE))):
        return
    table = _table(document, request, sample)
    for number, cells in records(document, dialect):
        if number < table.first_line or cells == table.header:  # the header comes again where files were joined
            continue
        if any(cells[table.width :]) or len(cells) <= max(table.columns):
            problem = f"the table has {table.width} columns, and this row has {len(cells)}"
            raise document.fault(
                number, f"{problem}. Give each row all cells, in quotes if they hold {dialect.delimiter!r}"
            )
        for cell in map(cells.__getitem__, table.columns):
            if request.segmented and not dialect.quoted and _GLUED_QUOTE.match(cell):
                problem = "a quote opens this cell, but not all of the file's quotes follow CSV's rules"
                raise document.fault(number, f'{problem}. Put whole cells in quotes, and write a quote in them as ""')
            for offset, line in request.split_lines(without_tags(cell)):
                if line.strip():
                    yield number + offset, line


def _table(document: Document, request: Request, sample: list[TableRow]) -> _Table:
    start = _below_titles(sample, request)
    first, *body = (cells for _, cells in sample[start:])
    has_header = _is_header(first, body, request)
    header, rows = (first, body) if has_header else ([], [first, *body])
    width = len(header) or min(Counter(map(len, rows)).most_common(), key=lambda each: (-each[1], each[0]))[0]
    rows = [cells for cells in rows if len(cells) == width] or rows
    columns = [[cells[index] for cells in rows if index < len(cells) and cells[index]] for index in range(width)]
    chosen = _text_columns(document, request, header, columns) if rows else [0]
    if not has_header and _may_be_header(first, body, chosen[0], request):
        name = first[chosen[0]]
        raise document.fault(
            sample[start][0],
            f"{name!r} may be a column's name or a sentence. If it is a name, give --column {name!r}. "
            "If not, put a header above it, with `text` as this column's name",
        )
    return _Table(header, width, sample[start][0] + has_header, chosen)


def _below_titles(sample: list[TableRow], request: Request) -> int:
    """Rows of one cell above a header are the sheet's titles."""
    start = next((index for index, (_, cells) in enumerate(sample) if sum(map(bool, cells)) > 1), None)
    if start is None:  # in a single column, titles are known only by not being text
        above = takewhile(lambda record: is_column_name(record[1][0]) or not is_text(record[1][0], request), sample[:5])
        return next((index for index, (_, cells) in enumerate(above) if is_column_name(cells[0])), 0)
    first, *body = (cells for _, cells in sample[start:])
    names = any(map(is_column_name, first)) or any(name in first for name in _wanted(request, first))
    return start if (names and _is_header(first, body, request)) or sample[0][1][0].startswith("sep=") else 0


def _is_header(first: list[str], body: list[list[str]], request: Request) -> bool:
    if any(not name.isdecimal() and _called(name, first) for name in _wanted(request, first)):
        return True
    names = [cell for cell in first if cell]
    if all(map(is_column_name, names)) or (body and names == [str(index) for index in range(len(names))]):
        return True
    if _names_numbers(first, body):
        return True
    if any(cell.isdecimal() or is_sentence(cell, request) for cell in names):
        return False
    columns = [[cells[index] for cells in body if index < len(cells)] for index in range(len(first))]
    pairs = list(zip(first, columns, strict=True))
    if any(name in cells for name, cells in pairs if are_labels(cells)) and len(set(map(tuple, body))) > 1:
        return first in body
    return (
        any(map(is_column_name, names))
        or (bool(body) and all(map(_IDENTIFIER.fullmatch, first)))
        or any(are_labels(cells) or (are_ids(cells) and not are_ids([name])) for name, cells in pairs)
    )


def _may_be_header(first: list[str], body: list[list[str]], column: int, request: Request) -> bool:
    """Whether the row has a bare name above sentences, and no id or label that shows it to be data."""
    below = [cells[column] for cells in body if column < len(cells) and cells[column]]
    values = {cell for cells in body for cell in cells}
    return (
        column < len(first)
        and bool(_BARE_NAME.fullmatch(first[column]))
        and not any(is_sentence(cell, request) or are_ids([cell]) or cell in values for cell in first if cell)
        and sum(is_sentence(cell, request) for cell in below) >= MOST * len(below) > 1
    )


def _names_numbers(first: list[str], body: list[list[str]]) -> bool:
    """Whether the row has words above a column that is all dates or numbers."""
    rows = [cells for cells in body if len(cells) == len(first)]
    return len(rows) * 2 > len(body) > 1 and any(
        not _NO_NAME.search(name) and all(map(_DATE_OR_NUMBER.fullmatch, cells))
        for name, *cells in zip(first, *rows, strict=True)
    )


def _wanted(request: Request, header: list[str]) -> list[str]:
    """The names and numbers that the user gave. Commas part them, unless they are in a column's name."""
    if request.column is None:
        return []
    parts = [request.column] if _called(request.column.strip(), header) else request.column.split(",")
    return [part.strip() for part in parts]


def _called(name: str, header: list[str]) -> list[int]:
    return [index for index, each in enumerate(header) if name and each.casefold() == name.casefold()]


def _text_columns(document: Document, request: Request, header: list[str], columns: list[list[str]]) -> list[int]:
    chosen = []
    for name in _wanted(request, header):
        choices = [index for index in range(len(columns)) if str(index + 1) == name] or _called(name, header)
        if len(choices) != 1:
            problem = f"{'more than one' if choices else 'no'} column is called {name!r}"
            raise _asking(document, problem, choices, header, columns)
        chosen += choices
    if not chosen and len(chosen := _candidates(request, columns)) != 1:
        problem = "more than one column could be the text" if chosen else "no column looks like the text"
        raise _asking(document, problem, chosen, header, columns)
    return sorted(set(chosen))


def _asking(
    document: Document, problem: str, choices: list[int], header: list[str], columns: list[list[str]]
) -> JudouError:
    choices = choices or list(range(len(columns)))
    names = [f"{index + 1}{f' or {header[index]}' if header and header[index] else ''}" for index in choices[:20]]
    cells = ["".join(columns[index][:1])[:40] for index in choices[:20]]
    return JudouError(
        f"{document.name}: {problem}. Choose with --column, which takes several with commas between them. "
        "For a corpus that is added already, put a line such as "
        f"`column: {choices[0] + 1}` under this file's name in its corpus.yaml. The choices, with their first cells:"
        + "".join(f"\n  {name}: {cell!r}" for name, cell in zip(names, cells, strict=True))
    )


def _candidates(request: Request, columns: list[list[str]]) -> list[int]:
    """The columns that pass the strictest test that any passes."""
    filled = [index for index, cells in enumerate(columns) if cells]
    tests = (
        lambda cell: is_sentence(cell, request),
        lambda cell: is_text(cell, request),
        lambda cell: not cell.isascii() if request.task.has_spaces else has_han(cell),
    )
    for test in tests:
        if found := [index for index in filled if sum(map(test, columns[index])) >= _TEXT_SHARE * len(columns[index])]:
            return found
    return filled if len(filled) == 1 else []
