"""Punctuated Vietnamese, whose marks become labels. docs/vietnamese.md states the rules."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from judou.data.formats.rows import Labelled, Row, sentences_of_syllables
from judou.data.formats.wrapping import unwrapped
from judou.tasks.sentence import Sentence
from judou.text.marks import SENTENCE_ENDS, read_words
from judou.text.syllables import split_syllables

Layout = Literal["lines", "paragraphs", "cues"]

_LEAST_MARKED = 0.1  # of a file's paragraphs; with fewer, they are unpunctuated text, and not headlines


class _Paragraph(NamedTuple):
    numbers: list[int]  # of each syllable's line
    syllables: list[str]
    labels: list[str]


def sentences_of_prose(rows: Iterable[Row], name: str, layout: Layout = "lines") -> Iterator[Sentence]:
    """The sentences of punctuated text. The layout says what a row is.

    lines: a line of a plain file, which may be hard-wrapped; blank lines show as gaps in the numbers.
    paragraphs: a whole paragraph, heading or table cell.
    cues: a subtitle, whose end means nothing.
    """
    filled = [row for row in rows if row[1]]
    match layout:
        case "lines":
            paragraphs = _read_lines(filled)
        case "paragraphs":
            paragraphs = [_read([row]) for row in filled]
        case "cues":
            paragraphs = [_read(filled)]
    paragraphs = [paragraph for paragraph in paragraphs if paragraph.syllables]
    if layout != "cues":
        _close_headlines(paragraphs, are_whole=layout == "paragraphs")
    labelled: Iterable[Labelled] = chain.from_iterable(zip(*paragraph, strict=True) for paragraph in paragraphs)
    return sentences_of_syllables(labelled, name)


def _read_lines(rows: list[Row]) -> list[_Paragraph]:
    groups: list[list[Row]] = []
    for group in unwrapped(rows):
        if groups and _opens_with_mark(group[0][1][0]):
            groups[-1] += group
        else:
            groups.append(group)
    following = [*(group[0][1][0] for group in groups[1:]), ""]
    return [_read(group, finished=not after[:1].islower()) for group, after in zip(groups, following, strict=False)]


def _opens_with_mark(token: str) -> bool:
    return not token[0].isalnum() and read_words(["từ", *split_syllables([token])[0]])[0].typed != "O"


def _read(rows: list[Row], finished: bool = True) -> _Paragraph:
    """The spoken words. Quotes, dashes and other symbols go, as they are absent from speech."""
    split = split_syllables([token for _, tokens in rows for token in tokens])
    token_lines = (number for number, tokens in rows for _ in tokens)
    lines = [number for number, pieces in zip(token_lines, split, strict=True) for _ in pieces]
    words = read_words(list(chain.from_iterable(split)), finished)
    spoken = [word for word in words if word.spoken]
    numbers = [number for number, word in zip(lines, words, strict=True) if word.spoken]
    return _Paragraph(numbers, [word.core for word in spoken], [word.typed for word in spoken])


def _close_headlines(paragraphs: list[_Paragraph], are_whole: bool) -> None:
    """Gives a full stop to each paragraph that has no final mark, unless it is part of a longer sentence."""
    if sum(set(paragraph.labels) != {"O"} for paragraph in paragraphs) < _LEAST_MARKED * len(paragraphs):
        return
    opens_sentence = True
    following = [*(paragraph.syllables[0] for paragraph in paragraphs[1:]), ""]
    for (_, _, labels), after in zip(paragraphs, following, strict=False):
        if labels[-1] == "O" and (are_whole or (opens_sentence and not after[:1].islower())):
            labels[-1] = "PERIOD"
        opens_sentence = labels[-1] in SENTENCE_ENDS or labels[-1] == "COLON"
