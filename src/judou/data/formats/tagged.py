"""`word/POS`, `word_POS` and `word#POS`, and People's Daily: its line ids, bracketed compounds and pinyin."""

import re
from collections.abc import Iterable, Iterator

import regex

from judou.data.documents import Document
from judou.data.formats.request import Request
from judou.data.formats.rows import Row
from judou.tasks.sentence import Sentence

_TAG = r"[A-Za-z][A-Za-z0-9$!@%-]{0,11}"
_TAGGED = re.compile(rf"(?P<word>.+?)(?:\{{[a-z]+\d\}})?[/_#]{_TAG}(?P<closes>(?:\][/_]?{_TAG}|\]){{0,3}})")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}(?:[/_]m)?")
_HAN = regex.compile(r"\p{Han}")

# Shares of the Chinese tokens that end like a tag. Bare words have a few, such as 元/kg.
_SURELY_BARE, _SURELY_TAGGED = 0.3, 0.9


def recognises(document: Document, request: Request) -> bool:
    """Whether the words of its first lines have tags."""
    return has_tags(document, document.sample, request.raw)


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences, without their tags."""
    return request.sentences(rows(document, document.lines()), document)


def has_tags(document: Document, sample: list[tuple[int, str]], raw: bool) -> bool:
    """Whether nearly all words end in a tag. Asks for the format if only some do."""
    tokens = [(number, token) for number, line in sample for token in line.split()]
    chinese = [(number, token) for number, token in tokens if _HAN.search(token)]
    like_tagged = [(number, token) for number, token in chinese if _TAGGED.fullmatch(token)]
    if len(like_tagged) <= _SURELY_BARE * len(chinese):
        return False
    # Tags stand on marks and numbers too, and units do not.
    on_all = sum(bool(_TAGGED.fullmatch(token)) for _, token in tokens) >= _SURELY_TAGGED * len(tokens)
    if not on_all and not raw:
        number, token = like_tagged[0]
        problem = f"{token[:40]!r} may be a word with its tag, but not all words have one"
        raise document.fault(number, f"{problem}. Say which it is, with --format tagged or --format words")
    return on_all


def rows(document: Document, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """A compound gives its parts, as in the SIGHAN edition of People's Daily."""
    for number, line in lines:
        words, open_compounds = [], 0
        for token in reversed(without_line_id(line.split())):  # a bracket is the word's own unless one closes it
            parts = _TAGGED.fullmatch(token)
            if parts is None:
                raise document.fault(
                    number, f"{token[:40]!r} has no tag. Add one, or for bare words use --format words"
                )
            word = parts["word"]
            open_compounds += parts["closes"].count("]")
            while open_compounds and word.startswith("[") and len(word) > 1:
                word, open_compounds = word[1:], open_compounds - 1
            words.append(word)
        yield number, words[::-1]


def without_line_id(tokens: list[str]) -> list[str]:
    """A line's tokens, less the id that People's Daily puts first."""
    return tokens[1:] if _LINE_ID.fullmatch(tokens[0]) else tokens
