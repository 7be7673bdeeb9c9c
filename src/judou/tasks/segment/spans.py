"""Between Chinese words and the spans that a user marks."""

import re
from collections.abc import Sequence
from itertools import accumulate

from judou.tasks.correction import Correction, Span
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.gaps import CUT, JOIN, find_gaps

_HAN = "[\u3400-\u9fff]"
_SPACED_CHINESE = re.compile(rf"{_HAN}\s+(?:{_HAN}|[，。！？、])")
_GLUED = re.compile(rf"{_HAN}{{2}}(?:[，。！？；,/|]{_HAN}|{_HAN}{{2}}[，。！？])")
_MARK = re.compile(r"(?:(?<!\d)|(?!.\d))([,，、；：“”「」《》（）])\1*")  # not between digits
_RUN_ON = re.compile(rf"{_HAN}{{16}}")
_ONE_WORD = re.compile(r"\w{1,8}")
# Chinese characters to a token, on average. Words have under two, and clauses with spaces between them four or more.
_SURELY_WORDS, _PERHAPS_WORDS = 2.5, 5


def correction_of(text: str, spans: Sequence[Span], file: str, line: int) -> Correction:
    """Each span is a word, or several with spaces between them. The text loses its white space.

    Few people type a space before a comma, so among several words a mark is a word of its own.
    """
    kept = list(accumulate((not character.isspace() for character in text), initial=0))
    joined = "".join(text.split())
    edges, known, rules = {len(joined)}, [False] * len(joined), find_gaps(joined).rules
    for span in spans:
        start, stop = kept[span.start], kept[span.stop]
        words = text[span.start : span.stop].split()
        edges.update(accumulate(map(len, words), initial=start))
        if len(words) > 1:
            ends = accumulate(map(len, _MARK.sub(r" \g<0> ", " ".join(words)).split()), initial=start)
            edges.update(end for end in ends if rules[end - 1] != JOIN)
            edges.update(place + 1 for place in range(start, stop) if rules[place] == CUT)
        known[max(start - 1, 0) : stop] = [True] * (stop - max(start - 1, 0))
    # Latin words run together without their space, and then no model may part them.
    for end in accumulate(map(len, text.split())):
        known[end - 1] &= bool(rules[end - 1] != JOIN)
    decisions = [int(place in edges) for place in range(1, len(joined) + 1)]
    return Correction(SegmentedSentence([joined], [], file, line).with_decisions(decisions), known)


def is_segmented(line: str, among_partial: bool) -> bool:
    """Whether its spaces part its words. Raw text has spaces too, so it takes more of them where it may be such."""
    most = _SURELY_WORDS if among_partial or _GLUED.search(line) else _PERHAPS_WORDS
    if _RUN_ON.search(line) or len(re.findall(_HAN, line)) > most * len(line.split()):
        return False
    return bool(_SPACED_CHINESE.search(line) if among_partial else " " in line or _ONE_WORD.fullmatch(line))


def forbidden_places(correction: Correction) -> list[int]:
    """The gaps at which it wants a cut where the rules join, or the reverse."""
    pairs = zip(correction.wanted(), find_gaps("".join(correction.sentence.words)).rules.tolist(), strict=True)
    return [place for place, pair in enumerate(pairs) if pair in ((1, JOIN), (0, CUT))]
