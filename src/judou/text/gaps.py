"""Where a word boundary must fall, and where it must not, whatever the model says."""

from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from .addresses import WIDE_SIGNS, address_spans
from .codes import PLANE, Codes, Flags, codes_of, inside, plane_flags, text_of

FREE, CUT, JOIN = range(3)
WHITE_SPACE = r"[\s\x1c-\x1f]"  # as str.isspace

Rules = NDArray[np.uint8]

# A full-width comma groups only full-width digits: after ASCII ones it ends a clause.
_NUMBER = r"\d++(?:[.．]\d++|(?<!\d{4})(?:,|(?<=[０-９])，)\d{3}(?!\d))*+"
# After one ASCII digit, a full-width colon is as likely to follow an item's number.
_TIME = rf"\d\d?+(?:(?::|(?<=[０-９]|\d\d)：)(?=\d\d(?!\d)){_NUMBER}){{1,2}}"
# Two numbers are a range or a fraction, unless they are a year and a month, or the first has a leading zero.
_DATE = (
    rf"\d++(?:[-－]{_NUMBER}){{2,}}+|\d{{1,4}}[/／]\d\d?[/／]{_NUMBER}"
    rf"|(?:\d{{4}}(?=.(?:[0０]\d|[1１][012０１２])(?!\d))|[0０]\d++)[-－/／]{_NUMBER}"
)
_NUMERIC = rf"(?:(?=\d++[-－/／:：])(?:{_TIME}|{_DATE})|{_NUMBER})"
CASED = r"[[\p{Latin}&&\p{L}]\p{Lu}\p{Ll}]"
UNCASED = rf"[\p{{L}}--{CASED}--\p{{Han}}--\p{{Bopomofo}}]"
_LETTERS = rf"{CASED}[{CASED}\p{{M}}]*+"
_CODE = (
    rf"{_LETTERS}(?:(?=[\d\-－_＿])(?:{_LETTERS}|(?:(?<!\d)[-－])?{_NUMERIC}|[_＿](?={CASED}|\d))++)?+"
    rf"(?:(?<={CASED})[+＋]{{2}}|(?<=(?<!{CASED})[CcFfＣｃＦｆ])[#＃])?"
)
# `5G` and `7f3a` are codes. In `220V` and `5kg` the letters are a unit, and criteria differ on those.
_UNBROKEN = regex.compile(
    rf"{_NUMERIC}(?:(?={_LETTERS}\d){_CODE}|(?=\p{{Lu}}(?<![\d.．]\d\d.|[.．]\d.)(?!{CASED})){_LETTERS})?"
    rf"|{_CODE}|{UNCASED}[{UNCASED}\p{{M}}\u200c\u200d]*+",
    regex.V1,
)
# Flags are paired here: `\X` counts back to the start of their run at each one.
_CLUSTER = regex.compile(r"\p{RI}{2}(?=\p{RI})|\X")

_BLANK, _FULL_STOP, _EXCLAIMS, _TOUCHY, _CLINGS = 1, 2, 4, 8, 16
KINDS = np.zeros(len(PLANE), np.uint8)
for _kind, _members in {
    _BLANK: WHITE_SPACE,
    _FULL_STOP: "[。｡]",
    _EXCLAIMS: "[！？!?]",
    _TOUCHY: rf"[!-~\d\p{{Latin}}{CASED}{UNCASED}\p{{M}}{WIDE_SIGNS}＋]",
    _TOUCHY | _CLINGS: r"[\P{GCB=Other}--\p{GCB=Control}--\s]",
}.items():
    KINDS[plane_flags(_members)] |= _kind
KINDS[-1] = _TOUCHY | _CLINGS


class Gaps(NamedTuple):
    """A text's characters, with the rule for the gap after each."""

    codes: Codes
    blank: Flags
    rules: Rules


def find_gaps(text: str) -> Gaps:
    """The rule for the gap after each character: CUT, JOIN, or FREE for the model to decide."""
    codes = codes_of(text + " ")  # the end of the text is a boundary, as white space is
    kinds = KINDS.take(codes, mode="clip")
    either = kinds[:-1] | kinds[1:]
    only_one = kinds[:-1] ^ kinds[1:]
    rules = (((either & (_BLANK | _FULL_STOP)) | (only_one & _EXCLAIMS)) != 0).view(np.uint8)  # CUT or FREE
    # The patterns match no gap between two plain characters, so they read only the few that are left.
    doubtful = (either & _TOUCHY) != 0
    if doubtful.any():
        read = np.append(doubtful, False)
        read[1:] |= doubtful
        places = np.flatnonzero(read)
        found = _pattern_rules(text_of(codes[places]), clusters=bool((kinds[places] & _CLINGS).any()))[:-1]
        places = places[:-1]
        binding = (found != FREE) & ((either[places] & (_TOUCHY | _BLANK)) == _TOUCHY)
        rules[places[binding]] = found[binding]
    return Gaps(codes[:-1], (kinds[:-1] & _BLANK) != 0, rules)


def _pattern_rules(text: str, clusters: bool) -> Rules:
    """Later rules override earlier ones."""
    before = np.full(len(text) + 1, FREE, np.uint8)
    for start, end in address_spans(text):
        before[[start, end]] = CUT
        before[start + 1 : end] = JOIN
    for pattern in (_UNBROKEN, _CLUSTER) if clusters else (_UNBROKEN,):
        edges = np.array([edge for match in pattern.finditer(text) for edge in match.span()], np.intp)
        before[inside(edges[::2] + 1, edges[1::2], len(before))] = JOIN
    return before[1:]
