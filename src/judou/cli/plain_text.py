"""Tells plain lines of text from subtitles and JSON, which inserted marks would corrupt."""

import re
from collections.abc import Iterator

from judou.cli.streaming import input_blocks, input_name
from judou.errors import JudouError

_TIME = r"\d+:\d\d?(?::\d\d?(?:[,.]\d+)?|[,.]\d+)"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_SCALAR = rf"(?:{_STRING}|-?\d[\d.eE+-]*+|true|false|null)"
_ON_ANY_LINE = {
    "subtitles (SRT or WebVTT)": re.compile(rf"{_TIME}\s*-+>\s*{_TIME}"),
    "subtitles (Whisper, LRC, SBV or ASS)": re.compile(
        rf"\[{_TIME}(?:\s*-+>\s*{_TIME}\]|(?<=\.\d\d)\]|(?<=\.\d{{3}})\])|\d+:\d\d:\d\d\.\d+,{_TIME}$|\[Script Info\]$"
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


def plain_lines(file: str) -> Iterator[str]:
    """The input's lines as they arrive. Subtitles or JSON among the lines at hand raise a JudouError first."""
    done, has_begun = 0, False
    for lines in input_blocks(file, is_undecided=lambda opening: bool(_UNDECIDED.fullmatch(opening))):
        for index, line in enumerate(lines):
            found = _format_of(line.strip(), _ON_ANY_LINE)
            if not has_begun and line.strip():
                has_begun = True
                start = "\n".join(map(str.strip, lines[index : index + _START]))
                found = found or _format_of(start, _AT_THE_START)
            if found:
                raise JudouError(
                    f"{input_name(file)}, line {done + index + 1} reads as {found}, which marks would corrupt. "
                    "Give the text alone, as plain lines."
                )
        yield from lines
        done += len(lines)


def _format_of(text: str, signs: dict[str, re.Pattern[str]]) -> str:
    return next((name for name, sign in signs.items() if sign.match(text)), "")
