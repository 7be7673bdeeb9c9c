"""SRT and WebVTT. Only what is said is read."""

import html
from collections.abc import Iterator
from itertools import pairwise

import regex

from judou.data.documents import Document
from judou.data.formats.request import Request
from judou.tasks.sentence import Sentence
from judou.text.captions import (
    LINE_BREAK,
    NAMED,
    SOUND,
    SRT_TIMES,
    STYLING,
    TIMES,
    VTT_BLOCK,
    VTT_TIMES,
    are_named,
    has_spoilt_times,
)

_SPEAKER = regex.compile(r"^(?:[-–—]|>>)?\s*+(?:\p{Lu}[\p{Lu}\p{M}\d ]{1,30}:(?=\s|$))?")
_DOTS = ("...", "…")

Cue = tuple[int, str]  # the number of the line with its times, and its text


def recognises_vtt(document: Document, request: Request) -> bool:
    """Whether it has WebVTT's header, or its name and no other format's cues."""
    return document.sample[0][1].startswith("WEBVTT") or (document.suffix == ".vtt" and not _has_cues(document))


def recognises_srt(document: Document, request: Request) -> bool:
    """Whether it is named as SRT, or opens with a cue."""
    return document.suffix == ".srt" or _has_cues(document)


def read_srt(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the cues."""
    import srt

    _check_times(document, SRT_TIMES)
    # The library gets one cue at a time, so that each keeps its line and extra blank lines change nothing.
    lines = list(document.lines())
    starts = {index for index, (_, line) in enumerate(lines) if TIMES.match(line)}
    starts = {index - (index > 0 and lines[index - 1][1].isdecimal()) for index in starts}
    if 0 not in starts:
        raise document.fault(lines[0][0], f"expected a cue's number and times, found {lines[0][1][:40]!r}")
    cues = []
    for start, stop in pairwise([*sorted(starts), len(lines)]):
        number = lines[start + lines[start][1].isdecimal()][0]
        try:
            (cue,) = srt.parse("".join(f"{line}\n" for _, line in lines[start:stop]))
        except (srt.SRTParseError, ValueError, OverflowError) as error:
            raise document.fault(number, f"expected times like {SRT_TIMES}") from error
        cues.append((number, cue.content))
    return _sentences(cues, document, request)


def read_vtt(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the cues."""
    import webvtt

    if not document.sample[0][1].startswith("WEBVTT"):
        raise document.fault(document.sample[0][0], "expected WEBVTT, which opens a file of this format")
    _check_times(document, VTT_TIMES)
    cues = []
    for number, lines in _vtt_blocks(document):
        if VTT_BLOCK.match(lines[0]) and not any(map(TIMES.match, lines)):
            continue
        try:
            captions = webvtt.from_string("\n".join(["WEBVTT", "", *lines])).captions
        except (webvtt.errors.MalformedCaptionError, ValueError):
            captions = []
        if len(captions) != 1:
            raise document.fault(number, f"expected times like {VTT_TIMES}, found {lines[0][:40]!r}")
        cues.append((number + (not TIMES.match(lines[0])), "\n".join(captions[0].lines)))
    return _sentences(cues, document, request)


def _has_cues(document: Document) -> bool:
    timed = [bool(TIMES.match(line)) for _, line in document.sample]
    return any(timed[:2]) or sum(timed) * 6 > len(timed) > 2


def _check_times(document: Document, example: str) -> None:
    for number, line in document.lines():
        if has_spoilt_times(line):
            raise document.fault(number, f"expected times like {example}, found {line[:40]!r}")


def _vtt_blocks(document: Document) -> Iterator[tuple[int, list[str]]]:
    """The library passes over a block that it cannot read, so it gets them one at a time."""
    block: list[str] = []
    first, timed, opens = 1, False, True
    for number, line in enumerate(document.text.split("\n"), 1):
        if not line.strip():
            # YouTube puts a line with one space before a cue's text.
            opens = opens or not (line and block and TIMES.match(block[-1]))
            continue
        has_times = bool(TIMES.match(line := line.strip()))
        if opens or (has_times and (timed or len(block) > 1)):
            if block:
                yield first, block
            first, block, timed = number, [], False
        block.append(line)
        timed, opens = timed or has_times, False
    yield first, block


def _sentences(cues: list[Cue], document: Document, request: Request) -> Iterator[Sentence]:
    spoken = [(number, lines) for number, text in cues if (lines := _spoken(text))]
    if are_named([lines[0] for _, lines in spoken]):
        spoken = [(number, [NAMED.sub("", first), *rest]) for number, (first, *rest) in spoken]
    # Automatic captions roll: each cue opens with the last line of the one before.
    repeats = [False, *(before[-1] == after[0] for (_, before), (_, after) in pairwise(spoken))]
    rolls = sum(repeats) * 3 > len(spoken) and any(len(lines) > 1 for _, lines in spoken)
    said = [
        (n + 1, line) for (n, lines), again in zip(spoken, repeats, strict=False) for line in lines[rolls and again :]
    ]
    for index, ((number, line), (following, after)) in enumerate(pairwise(said)):
        if after.startswith(_DOTS) and after.lstrip(".… ")[:1].islower():  # the dots only say that a sentence goes on
            said[index] = number, said[index][1].rstrip(".…") if line.endswith(_DOTS) else said[index][1]
            said[index + 1] = following, after.lstrip(".…")
    return request.sentences(((number, line.split()) for number, line in said), document, "cues")


def _spoken(text: str) -> list[str]:
    text = html.unescape(STYLING.sub("", LINE_BREAK.sub("\n", text))).replace("\\h", " ")
    lines = (_SPEAKER.sub("", line.strip()).strip() for line in SOUND.sub(" ", text).split("\n"))
    return [line for line in lines if line]
