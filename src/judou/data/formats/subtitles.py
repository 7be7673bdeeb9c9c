"""SRT and WebVTT. Only what is said is read."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from judou.data.documents import Document
from judou.data.formats.request import Request
from judou.tasks.sentence import Sentence

_TIME = r"\d++(?:[:.,，]\d++){1,3}"
_TIMES = re.compile(rf"{_TIME}\s*+-[ -]?\s?>\s*+{_TIME}")
_LIKE_TIMES = re.compile(r"^\W*+\d++:\d\d(?::\d\d)?[.,]\d{3}|\d\s*+-->|-->\s*+\d++:")
_VTT_BLOCK = re.compile(r"WEBVTT|(?:NOTE|STYLE|REGION)\b")
_STYLING = re.compile(r"<rt>[^<>]*+|</?\w[^<>]*+>|\{(?:\\|/?[biu]\}|[A-Za-z]:)[^{}\n]*+\}?")
_SOUND = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)|【[^【】]*+】|（[^（）]*+）|^\*[^*\n]++\*$|[♪♫]", re.MULTILINE)
_SPEAKER = regex.compile(r"^(?:[-–—]|>>)?\s*+(?:\p{Lu}[\p{Lu}\p{M}\d ]{1,30}:(?=\s|$))?")
_NAMED = re.compile(r"^[^:：.,?!。，？！]{1,40}(?::\s+|：\s*)(?=\S)")
_MOSTLY_NAMED = 0.7  # of the cues; then what stands before a colon is the speaker, as in a meeting's transcript
_SRT_TIMES, _VTT_TIMES = "00:00:01,000 --> 00:00:03,500", "00:01.000 --> 00:03.500"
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

    _check_times(document, _SRT_TIMES)
    # The library gets one cue at a time, so that each keeps its line and extra blank lines change nothing.
    lines = list(document.lines())
    starts = {index for index, (_, line) in enumerate(lines) if _TIMES.match(line)}
    starts = {index - (index > 0 and lines[index - 1][1].isdecimal()) for index in starts}
    if 0 not in starts:
        raise document.fault(lines[0][0], f"expected a cue's number and times, found {lines[0][1][:40]!r}")
    cues = []
    for start, stop in pairwise([*sorted(starts), len(lines)]):
        number = lines[start + lines[start][1].isdecimal()][0]
        try:
            (cue,) = srt.parse("".join(f"{line}\n" for _, line in lines[start:stop]))
        except (srt.SRTParseError, ValueError, OverflowError) as error:
            raise document.fault(number, f"expected times like {_SRT_TIMES}") from error
        cues.append((number, cue.content))
    return _sentences(cues, document, request)


def read_vtt(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the cues."""
    import webvtt

    if not document.sample[0][1].startswith("WEBVTT"):
        raise document.fault(document.sample[0][0], "expected WEBVTT, which opens a file of this format")
    _check_times(document, _VTT_TIMES)
    cues = []
    for number, lines in _vtt_blocks(document):
        if _VTT_BLOCK.match(lines[0]) and not any(map(_TIMES.match, lines)):
            continue
        try:
            captions = webvtt.from_string("\n".join(["WEBVTT", "", *lines])).captions
        except (webvtt.errors.MalformedCaptionError, ValueError):
            captions = []
        if len(captions) != 1:
            raise document.fault(number, f"expected times like {_VTT_TIMES}, found {lines[0][:40]!r}")
        cues.append((number + (not _TIMES.match(lines[0])), "\n".join(captions[0].lines)))
    return _sentences(cues, document, request)


def _has_cues(document: Document) -> bool:
    timed = [bool(_TIMES.match(line)) for _, line in document.sample]
    return any(timed[:2]) or sum(timed) * 6 > len(timed) > 2


def _check_times(document: Document, example: str) -> None:
    """Spoilt times would pass for the text of the cue before."""
    for number, line in document.lines():
        if _LIKE_TIMES.search(_STYLING.sub("", line)) and not _TIMES.match(line):
            raise document.fault(number, f"expected times like {example}, found {line[:40]!r}")


def _vtt_blocks(document: Document) -> Iterator[tuple[int, list[str]]]:
    """The library passes over a block that it cannot read, so it gets them one at a time."""
    block: list[str] = []
    first, timed, opens = 1, False, True
    for number, line in enumerate(document.text.split("\n"), 1):
        if not line.strip():
            # YouTube puts a line with one space before a cue's text.
            opens = opens or not (line and block and _TIMES.match(block[-1]))
            continue
        has_times = bool(_TIMES.match(line := line.strip()))
        if opens or (has_times and (timed or len(block) > 1)):
            if block:
                yield first, block
            first, block, timed = number, [], False
        block.append(line)
        timed, opens = timed or has_times, False
    yield first, block


def _sentences(cues: list[Cue], document: Document, request: Request) -> Iterator[Sentence]:
    spoken = [(number, lines) for number, text in cues if (lines := _spoken(text))]
    if sum(bool(_NAMED.match(lines[0])) for _, lines in spoken) > max(1, _MOSTLY_NAMED * len(spoken)):
        spoken = [(number, [_NAMED.sub("", first), *rest]) for number, (first, *rest) in spoken]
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
    text = html.unescape(_STYLING.sub("", re.sub(r"(?i)<br ?/?>|\\N", "\n", text))).replace("\\h", " ")
    lines = (_SPEAKER.sub("", line.strip()).strip() for line in _SOUND.sub(" ", text).split("\n"))
    return [line for line in lines if line]
