"""Punctuation marks as labels on the word before them. docs/vietnamese.md states the rules."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from .abbreviations import dot_ends_sentence, is_abbreviation
from .syllables import BLANK, LONGEST_CACHED, SAID

MARKS = {"O": "", "COMMA": ",", "PERIOD": ".", "COLON": ":", "SEMICOLON": ";", "QMARK": "?", "EXCLAM": "!"}
LABELS = tuple(MARKS)
SENTENCE_ENDS = ("PERIOD", "QMARK", "EXCLAM")
# The paper's corpora spell numbers this way, and its encoders read it as one subword.
NUMBER = "1000"

_OTHER_SPELLINGS = {"PERIOD": "。", "COMMA": "、،", "SEMICOLON": "؛", "QMARK": "❓❔‽؟", "EXCLAM": "❗❕"}
_LABEL_OF = {mark: label for label in LABELS for mark in MARKS[label] + _OTHER_SPELLINGS.get(label, "")}
_CORE = regex.compile(rf"{SAID}(?:.*{SAID})?\p{{M}}*", regex.DOTALL | regex.V1)
_DOTTED_NAME = regex.compile(r"[.,]\d|\.\p{Lu}{2}")  # .5 and .NET
_CLOSERS = regex.compile(r"[\p{Pe}\p{Pf}]+")
_UNIT = regex.compile(r"[%％‰°℃\p{Sc}][\p{Pe}\p{Pf}]*")
_NUMBER = regex.compile(r"\d++(?:[.,:/-]\d++)*+")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}]")
_JOINS_NEXT = regex.compile(r"\p{GCB=Prepend}")
_ITEM = regex.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[a-zđ]|[IVX]{1,5}")
_LONE_DOT = regex.compile(r" *+\.(?! ?\.)")
_DOTS = regex.compile(r" *+[.…]++")
# A straight quote that stands apart may as well open the next words.
_ENCLOSED = regex.compile(r"""[ %\p{Pe}\p{Pf}"']*+(?P<marks>[.…?!]++)(?P<closers>(?: *+[\p{Pe}\p{Pf}]|["'])++)""")
_BRACKET = regex.compile(r"\p{Pe}")


class Word(NamedTuple):
    """A syllable or a bare symbol, and what the text around it says of its mark."""

    core: str  # without the quotes, brackets and marks around it; a bare symbol is its own core
    typed: str  # the label of the mark that already follows it
    spoken: bool  # has a letter or a digit
    takes_mark: bool
    completes: bool = False  # the word before it, whose mark it carries: `5 %` or `( học )`
    numbers_item: bool = False  # the `1.` of a list


class _Piece(NamedTuple):
    word: Word  # as it reads alone, with no mark
    leading: str  # a mark that leans on it, and belongs to the word before
    trailing: str


def read_words(pieces: Sequence[str], finished: bool = True, earlier: Word | None = None) -> list[Word]:
    """One Word for each piece from `split_syllables`.

    If not `finished`, the sentence goes on after the last. `earlier` is the spoken word before the first, if any.
    """
    words: list[Word] = []
    spoken: list[int] = []
    tails: dict[int, list[str]] = {}  # all that stands between a spoken word, by its rank, and the next
    for text in pieces:
        word, leading, trailing = _cached_piece(text) if len(text) <= LONGEST_CACHED else _piece(text)
        if leading and spoken:
            if _DOTTED_NAME.match(text):
                words[spoken[-1]] = words[spoken[-1]]._replace(takes_mark=False)
            else:
                tails.setdefault(len(spoken) - 1, [""]).append(leading)
        if word.spoken:
            if trailing:
                tails[len(spoken)] = [trailing]
            spoken.append(len(words))
        elif words and _completes(words[-1], text):
            word = word._replace(completes=True)
        words.append(word)

    for rank, parts in tails.items():
        index, tail = spoken[rank], " ".join(parts).replace(BLANK, "")
        if _first_label(tail) != "O":
            before = words[spoken[rank - 1]] if rank else earlier
            after = [words[each].core for each in spoken[rank + 1 : rank + 3]]
            if len(after) == 2 and rank + 1 in tails and _first_label("".join(tails[rank + 1])) in SENTENCE_ENDS:
                after.pop()  # it is in the next sentence
            words[index] = _marked(pieces[index], words[index].core, tail, before, after, finished)
    return words


def model_view(core: str) -> str:
    """Lower case and composed, with every number alike."""
    seen = unicodedata.normalize("NFC", _UNSEEN.sub("", core).lower())
    return NUMBER if _NUMBER.fullmatch(seen) else seen


def _piece(text: str) -> _Piece:
    core = _CORE.search(text)
    if core is None:
        return _Piece(Word(text if _first_label(text) == "O" else "", "O", False, False), text, "")
    leading = text[0] if core.start() and _first_label(text[0]) != "O" else ""
    return _Piece(Word(core[0], "O", True, not _JOINS_NEXT.match(text[-1])), leading, text[core.end() :])


_cached_piece = lru_cache(1 << 16)(_piece)


def _marked(piece: str, core: str, tail: str, before: Word | None, after: list[str], finished: bool) -> Word:
    """A word with a typed mark in its tail. It takes no other, even where that mark is no label."""
    dot = (_DOTS if core.lower() == "v.v" else _LONE_DOT).match(tail)
    goes_on = after[0][0].islower() if after else not finished
    if dot and _first_label(rest := tail[dot.end() :]) == "O" and (after or not finished) and _is_item(core, before):
        return Word(core, "O", True, False, numbers_item=True)
    if not dot or not is_abbreviation(core) or "°" in piece:
        label = _tail_label(tail, goes_on)
    elif (label := _tail_label(rest, goes_on)) == "O":
        previous = before.core if before and before.takes_mark else ""
        label = "PERIOD" if (dot_ends_sentence(previous, core, after) if after else finished) else "O"
    return Word(core, label, True, False)


def _is_item(core: str, before: Word | None) -> bool:
    opens = before is None or before.typed in (*SENTENCE_ENDS, "SEMICOLON") or (before.typed, core) == ("COLON", "1")
    return opens and bool(_ITEM.fullmatch(core))


def _tail_label(tail: str, goes_on: bool) -> str:
    """A mark inside brackets or quotes gives way to one after them, and ends no sentence that goes on."""
    enclosed = _ENCLOSED.match(tail)
    if enclosed is None:
        return _first_label(tail)
    inner, rest = _first_label(tail), tail[enclosed.end() :]
    outer = _first_label(rest)
    if outer == "O":
        return "O" if goes_on and enclosed["marks"] != "." and not rest.strip() else inner
    return inner if outer == "PERIOD" and not _BRACKET.search(enclosed["closers"]) else outer


def _completes(before: Word, token: str) -> bool:
    is_unit = before.core[-1:].isdigit() and _UNIT.fullmatch(token)
    return (before.spoken or before.completes) and bool(is_unit or token[:1] == BLANK or _CLOSERS.fullmatch(token))


def _first_label(tail: str) -> str:
    """The first mark counts, so `?!` is a question and `…` a full stop."""
    if tail in _LABEL_OF:
        return _LABEL_OF[tail]
    # A character at a time: normalising sorts a run of accents in quadratic time.
    plain = (mark for character in tail for mark in unicodedata.normalize("NFKC", character))
    return next((_LABEL_OF[mark] for mark in plain if mark in _LABEL_OF), "O")
