"""Punctuation marks as labels on the word before them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

MARKS = {"O": "", "COMMA": ",", "PERIOD": ".", "COLON": ":", "SEMICOLON": ";", "QMARK": "?", "EXCLAM": "!"}
LABELS = tuple(MARKS)
SENTENCE_ENDS = ("PERIOD", "QMARK", "EXCLAM")
# The paper's corpora spell numbers this way, and its encoders read it as one subword.
NUMBER = "1000"

_LABEL_OF = {mark: label for label, mark in MARKS.items() if mark} | {"。": "PERIOD", "、": "COMMA"}
_CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*", regex.DOTALL)
_NUMBER = regex.compile(r"\d++(?:[.,:/-]\d++)*+")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}]")
_JOINS_NEXT = regex.compile(r"\p{GCB=Prepend}")


@dataclass(frozen=True)
class Word:
    core: str  # without the quotes, brackets and marks around it; a bare symbol is its own core
    typed: str  # the label of the mark that already follows it
    spoken: bool  # has a letter or a digit
    takes_mark: bool


def read_words(tokens: Sequence[str]) -> list[Word]:
    """One Word per token. A mark that stands apart (`chào , bạn`) belongs to the last spoken word."""
    words: list[Word] = []
    last_spoken = None
    for token in tokens:
        if core := _CORE.search(token):
            last_spoken = len(words)
            typed = _typed_label(token[core.end() :])
            words.append(Word(core[0], typed, True, typed == "O" and not _JOINS_NEXT.match(token[-1])))
            continue
        typed = _typed_label(token)
        if typed != "O" and last_spoken is not None and words[last_spoken].typed == "O":
            words[last_spoken] = replace(words[last_spoken], typed=typed, takes_mark=False)
        words.append(Word(token if typed == "O" else "", "O", False, False))
    return words


def model_view(core: str) -> str:
    """Lower case and composed, with every number alike."""
    seen = unicodedata.normalize("NFC", _UNSEEN.sub("", core).lower())
    return NUMBER if _NUMBER.fullmatch(seen) else seen


def capitalized(token: str) -> str:
    core = _CORE.search(token)
    if core is None or len(initial := core[0][0].title()) > 1:
        return token
    return token[: core.start()] + initial + token[core.start() + 1 :]


def _typed_label(tail: str) -> str:
    """The first mark counts, so `?!` is a question and `…` a full stop."""
    return next((_LABEL_OF[mark] for mark in unicodedata.normalize("NFKC", tail) if mark in _LABEL_OF), "O")
