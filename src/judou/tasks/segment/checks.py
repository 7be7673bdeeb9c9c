"""The checks of each Chinese sentence."""

import re

from judou.tasks.checks import HAN, LETTER, NUMBERED, Check, layout_check
from judou.tasks.sentence import Sentence

_LABEL = re.compile(r"[A-Za-z][\w-]*|\d", re.ASCII)
_COMMON_HAN = "[\u3400-\u9fff]"  # for `re`, which searches a large corpus several times faster
_AFFIX = re.compile(rf"""{_COMMON_HAN}[/_#|('"]| [/|] """)
_CLAUSE = re.compile(rf"{_COMMON_HAN}{{5,}}\W?")
_UNSEGMENTED = re.compile(
    rf"{_COMMON_HAN}{{2}}(?:[，。！？；,/|]{_COMMON_HAN}|{_COMMON_HAN}{{2}}(?:[。！？]|{_COMMON_HAN}{{12}}))"
)

_NO_SPACES = "the words are not separated by spaces; give unlabelled text as --raw"


def _not_chinese(_: Sentence, text: str) -> bool:
    return not HAN.search(text) and len(LETTER.findall(text)) >= 2


def _carries_tags(sentence: Sentence, text: str) -> bool:
    """A separator that stands alone is a word too, and so counts twice."""
    return sum(len(affix) - 1 for affix in _AFFIX.findall(text)) * 2 > len(sentence.words)


LANGUAGE_CHECK = Check("language", "the text is not Chinese; check --task and --encoding", _not_chinese, 0.5)
LABEL_CHECKS = (
    Check(
        "labels",
        "the words carry tags or separators; give bare words, or word/POS with --format tagged",
        _carries_tags,
        0.3,
    ),
    Check("unsegmented", _NO_SPACES, lambda _, text: _UNSEGMENTED.search(text), 0.3),
    layout_check("clauses", _NO_SPACES, lambda _, text: _CLAUSE.fullmatch(text), 0.5),
    NUMBERED,
    layout_check(
        "table",
        "each line ends with a label; give a sentence's words alone, or a character and its B/M/E/S tag",
        lambda s, _: len(s.words) > 1 and _LABEL.fullmatch(s.words[-1]),
    ),
    layout_check(
        "characters",
        "there is a space after every character, and not only between words; give B/M/E/S tags as a second column",
        lambda s, text: 7 <= len(text) == 2 * len(s.words) - 1,
    ),
)
