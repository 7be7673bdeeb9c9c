"""Writes marks and capitals into Vietnamese text, and changes nothing else."""

import re
from collections.abc import Iterable
from itertools import chain, islice

import regex

from .addresses import address_spans
from .marks import MARKS, SENTENCE_ENDS, read_words
from .syllables import split_syllables

_TOKEN = re.compile(r"\S+")
_OPENERS = regex.compile(r"""[\p{Ps}\p{Pi}\p{Pd}\p{Cf}"'?!…]*(?=\p{Latin})""")
_INSERTED_ENDS = {MARKS[label] for label in SENTENCE_ENDS}


def with_marks(text: str, marks: Iterable[str]) -> str:
    """The text with one of `marks`, which may be empty, after each token."""
    remaining = iter(marks)
    return _TOKEN.sub(lambda token: token[0] + next(remaining), text)


def with_capitals(text: str, marks: Iterable[str], finished: bool, opens_sentence: bool = True) -> tuple[str, bool]:
    """Capitalises the sentences that `marks` will make. Also says whether the text after it opens a sentence."""
    split = split_syllables(text.split())
    words = iter(read_words(list(chain.from_iterable(split)), finished))
    tokens = zip(split, marks, strict=True)

    def capitalized(token: re.Match[str]) -> str:
        nonlocal opens_sentence
        pieces, mark = next(tokens)
        written, start, opened = [], 0, opens_sentence
        for piece, word in zip(pieces, islice(words, len(pieces)), strict=True):
            original = token[0][start : start + len(piece)]
            start += len(piece)
            if word.spoken and not word.numbers_item:
                original = _capitalized(original, piece) if opens_sentence else original
                opens_sentence = word.typed in SENTENCE_ENDS
            written.append(original)
        opens_sentence = opens_sentence or mark in _INSERTED_ENDS
        if sum(map(len, pieces)) == len(token[0]):
            return "".join(written)
        return _capitalized(token[0], token[0]) if opened else token[0]  # an HTML entity has shifted the pieces

    return _TOKEN.sub(capitalized, text), opens_sentence


def _capitalized(original: str, piece: str) -> str:
    """Only a plain word: `iPhone`, `µg`, `#tag` and addresses would be spoilt."""
    opening = _OPENERS.match(piece)
    if opening is None or not piece.islower() or any(address_spans(piece)):
        return original
    initial = piece[opening.end()].title()
    return original[: opening.end()] + initial + original[opening.end() + 1 :] if len(initial) == 1 else original
