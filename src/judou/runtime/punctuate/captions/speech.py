"""Finds the spoken words of cues, and where the speaker changes."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from ....text.captions import LINE_BREAK, SOUND, STYLING, are_named
from .source import Letter, text_of

_MARKUP = re.compile(
    rf"(?P<break>{LINE_BREAK.pattern})|(?P<space>\\h)|(?P<entity>&#?\w{{2,8}};)"
    rf"|<v(?:\.[^\s<>]*+)?\s(?P<voice>[^<>]*+)>|{STYLING.pattern}|[\u200e\u200f\ufeff]"
)
_DIRECTION_MARKS = ("\u200e", "\u200f")
_NAME_WORD = r"[\w'’#-]{1,30}+(?:(?<=\b\p{Lu}\w{0,2})\.)?"  # only a title or an initial has a dot
_NAME = regex.compile(rf"(?P<name>{_NAME_WORD}(?: {_NAME_WORD}){{0,5}})\s*+(?::(?!\S)|：)")
_BRACKETED_NAME = regex.compile(
    r"(?im)(?<=^[ >–—-]{0,8})\[(?P<name>[^\[\]\n]{1,40})\] ?:|[\[(](?P<name>(?:speaker|người nói)[ _]?\d{1,3})[\])]:?"
)
_DASH = re.compile(r"\s*+(?:[-–—](?![\d-])|>>++)?\s*+")
_ARROWS = re.compile(r"(?<!\S)>>++|\[SPEAKER_TURN\]")
_LATER_DASH = re.compile(r"(?<=\s)[-–—](?=\s)")
_LINE, _TOKEN = re.compile(r"[^\n]+"), re.compile(r"\S+")

Word = list[Letter]


class Speaker(NamedTuple):
    """A sign of who speaks from a place on. One with no name, such as a dash, says only that it is someone else."""

    place: int
    name: str = ""
    is_label: bool = False  # it is written in the text, and may spell a name otherwise than a tag or a field does


class Line(NamedTuple):
    """A line of a cue, as far as it is speech."""

    words: list[Word]
    speakers: list[Speaker]


def spoken_lines(cues: Sequence[list[Letter]]) -> list[list[Line]]:
    """The lines of each cue that have words or name a speaker."""
    shown = [_shown(cue) for cue in cues]
    any_name = are_named([text for letters, _ in shown if (text := SOUND.sub("", text_of(letters)).strip())])
    return [list(_lines(letters, voices, any_name)) for letters, voices in shown]


def turns_of(lines: Iterable[Line], speakers: Iterable[Speaker] = ()) -> list[list[Word]]:
    """The words, parted where the speaker changes. `speakers` are those that the text itself does not show."""
    items: list[Word | Speaker] = list(speakers)
    for line in lines:
        items += line.speakers
        items += line.words
    turns: list[list[Word]] = [[]]
    names: dict[bool, str] = {}
    for item in sorted(items, key=lambda item: item.place if isinstance(item, Speaker) else item[0].start):
        if not isinstance(item, Speaker):
            turns[-1].append(item)
        elif not item.name:
            names.clear()
            turns.append([])
        elif names.get(item.is_label) != item.name.casefold():
            names[item.is_label] = item.name.casefold()
            turns.append([])
    return [turn for turn in turns if turn]


def _shown(cue: list[Letter]) -> tuple[list[Letter], list[Speaker]]:
    """What a player shows of a cue, and its voice tags."""
    letters, voices, done = [], [], 0
    for markup in _MARKUP.finditer(text_of(cue)):
        char = "\n" if markup["break"] else " " if markup["space"] else html.unescape(markup["entity"] or "")
        if len(char) > 1:  # it only looks like an entity
            continue
        start, stop = cue[markup.start()].start, cue[markup.end() - 1].stop
        letters += cue[done : markup.start()]
        if char and char not in _DIRECTION_MARKS:
            letters.append(Letter(char, start, stop))
        if markup["voice"]:
            voices.append(Speaker(start, markup["voice"].strip()))
        done = markup.end()
    return letters + cue[done:], voices


def _lines(letters: list[Letter], voices: list[Speaker], any_name: bool) -> Iterator[Line]:
    """What is not speech turns into spaces, so that each character keeps its index."""
    text, speakers = text_of(letters), list(voices)

    def blanked_speaker(sign: re.Match[str] | regex.Match[str]) -> str:
        name = sign.groupdict().get("name") or ""
        speakers.append(Speaker(letters[sign.start()].start, name, is_label=True))
        return _blanked(sign)

    text = SOUND.sub(_blanked, _ARROWS.sub(blanked_speaker, _BRACKETED_NAME.sub(blanked_speaker, text)))
    lines, stops = [], []
    for line in _LINE.finditer(text):
        own = letters[line.start() : line.end()]
        speech, labels = _without_labels(line[0], own, any_name)
        lines.append(Line([own[word.start() : word.end()] for word in _TOKEN.finditer(speech)], labels))
        stops.append(own[-1].stop)
    lines = lines or [Line([], [])]
    for speaker in speakers:
        lines[min(bisect_right(stops, speaker.place), len(lines) - 1)].speakers.append(speaker)
    return (line for line in lines if line.words or line.speakers)


def _without_labels(line: str, letters: list[Letter], any_name: bool) -> tuple[str, list[Speaker]]:
    """A line may open with a dash, a name and a colon. If it has the dash, a later one is the answer."""
    opening = _DASH.match(line)
    start, speakers = opening.end() if opening else 0, []
    if line[:start].strip():
        later = [dash.start() for dash in _LATER_DASH.finditer(line, start)]
        speakers = [Speaker(letters[index].start) for index in (0, *later)]
        line = _LATER_DASH.sub(" ", line)
    label = _NAME.match(line, start)
    if label and (any_name or label[0][0].isupper() or label[0].startswith("speaker")):
        speakers.append(Speaker(letters[start].start, label["name"], is_label=True))
        start = label.end()
    return " " * start + line[start:], speakers


def _blanked(found: re.Match[str] | regex.Match[str]) -> str:
    return _LINE.sub(lambda line: " " * len(line[0]), found[0])
