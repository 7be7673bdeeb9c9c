"""Where a word boundary must fall, and where it must not, whatever the model says."""

import numpy as np
import regex
from numpy.typing import NDArray

FREE, CUT, JOIN = range(3)

_URL_PART = r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%]"
_ADDRESS = regex.compile(
    rf"(?ai:(?:https?|ftp)://|www\.)(?:{_URL_PART}|\({_URL_PART}*+\))+(?<![.,;:!?])"
    r"|(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
)
# A full-width comma groups only full-width digits: after ASCII ones it ends a clause.
_NUMBER = r"\d++(?:[.．]\d++|(?<!\d{4})(?:,|(?<=[０-９])，)\d{3}(?!\d))*+"
_UNBROKEN = regex.compile(rf"{_NUMBER}|(?:[\p{{Latin}}&&\p{{L}}]\p{{M}}*+)++", regex.V1)
_SENTENCE_MARK = regex.compile(r"[。｡]|[！？!?]+")
_CLUSTER = regex.compile(r"\X")


def gap_rules(text: str) -> tuple[NDArray[np.intp], NDArray[np.int8]]:
    """The offset of each character that is not white space, and the rule for the gap after it."""
    before = np.full(len(text) + 1, FREE, np.int8)  # later rules override earlier ones
    for mark in _SENTENCE_MARK.finditer(text):
        before[[mark.start(), mark.end()]] = CUT
    for address in _ADDRESS.finditer(text):
        before[[address.start(), address.end()]] = CUT
        before[address.start() + 1 : address.end()] = JOIN
    for pattern in (_UNBROKEN, _CLUSTER):
        for match in pattern.finditer(text):
            start, end = match.span()
            if end - start > 1:
                before[start + 1 : end] = JOIN
    is_space = np.fromiter(map(str.isspace, text), bool, len(text))
    before[np.append(is_space, True)] = CUT
    offsets = np.flatnonzero(~is_space)
    return offsets, before[offsets + 1]
