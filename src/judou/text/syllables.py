"""Splits Vietnamese text into syllables, each with the marks and quotes around it, and blanks out citations."""

import html
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from .abbreviations import is_abbreviation, is_title
from .addresses import address_spans

SAID = r"[[\p{L}\p{N}]--[\p{Extended_Pictographic}\p{Default_Ignorable_Code_Point}]]"
BLANK = "⁆"  # stands for each character of a citation; like a closing bracket, it stays before an inserted mark
LONGEST_CACHED = 64  # characters of a token

_LONGEST_CITATION = 200  # characters
_NOTE_WORDS = "cần|ghi chú|chú thích|gc|nguồn|liên kết hỏng|sửa|citation|note|nb"
_NOTE = rf"(?i:{_NOTE_WORDS}|{unicodedata.normalize('NFD', _NOTE_WORDS)})(?![\p{{L}}\p{{M}}])[^\[\]]{{0,40}}"
_RAISED = "[⁰¹²³⁴-⁹⁽⁾]"
_CITATION = regex.compile(
    rf"\[ ?(?:\d{{1,3}}(?: ?[,;–-] ?\d{{1,3}}){{0,20}}|[a-zđ]|{_NOTE}) ?\](?::\d{{1,4}}(?:[–-]\d{{1,4}})?)?"
    r"|(?<=[.,;:?!…\]])\[[^\[\]]{1,40}\]"  # any note that clings to a mark
    r"|[(\[](?:[?!.…]{1,4}| [?!.…]{1,4} )[)\]]"  # a doubt or an omission
    r"|\x1b\[[\d;]{0,20}m"  # a terminal's colour code
    # Raised digits, but not those of `10³`, `km²`, `x²` or `¹⁴C`.
    rf"|(?={_RAISED})(?<![\d⁺⁻]|{_RAISED}|(?<![\p{{L}}\p{{M}}])(?:[kcdm]m|ft|[a-zA-Z]))"
    rf"(?:(?<=\S)|(?!{_RAISED}++\p{{L}})){_RAISED}++(?:,{_RAISED}++)*+"
)
_SIGN_OF_CITATION = regex.compile(rf"\[|\( ?[?!.…]|{_RAISED}")
_BRACKET = regex.compile(r"[(\[]")
ENTITY = regex.compile(r"&#?\w{2,8};")  # left by a web page; its `;` is no mark
_CLOSE, _OPEN = r"[\p{Pe}\p{Pf}]{0,8}", r"""[\p{Ps}\p{Pi}"]{0,3}"""
_LETTER = rf"[{SAID}&&\p{{L}}]"
_GLUE = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}\d.]_)(?={SAID})"
    rf"|(?<={BLANK})(?={_OPEN}{SAID})"
    rf"|(?<=(?:[,;:?!…]|\.\.){_CLOSE})(?={_OPEN}{_LETTER})"
    rf"""|(?<=[\p{{Ll}}\p{{M}}\d\p{{Pe}}\p{{Pf}}"%]\.{_CLOSE})(?={_OPEN}\p{{Lu}})"""
    r"|(?<=\p{Lu}\.)(?=\p{Lu}\p{M}*+\p{Ll})",
    regex.V1,
)
_DOTTED = regex.compile(r"(?<![\p{L}\p{M}])[\p{L}\p{M}]++(?:\.[\p{L}\p{M}]++)++")


def split_syllables(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """The pieces of each token. They have the token's length in all, unless it holds an HTML entity."""
    text = " ".join(tokens)
    if _SIGN_OF_CITATION.search(text):
        tokens = _CITATION.sub(_blanked, text).split(" ")
    return [_cached_pieces(token) if len(token) <= LONGEST_CACHED else _pieces(token) for token in tokens]


def ends_inside_citation(text: str) -> bool:
    """Whether more tokens might complete a citation that has begun, so that it is too early to split the text."""
    end = f"{text[-_LONGEST_CITATION:]} "
    begun = (_CITATION.match(end, bracket.start(), partial=True) for bracket in _BRACKET.finditer(end))
    return any(each and each.partial for each in begun)


def _blanked(citation: regex.Match[str]) -> str:
    return " ".join(BLANK * len(part) for part in citation[0].split(" "))


def _pieces(token: str) -> tuple[str, ...]:
    if token.isalpha():
        return (token,)
    parts = ENTITY.sub(lambda entity: html.unescape(entity[0]), token).split()
    return tuple(piece for part in parts for piece in _unglued(part)) or (" ",)


def _unglued(token: str) -> list[str]:
    """`học_sinh`, `chào,bạn` and `khỏe.Cảm` are two syllables each. `3,5`, `TP.HCM` and addresses are one."""
    cuts = [glue.start() for glue in _GLUE.finditer(token)]
    if not cuts:
        return [token]
    whole = [*address_spans(token), *(word.span() for word in _DOTTED.finditer(token) if _is_one_word(word[0]))]
    inside = {index for start, stop in whole for index in range(start + 1, stop)}
    edges = [0, *(cut for cut in cuts if cut not in inside), len(token)]
    return [token[start:stop] for start, stop in pairwise(edges)]


def _is_one_word(dotted: str) -> bool:
    first, _, rest = dotted.rpartition(".")
    return is_abbreviation(dotted) or (rest.isupper() and is_title(first))


_cached_pieces = lru_cache(1 << 16)(_pieces)
