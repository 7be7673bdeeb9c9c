"""Tells plain lines of text from timed text and JSON, which marks after each line's words would corrupt."""

import re
from collections.abc import Iterator

from judou.errors import JudouError
from judou.runtime.punctuate.captions.formats import TIME

_STRING = r'"(?:[^"\\]|\\.)*+"'
_SCALAR = rf"(?:{_STRING}|-?\d[\d.eE+-]*+|true|false|null)"
_ON_ANY_LINE = {
    "subtitles (SRT or WebVTT)": re.compile(rf"{TIME}\s*-+>\s*{TIME}"),
    "subtitles (Whisper's timed lines, LRC, SBV or ASS)": re.compile(
        rf"\[{TIME}(?:\s*-+>\s*{TIME}\]|(?<=\.\d\d)\]|(?<=\.\d{{3}})\])|\d+:\d\d:\d\d\.\d+,{TIME}$|\[Script Info\]$"
    ),
    "JSON": re.compile(rf"[\[\s]*+\{{\s*+{_STRING}\s*+:"),
}
_AT_THE_START = {
    "subtitles (WebVTT)": re.compile(r"WEBVTT(?:\s|$)"),
    # `[1]`, `[1, 2] xem` and `[Âm nhạc]` are text.
    "JSON": re.compile(
        rf"[\[\s]*+\{{\s*+(?:{_STRING}\s*+:|\}})"
        rf"|\[[\[\s]*+(?:(?!\"){_SCALAR}\s*+,\s*+)*+(?:{_STRING}\s*+(?:,|\] *+(?:[\],\r\n]|$))|\{{\s*+\")"
        rf"|\[[\[ ]*+\n\s*+{_SCALAR}\s*+[,\]]"
    ),
}
_START = 100  # lines in which the first JSON value is looked for
# What may open a cue or a JSON value, and is too little to tell.
_UNDECIDED = re.compile(rb"(?:\xef\xbb\xbf)?[\s\d\[{:,.>-]{0,64}")


def is_undecided(opening: bytes) -> bool:
    """Whether the input's first bytes are too few to tell its format."""
    return bool(_UNDECIDED.fullmatch(opening))


def plain_lines(blocks: Iterator[list[str]], name: str) -> Iterator[str]:
    """The input's lines as they arrive. Subtitles or JSON among the lines at hand raise a JudouError first."""
    done, has_begun = 0, False
    for lines in blocks:
        for index, line in enumerate(lines):
            found = _format_of(line.strip(), _ON_ANY_LINE)
            if not has_begun and line.strip():
                has_begun = True
                start = "\n".join(map(str.strip, lines[index : index + _START]))
                found = found or _format_of(start, _AT_THE_START)
            if found:
                raise JudouError(
                    f"{name}, line {done + index + 1} reads as {found}, which marks would corrupt. "
                    "Give the text alone, or a file that is all SRT, WebVTT or Whisper's JSON. See --format."
                )
        yield from lines
        done += len(lines)


def _format_of(text: str, signs: dict[str, re.Pattern[str]]) -> str:
    return next((name for name, sign in signs.items() if sign.match(text)), "")
