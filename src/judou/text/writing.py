"""Writes marks and capitals into Vietnamese text, and changes nothing else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import regex

from .addresses import address_spans
from .casing import LOWER, spelt
from .marks import MARKS, SENTENCE_ENDS, Word
from .syllables import BLANK, ENTITY

_TOKEN = re.compile(r"\S+")
_OPENERS = regex.compile(r"""[\p{Ps}\p{Pi}\p{Pd}\p{Cf}"'?!…]*(?=\p{Latin})""")
_INSERTED_ENDS = {MARKS[label] for label in SENTENCE_ENDS}


def with_marks(text: str, marks: Iterable[str]) -> str:
    """The text with one of `marks`, which may be empty, after each token."""
    remaining = iter(marks)
    return _TOKEN.sub(lambda token: token[0] + next(remaining), text)


class Casing(NamedTuple):
    """What a punctuator has decided for a spoken word."""

    case: int
    is_shouted: bool  # it stands in ALL CAPS text, so its capitals mean nothing


def with_capitals(
    text: str,
    split: Sequence[tuple[str, ...]],
    words: Iterable[Word],
    marks: Iterable[str],
    casings: Iterable[Casing],
    spellings: Mapping[str, str],
    opens_sentence: bool = True,
) -> tuple[str, bool]:
    """Capitalises names, and the sentences that `marks` will make. Also says whether the text after it opens one.

    `split` and `marks` have an item for each token, `words` for each piece, and `casings` for each spoken one.
    """
    tokens, words, casings = zip(split, marks, strict=True), iter(words), iter(casings)

    def capitalized(token: re.Match[str]) -> str:
        nonlocal opens_sentence
        pieces, mark = next(tokens)
        written, respelt, start, opened = [], [], 0, opens_sentence
        for piece, word in zip(pieces, islice(words, len(pieces)), strict=True):
            original = token[0][start : start + len(piece)]
            start += len(piece)
            if word.spoken:
                if (core := _recased(piece, word.core, next(casings), spellings)) != word.core:
                    respelt.append((word.core, core))
                    piece = piece.replace(word.core, core, 1)
                    original = "".join(old if new == BLANK else new for old, new in zip(original, piece, strict=False))
                if not word.numbers_item:
                    original = _capitalized(original, piece) if opens_sentence else original
                    opens_sentence = word.typed in SENTENCE_ENDS
            written.append(original)
        opens_sentence = opens_sentence or mark in _INSERTED_ENDS
        if sum(map(len, pieces)) == len(token[0]):
            return "".join(written)
        whole = _respelt(token[0], respelt)  # an HTML entity has shifted the pieces
        return _capitalized(whole, whole) if opened else whole

    return _TOKEN.sub(capitalized, text), opens_sentence


def _recased(piece: str, core: str, casing: Casing, spellings: Mapping[str, str]) -> str:
    """The core of a piece in the case that was decided. A capital that was meant stays."""
    small = core.lower()
    if not casing.is_shouted and (casing.case == LOWER or small != core):
        return core
    is_plain = _OPENERS.match(piece) and not any(address_spans(piece.lower()))
    if not is_plain or len(small) != len(core) or (small != core and small.upper() != core):
        return core
    return spelt(small, casing.case, spellings)


def _respelt(token: str, cores: Iterable[tuple[str, str]]) -> str:
    """Puts each new spelling in place of the old one, where that stands outside the entities."""
    outside, start = ENTITY.sub(lambda entity: " " * len(entity[0]), token), 0
    for old, new in cores:
        if (found := outside.find(old, start)) >= 0:
            start = found + len(old)
            token = token[:found] + new + token[start:]
    return token


def _capitalized(original: str, piece: str) -> str:
    """Only a plain word: `iPhone`, `µg`, `#tag` and addresses would be spoilt."""
    opening = _OPENERS.match(piece)
    if opening is None or not piece.islower() or any(address_spans(piece)):
        return original
    initial = piece[opening.end()].title()
    return original[: opening.end()] + initial + original[opening.end() + 1 :] if len(initial) == 1 else original
