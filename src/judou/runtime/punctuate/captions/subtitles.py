"""SRT and WebVTT. Their libraries rewrite numbers, times and blank lines, so the cues are found here."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ....errors import JudouError
from ....text.captions import SRT_TIMES, TIMES, VTT_BLOCK, VTT_TIMES, has_spoilt_times
from .source import Letter, Source, text_of
from .speech import Line, spoken_lines, turns_of
from .transcript import Transcript

_ROW = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_SETTINGS = re.compile(r"(?:\s++[^\s:]++:\S*+)*+")  # `align:start`, or SRT's `X1:40`
_MOST_ROLLED = 3  # lines that a cue takes over from the one before
_ROLLING = 1 / 3  # of the cues; a speaker repeats less


class _Row(NamedTuple):
    """A line of the file that is not blank."""

    text: str  # stripped
    start: int
    stop: int
    after_blank: bool
    after_empty: bool  # a line of spaces ends no WebVTT cue


def read_srt(source: Source) -> Transcript:
    """The speech of an SRT file."""
    return _transcript(source, _cues(source, _rows(source), is_vtt=False))


def read_vtt(source: Source) -> Transcript:
    """The speech of a WebVTT file."""
    rows = _rows(source)
    if rows and not rows[0].text.startswith("WEBVTT"):
        raise source.fault(rows[0].start, "expected WEBVTT, which opens a file of this format")
    return _transcript(source, _cues(source, rows, is_vtt=True))


def _rows(source: Source) -> list[_Row]:
    rows, after_blank, after_empty = [], True, True
    for line in _ROW.finditer(source.text):
        if text := line[1].replace("\ufeff", "").strip():  # files that were joined have one in the middle
            rows.append(_Row(text, *line.span(1), after_blank, after_empty))
        after_blank, after_empty = not text, not text and (after_empty or not line[1])
    return rows


def _cues(source: Source, rows: list[_Row], is_vtt: bool) -> list[list[Letter]]:
    """The text of each cue. What is neither text nor another part of the format is refused, not passed over."""
    cues: list[list[Letter]] = []
    in_block = False  # WebVTT's header, a note, a style or a region; an arrow ends it
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        in_block = in_block and not row.after_empty
        if cues and not cues[-1] and not row.after_empty:  # YouTube puts a line with one space before a cue's text
            row = row._replace(after_blank=False)
        if times := TIMES.match(row.text):
            if not _SETTINGS.fullmatch(row.text, times.end()):
                raise source.fault(row.start, f"expected only a cue's times and settings, found {row.text[:60]!r}")
            cues.append([])
            in_block = False
        elif (in_block and "-->" not in row.text) or (is_vtt and row.after_blank and VTT_BLOCK.match(row.text)):
            in_block = True
        elif has_spoilt_times(row.text):
            raise _untimed(source, row, is_vtt)
        elif following and _names_cue(row, following):
            continue
        elif in_block or not cues or _is_stray(row, cues[-1], is_vtt):
            raise _untimed(source, following if following and row.text.isdecimal() else row, is_vtt)
        else:
            cues[-1] += [*source.letters(row.start, row.stop), Letter("\n", row.stop, row.stop)]
    return cues


def _names_cue(row: _Row, following: _Row) -> bool:
    """Whether it is the number or the name above a cue's times, even if blank lines are missing or extra."""
    if not TIMES.match(following.text) and not has_spoilt_times(following.text):
        return False
    if following.after_blank:
        return row.after_blank and row.text.isdecimal()
    return row.after_blank or row.text.isdecimal()


def _untimed(source: Source, row: _Row, is_vtt: bool) -> JudouError:
    return source.fault(row.start, f"expected times like {VTT_TIMES if is_vtt else SRT_TIMES}, found {row.text[:40]!r}")


def _is_stray(row: _Row, cue: list[Letter], is_vtt: bool) -> bool:
    """SRT's text may hold blank lines, but a number after one opens a cue."""
    return row.after_empty if is_vtt else row.after_blank and row.text.isdecimal() and bool(cue)


def _transcript(source: Source, cues: list[list[Letter]]) -> Transcript:
    """Automatic captions roll, and karaoke shows a cue again for each word. The model reads such lines once."""
    spoken = [(text_of(cue), lines) for cue, lines in zip(cues, spoken_lines(cues), strict=True) if lines]
    repeated = [_repeated_lines(before, after) for (_, before), (_, after) in pairwise(spoken)]
    moved = [before != after for (before, _), (after, _) in pairwise(spoken)]
    rolls = sum(count > 0 and move for count, move in zip(repeated, moved, strict=True)) >= _ROLLING * len(spoken)
    said: list[Line] = []
    copies: list[tuple[Letter, Letter]] = []
    for (_, lines), count in zip(spoken, [0, *repeated], strict=False):
        count = count if rolls else 0
        for copy, original in zip(lines[:count], said[len(said) - count :], strict=True):
            copies += zip(_letters(copy), _letters(original), strict=True)
        said += lines[count:]
    return Transcript(source.text, turns_of(said), copies)


def _repeated_lines(before: list[Line], after: list[Line]) -> int:
    """How many of a cue's first lines are the last of the cue before."""
    old, new = list(map(_content, before)), list(map(_content, after))
    counts = (len(new), *range(min(len(new) - 1, _MOST_ROLLED), 0, -1))
    return next((count for count in counts if old[-count:] == new[:count]), 0)


def _content(line: Line) -> tuple[list[str], list[str]]:
    return list(map(text_of, line.words)), [speaker.name for speaker in line.speakers]


def _letters(line: Line) -> Iterator[Letter]:
    return chain.from_iterable(line.words)
