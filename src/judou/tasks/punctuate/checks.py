"""The checks of each Vietnamese sentence."""

import unicodedata

import regex

from judou.tasks.checks import HAN, LETTER, NUMBERED, Check, layout_check
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS

_VIETNAMESE = regex.compile(r"[ăđĩũơư\u1ea0-\u1ef9\u0306\u0309\u031b\u0323]", regex.IGNORECASE)
_ACCENT = regex.compile(r"\p{M}")
_SYLLABLE = regex.compile(r"\d.*|(?:ngh?|[cgknpt]h|tr|[b-dghk-np-tvx])?[aeiouy]{1,3}(?:ch|n[gh]|[cmnpt])?")
_PLAIN_WORD = regex.compile(r"(?![A-Z]+$)[\p{L}\p{M}]+")


def _not_vietnamese(sentence: Sentence, text: str) -> bool:
    """Many a true sentence has no letter that is Vietnamese alone, but then its words are shaped like syllables."""
    if _VIETNAMESE.search(text) or not (HAN.search(text) or len(LETTER.findall(text)) >= 12):
        return False
    bare = (_ACCENT.sub("", unicodedata.normalize("NFD", word.lower())) for word in sentence.words)
    return sum(bool(_SYLLABLE.fullmatch(word)) for word in bare) * 3 < len(sentence.words) * 2


def _not_prose(sentence: Sentence, _: str) -> bool:
    return sum(map(bool, map(_PLAIN_WORD.fullmatch, sentence.words))) * 3 < len(sentence.words) * 2


LANGUAGE_CHECK = Check("language", "the text is not Vietnamese; check --task and --encoding", _not_vietnamese, 0.5)
LABEL_CHECKS = (
    Check(
        "labels",
        f"the label is not one of {', '.join(LABELS)}",
        lambda s, _: not set(s.labels) <= set(LABELS),
        tolerated=0,
    ),
    Check("unpunctuated", "the text has no mark to learn from", lambda s, _: set(s.labels) == {"O"}, 0.9),
    NUMBERED,
    layout_check(
        "table", "the words carry tags or numbers; give plain prose, or `syllable LABEL` columns", _not_prose, 0.5
    ),
)
