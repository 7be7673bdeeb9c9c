"""Between Vietnamese marks and the spans that a user marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judou.errors import JudouError
from judou.tasks.base import Draft
from judou.tasks.correction import Correction, Span
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.text.marks import LABELS, MARKS, SENTENCE_ENDS, Word, read_words
from judou.text.syllables import split_syllables

if TYPE_CHECKING:
    from judou.runtime.punctuate.punctuator import Mark

_TOKEN = re.compile(r"\S+")


def correction_of(text: str, spans: Sequence[Span], file: str, line: int) -> Correction:
    """Within a span, the marks are as typed. A tag names the mark after the span's last syllable."""
    starts, stops, words = [], [], []
    for token, word in _spoken(text):
        starts.append(token.start())
        stops.append(token.end())
        words.append(word)
    labels, known = [word.typed for word in words], [False] * len(words)
    for span in spans:
        # A span over a mark alone is about the syllable before it.
        stop = bisect_left(starts, span.stop)
        start = max(min(bisect_right(stops, span.start), stop - 1), 0)
        known[start:stop] = [True] * (stop - start)
        if span.tag and span.tag.upper() not in LABELS:
            raise JudouError(f"the tag {span.tag[:20]!r} is no mark. Use one of {', '.join(LABELS)}")
        if span.tag and stop:
            labels[stop - 1] = span.tag.upper()
    if words and labels[-1] not in SENTENCE_ENDS:  # the text was cut short, and `restore` always ends it with a mark
        known[-1] = False
    return Correction(PunctuatedSentence([word.core for word in words], labels, file, line), known)


def draft_of(text: str, marks: Sequence["Mark"]) -> Draft:
    """The draft of a text whose tokens get these marks. Its words are the tokens, less any marks that are typed."""
    tokens = list(_TOKEN.finditer(text))
    words = [token[0].rstrip("".join(MARKS.values())) or token[0] for token in tokens]
    spans = [Span(*token.span(), mark.label) for token, mark in zip(tokens, marks, strict=True)]
    sentence = PunctuatedSentence(words, [mark.label for mark in marks], "", 0)
    return Draft(sentence, spans, [mark.confidence for mark in marks])


def is_punctuated(line: str, among_partial: bool) -> bool:
    """Whether it has its marks. Beside lines with braces, it must have a final one."""
    labels = [word.typed for _, word in _spoken(line)]
    return any(label in SENTENCE_ENDS for label in labels[-1:]) or (not among_partial and bool(set(labels) - {"O"}))


def _spoken(text: str) -> list[tuple[re.Match[str], Word]]:
    """Each spoken syllable, with the token that holds it."""
    tokens = list(_TOKEN.finditer(text))
    split = split_syllables([token[0] for token in tokens])
    holders = [token for token, pieces in zip(tokens, split, strict=True) for _ in pieces]
    words = read_words([piece for pieces in split for piece in pieces])
    return [(token, word) for token, word in zip(holders, words, strict=True) if word.spoken]
