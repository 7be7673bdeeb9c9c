"""A unit and its label on each line: a character with B/M/E/S or B/I, or a syllable with its mark."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from judou.data.documents import Document
from judou.data.formats.headers import is_column_name
from judou.data.formats.request import Request
from judou.data.formats.rows import Labelled, Row, sentences_of_syllables
from judou.tasks.base import Task
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS

_LONGEST_ROW = 200
_MOST_COLUMNS = 5
_SEPARATORS = ",;| \t"
_ROW = re.compile(r"(\S+?)(?:\s*+[,;|]|[\s，])\s*+([^\s,;|]+)")
_CELL = re.compile(r'[^\s,;|，"]+')
_CHARACTER_TAG = re.compile(r"([BMESI])(?:-\S+)?", re.IGNORECASE)
_CHARACTER_ROW = re.compile(r'"?\S"?(?:[\s,;|][\s -~]*)?[\s,;|，]"?[BMESIO](?:-\S+)?"?', re.IGNORECASE)
_CSV_ROW = re.compile(r"\S[,;|，](?:\S|$)")
_ROW_NUMBER = re.compile(r'"?\d++"?[,;|\t]\s*+(?=\S.*[\s,;|].)')
_TWO_CELLS = re.compile(r"[^\W\d][,;|]|[,;|][^\W\d]")
_FULL_STOPS, _CLOSERS = set("。！？"), set("”’」』）")
_RARE = 20  # full stops to a blank line, which then parts documents and not sentences


class _Conventions(NamedTuple):
    ends_at_blanks: bool
    ends_at_stops: bool
    closes_words: bool  # its tags have an E


def recognises(document: Document, request: Request) -> bool:
    """Whether most lines hold a unit and its label. Against a named format, only rows of CSV count."""
    lines = [line for _, line in document.sample if line.strip(_SEPARATORS) and not line.startswith("```")]
    lines = (
        lines[1:] if len(lines) > 1 and len(lines[0]) <= _LONGEST_ROW and _is_header(lines[0], request.task) else lines
    )
    rows = [line for line in lines if len(line) <= _LONGEST_ROW and _is_row(line, request.task)]
    return sum(not request.format or bool(_CSV_ROW.search(line)) for line in rows) * 2 > len(lines)


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences that the labels give."""
    if request.task.tags_mark_words:
        return request.sentences(_character_rows(document, request.task), document)
    return sentences_of_syllables(_pairs(document, request.task), document.name)


def _is_row(line: str, task: Task) -> bool:
    return (_is_character_row if task.tags_mark_words else _is_syllable_row)(_trimmed(line))


def _is_syllable_row(line: str) -> bool:
    """A label in any column counts: a table of another shape is refused, not read as prose full of "O"."""
    cells = _CELL.findall(line.upper())
    return len(cells) <= _MOST_COLUMNS and any(cell in LABELS for cell in cells)


def _is_character_row(line: str) -> bool:
    """As for syllables, a tag in any column counts."""
    cells = _CELL.findall(line)
    chinese = "".join(cell for cell in cells if not cell.isascii())
    has_tag = any(cell.isupper() and _CHARACTER_TAG.fullmatch(cell) for cell in cells)
    return (len(cells) <= _MOST_COLUMNS and len(chinese) == 1 and has_tag) or bool(_CHARACTER_ROW.fullmatch(line))


def _is_header(line: str, task: Task) -> bool:
    """A first row whose label is misspelt is no header, and gets its message."""
    cells = _CELL.findall(line)
    if len(cells) < 2 or _is_row(line, task):
        return False
    return is_column_name(cells[-1]) or not (cells[-1].isupper() or (cells[-1].isascii() and len(cells[-1]) == 1))


def _trimmed(line: str) -> str:
    """Less the empty cells that a spreadsheet leaves at the end."""
    while (line := line.rstrip(_SEPARATORS)).endswith('""') and line[-3:-2] in _SEPARATORS:
        line = line[:-2]
    return line


def _character_rows(document: Document, task: Task) -> Iterator[Row]:
    """A blank line between words ends a sentence. In a file with few or none, a full stop does too."""
    words: list[str] = []
    first, last_line, last_tag, stopped = 0, 0, "S", False
    conventions = _conventions(document, task)
    for number, character, tag in _character_tags(document, task):
        opens = tag in "BS"
        if (not opens and last_tag in "ES") or (opens and conventions.closes_words and last_tag not in "ES"):
            before = last_tag if words else "nothing"
            raise document.fault(number, f"the tag {tag} cannot follow {before}. Mend the tags")
        goes_on = character in _FULL_STOPS or character in _CLOSERS
        at_blank, at_stop = conventions.ends_at_blanks and number > last_line + 1, conventions.ends_at_stops and stopped
        if opens and words and (at_blank or (at_stop and not goes_on)):
            yield first, words
            words = []
        first = first if words else number
        words.append(character if opens else words.pop() + character)
        last_line, last_tag, stopped = number, tag, character in _FULL_STOPS or (stopped and goes_on)
    yield first, words


def _conventions(document: Document, task: Task) -> _Conventions:
    blanks = rows = stops = last_line = 0
    closes_words = False
    for number, character, tag in _character_tags(document, task):
        blanks += bool(rows) and number > last_line + 1
        stops += character in _FULL_STOPS
        rows, last_line, closes_words = rows + 1, number, closes_words or tag == "E"
    ends_at_blanks = blanks < rows - 1  # not where every row is followed by one
    return _Conventions(ends_at_blanks, not ends_at_blanks or not blanks or blanks * _RARE < stops, closes_words)


def _character_tags(document: Document, task: Task) -> Iterator[Labelled]:
    for number, character, label in _pairs(document, task):
        if not (tag := _CHARACTER_TAG.fullmatch(label)):
            raise document.fault(number, f"the tag {label[:20]!r} is not one of B, M, E, S and I")
        yield number, character, tag[1].upper()


def _pairs(document: Document, task: Task) -> Iterator[Labelled]:
    first = next((line for _, line in document.sample if line.strip(_SEPARATORS)), "")
    header = first if len(first) <= _LONGEST_ROW and _is_header(first, task) else None
    rows = [line for _, line in document.sample if line.strip(_SEPARATORS) and line != header]
    numbered = len(rows) > 1 and all(_ROW_NUMBER.match(line[:_LONGEST_ROW]) for line in rows)
    for number, line in document.lines():
        if line == header:  # also further down, where files were joined
            continue
        if numbered and (row_number := _ROW_NUMBER.match(line[:_LONGEST_ROW])):
            line = line[row_number.end() :]
        if pair := len(line) <= _LONGEST_ROW and _pair(line):
            yield number, *pair
        elif line.strip(_SEPARATORS + '"'):  # else a spreadsheet's empty row
            raise document.fault(number, f"expected {task.column_row} in two columns, found {line[:40]!r}")


@lru_cache(1 << 16)
def _pair(line: str) -> tuple[str, str] | None:
    row = _ROW.fullmatch(_trimmed(line))
    if not row or (line[row.end(1)] in ",;|" and _TWO_CELLS.search(row[1]) and row[1] == _unquoted(row[1])):
        return None
    return _unquoted(row[1]), _unquoted(row[2])


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
