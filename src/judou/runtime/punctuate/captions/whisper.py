"""Whisper's JSON. The model reads the segments, and the fields that repeat their text follow them."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from .placed_json import Object, String, parse
from .source import Letter, Source, text_of
from .speech import Speaker, spoken_lines, turns_of
from .transcript import Transcript

_SEGMENTS = ("segments", "transcription", "chunks")  # of Whisper, whisper.cpp and Transformers
_WORDS = ("words", "word_segments")  # at the top: of OpenAI's API and WhisperX
_SHOWN = 20  # characters of a difference


class _Part(NamedTuple):
    """The whole transcript, a segment or a word."""

    path: str  # what messages call it; Whisper writes the file as one line
    fields: dict[str, Any]
    start: int
    letters: list[Letter]


def read_whisper(source: Source) -> Transcript:
    """The speech of a file with segments, words or only a `text`."""
    root = parse(source)
    if not isinstance(root, Object) or not root.fields.keys() & {"text", *_SEGMENTS}:
        raise source.fault(0, "expected Whisper's JSON, which is an object with `segments` or `text`")
    top = _Part("", root.fields, root.start or 0, [])
    whole = [] if root.fields.get("text") is None else [_part(source, root, "", top.start)]
    segments = next((parts for key in _SEGMENTS if (parts := _parts(source, top, key))), whole)
    words = [_parts(source, segment, "words") for segment in segments]
    repetitions = [(own, [segment]) for segment, own in zip(segments, words, strict=True)]
    if segments is not whole:
        timed = [segment for segment, own in zip(segments, words, strict=True) if own]
        repetitions += [(whole, segments), *((_parts(source, top, key), timed or segments) for key in _WORDS)]
    copies = [pair for parts, originals in repetitions for pair in _paired(source, parts, originals)]
    lines = chain.from_iterable(spoken_lines([segment.letters for segment in segments]))
    turns = turns_of(lines, _speakers(segments, words, copies))
    is_ascii = source.text.removeprefix("\ufeff").isascii()
    return Transcript(source.text, turns, copies, lambda char: json.dumps(char, ensure_ascii=is_ascii)[1:-1])


def _parts(source: Source, parent: _Part, key: str) -> list[_Part]:
    path, values = f"{parent.path}.{key}".lstrip("."), parent.fields.get(key)
    if not isinstance(values, list | None):
        raise source.fault(parent.start, f"`{path}` is not a list")
    return [_part(source, value, f"{path}[{index}]", parent.start) for index, value in enumerate(values or [])]


def _part(source: Source, value: Any, path: str, near: int) -> _Part:
    fields, start = (value.fields, value.start or near) if isinstance(value, Object) else ({}, near)
    text = fields.get("word", fields.get("text"))
    if not isinstance(text, String):
        raise source.fault(start, f"expected a string under `text` or `word` in `{path or 'the transcript'}`")
    return _Part(path, fields, text.start, text.letters())


def _paired(source: Source, parts: list[_Part], originals: list[_Part]) -> Iterator[tuple[Letter, Letter]]:
    """Each letter of the parts with its original. They may differ in spaces, case and signs, but in nothing else."""
    ours = [(letter, part) for part in parts for letter in part.letters if not letter.char.isspace()]
    theirs = [letter for part in originals for letter in part.letters if not letter.char.isspace()]
    index = other = 0
    while ours and (index < len(ours) or other < len(theirs)):
        our = ours[index][0].char if index < len(ours) else ""
        their = theirs[other].char if other < len(theirs) else ""
        if our.lower() == their.lower():
            yield ours[index][0], theirs[other]
            index, other = index + 1, other + 1
        elif their and not their.isalnum():
            if index:  # a mark after the missing sign goes after what stands before it
                yield ours[index - 1][0], theirs[other]
            other += 1
        elif our and not our.isalnum():
            index += 1
        else:
            part = ours[min(index, len(ours) - 1)][1]
            found, wanted = _excerpt([each for each, _ in ours[index:]]), _excerpt(theirs[other:])
            raise source.fault(
                part.start,
                f"`{part.path or 'text'}` has {found} where the text of the segments has {wanted}, "
                "so they cannot get the same marks. Make them agree",
            )


def _excerpt(letters: list[Letter]) -> str:
    return repr(text_of(letters[:_SHOWN])) if letters else "no more"


def _speakers(segments: list[_Part], words: list[list[_Part]], copies: list[tuple[Letter, Letter]]) -> list[Speaker]:
    """Words that name their speakers are more exact than their segment."""
    places = {copy: original.start for copy, original in reversed(copies)}
    speakers = []
    for segment, own in zip(segments, words, strict=True):
        named = [word for word in own if _name(word)]
        if _name(segment) and not named:
            speakers.append(Speaker(segment.start, _name(segment)))
        for word in named:
            starts = [places[letter] for letter in word.letters if letter in places]
            speakers += [Speaker(segment.start if word is named[0] else start, _name(word)) for start in starts[:1]]
    return speakers


def _name(part: _Part) -> str:
    speaker = part.fields.get("speaker")
    return speaker.value if isinstance(speaker, String) else str(speaker) if isinstance(speaker, float) else ""
