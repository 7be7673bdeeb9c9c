"""Writes marks and capitals into Vietnamese text, and changes nothing else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import regex

from .addresses import address_spans
from .casing import LOWER, spelt
from .marks import MARKS, SENTENCE_ENDS, Word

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
        written, start, opened = [], 0, opens_sentence
        for piece, word in zip(pieces, islice(words, len(pieces)), strict=True):
            original = token[0][start : start + len(piece)]
            start += len(piece)
            if word.spoken:
                original, piece = _recased(original, piece, word.core, next(casings), spellings)
                if not word.numbers_item:
                    original = _capitalized(original, piece) if opens_sentence else original
                    opens_sentence = word.typed in SENTENCE_ENDS
            written.append(original)
        opens_sentence = opens_sentence or mark in _INSERTED_ENDS
        if sum(map(len, pieces)) == len(token[0]):
            return "".join(written)
        return _capitalized(token[0], token[0]) if opened else token[0]  # an HTML entity has shifted the pieces

    return _TOKEN.sub(capitalized, text), opens_sentence


def _recased(original: str, piece: str, core: str, casing: Casing, spellings: Mapping[str, str]) -> tuple[str, str]:
    """Both forms of a piece, with its core in the case that was decided. A capital that was meant stays."""
    small = core.lower()
    if (casing.case == LOWER and not casing.is_shouted) or (small != core and not casing.is_shouted):
        return original, piece
    if len(small) != len(core) or (small != core and small.upper() != core) or any(address_spans(piece.lower())):
        return original, piece
    start = piece.index(core)
    new = spelt(small, casing.case if _OPENERS.match(piece) else LOWER, spellings)
    return original[:start] + new + original[start + len(core) :], piece[:start] + new + piece[start + len(core) :]


def _capitalized(original: str, piece: str) -> str:
    """Only a plain word: `iPhone`, `µg`, `#tag` and addresses would be spoilt."""
    opening = _OPENERS.match(piece)
    if opening is None or not piece.islower() or any(address_spans(piece)):
        return original
    initial = piece[opening.end()].title()
    return original[: opening.end()] + initial + original[opening.end() + 1 :] if len(initial) == 1 else original
