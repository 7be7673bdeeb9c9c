"""Undoes hard wrapping: a line that had no room for the next word goes on in the next line."""

import unicodedata
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

import regex

from judou.data.formats.rows import Row

_BATCH = 50  # lines that share a margin, found from them and as many on each side; a file may mix widths
_NARROWEST = 16  # characters
_NARROWEST_GUESS = 30  # where no line shows that the text is wrapped
_SURE_BREAKS = 6  # so many show wrapping even among long lines
_SPREAD = 1.3  # how much full lines differ in length, when measured in bytes or set in a proportional font
_EDITED = 2  # how many widths a line may fill that was edited after wrapping
_CLOSED = regex.compile(r"[.?!…:;]\W*$|\]$")
_ITEM = regex.compile(r"\d{1,2}\.")


class _Break(NamedTuple):
    """The end of a line."""

    length: int
    reach: int  # the length of the line with the next word on it
    step: int  # to the number of the next line
    is_closed: bool  # by a mark
    is_sure: bool  # it falls inside a sentence


class _Margin(NamedTuple):
    shortest_reach: float
    longest_line: float
    step: int


def unwrapped(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The rows in groups, each of which was one line before wrapping. No row may be empty."""
    breaks = [_break(row, after) for row, after in zip(rows, [*rows[1:], (0, [""])], strict=False)]
    group: list[Row] = []
    margin = None
    for index, (row, end) in enumerate(zip(rows, breaks, strict=True)):
        if index % _BATCH == 0:
            near = breaks[max(0, index - _BATCH) : index + 2 * _BATCH]
            margin, longest = _margin(near), max(each.length for each in near)
        group.append(row)
        if index + 1 == len(rows) or not _is_wrapped(end, rows[index + 1][1], margin, longest):
            yield group
            group = []


def _break(row: Row, after: Row) -> _Break:
    (number, tokens), first = row, after[1][0]
    length = _width(" ".join(tokens))
    is_closed = bool(_CLOSED.search(tokens[-1][-8:]))
    is_sure = not is_closed and first[:1].islower() and first[1:2] not in (")", ".")
    return _Break(length, length + 1 + _width(first), after[0] - number, is_closed, is_sure)


def _width(text: str) -> int:
    # Normalising takes quadratic time on a run of accents, and so long a line is not wrapped anyway.
    return len(text) if len(text) > 2000 else len(unicodedata.normalize("NFC", text))


def _margin(breaks: list[_Break]) -> _Margin | None:
    """Found from the lines that end inside a sentence, if they are of one length."""
    sure = [each for each in breaks if each.is_sure and each.reach > _NARROWEST]
    if not sure:
        return None
    usual = median_low(each.reach for each in sure)
    full = [each for each in sure if usual / _SPREAD <= each.reach <= usual * _SPREAD]
    width, reach = max(each.length for each in full), min(each.reach for each in full)
    longer = sum(each.length > width * _SPREAD for each in breaks)
    if len(full) * 3 < len(sure) * 2 or (len(full) < _SURE_BREAKS and longer > len(full) // 2):
        return None
    # A program that counts characters leaves an exact margin. Any other is ragged.
    shortest = width + 1 if reach > width else min(reach, usual * 0.85)
    return _Margin(shortest, width * _EDITED, median_low(each.step for each in full))


def _is_wrapped(end: _Break, following: list[str], margin: _Margin | None, longest: int) -> bool:
    if end.is_closed and _ITEM.match(following[0]):
        return False
    if margin:
        return end.step <= margin.step and margin.shortest_reach <= end.reach and end.length <= margin.longest_line
    # The longest line may be the only wrapped one. A headline is followed by a capital and then lower case.
    opens_sentence = following[0].istitle() and following[0][-1].isalpha() and "".join(following[1:2]).islower()
    return end.step == 1 and end.reach > longest >= _NARROWEST_GUESS and not end.is_closed and not opens_sentence
