"""The one table of caption formats, and how a file is known as one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .source import Source
from .subtitles import read_srt, read_vtt
from .transcript import Transcript
from .whisper import read_whisper

# Stricter than a cue's times need be, since `8:00 --> 9:00` may open plain text.
TIME = r"\d+:\d\d?(?::\d\d?(?:[,.]\d+)?|[,.]\d+)"


class Format(NamedTuple):
    """A format's extension, how its files open, and its reader."""

    suffix: str
    opening: re.Pattern[str]
    read: Callable[[Source], Transcript]


FORMATS = {
    "srt": Format(".srt", re.compile(rf"(?:\d++\s++)?{TIME}\s*+-+>\s*+{TIME}"), read_srt),
    "vtt": Format(".vtt", re.compile(r"WEBVTT(?!\S)"), read_vtt),
    "whisper": Format(".json", re.compile(r'\{\s*+"(?:[^"\\\n]|\\.)*+"\s*+:'), read_whisper),
}


def find_format(file_name: str, opening: str) -> str | None:
    """The format that a file's first characters show, or else its extension. None if it is not captions."""
    opening = opening.removeprefix("\ufeff").lstrip()
    shown = (name for name, each in FORMATS.items() if each.opening.match(opening))
    named = (name for name, each in FORMATS.items() if file_name.lower().endswith(each.suffix))
    return next(shown, None) or next(named, None)


def read_captions(text: str, file_format: str, name: str) -> Transcript:
    """The speech of a file, which messages call `name`."""
    return FORMATS[file_format].read(Source(text, name))
