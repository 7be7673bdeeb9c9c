"""Refuses layouts that judou has no reader for, and whose times, tags or labels would pass for text."""

import re
from collections.abc import Sequence

from judou.data.documents import Document
from judou.errors import JudouError
from judou.tasks.sentence import Sentence

_MANY = 0.25  # of the lines; a time or a tag may have a line to itself
_LONE_CHARACTERS = 20  # lines in a row; real dialogue has a few
_TIMED = re.compile(
    r"^(?:\d{1,3}(?::\d\d){1,2}$"  # a transcript copied from YouTube
    r"|\d+:\d\d:\d\d\.\d+,\d+:\d\d"  # SBV
    r"|\[\d+(?::\d\d){1,2}[.,]\d+(?:\]| *-->)"  # LRC, and what Whisper prints
    r"|Dialogue: *[\w=]+,\d+:\d\d)"  # ASS
)
_LEFT_IN_LINES = {
    "a fastText label": re.compile("__label__"),
    "columns parted by _!_": re.compile("_!_"),
    "a table's bars": re.compile(r"^\| (?=.* \| ).*\|$"),
    "a tag of markup": re.compile(r"</[A-Za-z][\w:-]*+>|^<s>"),
}


def refuse_other_formats(document: Document) -> None:
    """Raises a JudouError if the document is XML, or timed text other than SRT and WebVTT."""
    first, opening = document.sample[0]
    is_xml = opening.startswith("<?xml") or (document.suffix == ".xml" and opening.startswith("<"))
    if is_xml and not any("<html" in line.lower() for _, line in document.sample):
        raise document.fault(first, "this is XML, which judou does not read. Save its text alone, as plain lines")
    if number := first if opening == "[Script Info]" else _first_of_many(document.sample, _TIMED):
        problem = "this is timed text, whose times would be read as words"
        raise document.fault(number, f"{problem}. Convert it to SRT or WebVTT, or give the text alone")


def refuse_leftovers(document: Document, lines: Sequence[tuple[int, str]]) -> None:
    """Raises a JudouError if many of the lines, which are about to be read as text, hold labels or tags."""
    for name, sign in _LEFT_IN_LINES.items():
        if number := _first_of_many(lines, sign):
            problem = f"this line and many others hold {name}, which would be read as words"
            raise document.fault(number, f"{problem}. Give the text alone")


def refuse_lone_characters(sentences: Sequence[Sentence]) -> None:
    """Raises a JudouError if segmented text opens like a column of characters that has lost its tags."""
    lone = [each for each in sentences[: _LONE_CHARACTERS + 1] if len("".join(each.words)) == 1]
    if len(lone) >= _LONE_CHARACTERS:  # the other line may be a header
        raise JudouError(
            f"{lone[0].file}, line {lone[0].line}: this line and the next hold one character each, and no tag. "
            "Add the column of tags, or give a sentence on each line."
        )


def _first_of_many(lines: Sequence[tuple[int, str]], sign: re.Pattern[str]) -> int | None:
    numbers = [number for number, line in lines if sign.search(line)]
    return numbers[0] if len(numbers) > max(1, _MANY * len(lines)) else None
