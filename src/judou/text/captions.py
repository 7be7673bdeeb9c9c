"""What in a caption file is not speech. Training and `judou punctuate` go by the same signs."""

import re
from collections.abc import Sequence

SRT_TIMES, VTT_TIMES = "00:00:01,000 --> 00:00:03,500", "00:01.000 --> 00:03.500"  # examples, for messages

_TIME = r"\d++(?:[:.,，]\d++){1,3}"
TIMES = re.compile(rf"{_TIME}\s*+-[ -]?\s?>\s*+{_TIME}")
VTT_BLOCK = re.compile(r"WEBVTT|(?:NOTE|STYLE|REGION)\b")
STYLING = re.compile(r"<rt>[^<>]*+|</?\w[^<>]*+>|\{(?:\\|/?[biu]\}|[A-Za-z]:)[^{}\n]*+\}?")
LINE_BREAK = re.compile(r"(?i:<br ?/?>|\\N)")
SOUND = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)|【[^【】]*+】|（[^（）]*+）|^\*[^*\n]++\*$|[♪♫]", re.MULTILINE)
NAMED = re.compile(r"^[^:：.,?!。，？！]{1,40}(?::\s+|：\s*)(?=\S)")

_LIKE_TIMES = re.compile(r"^\W*+\d++:\d\d(?::\d\d)?[.,]\d{3}|\d\s*+-->|-->\s*+\d++:")
_MOSTLY_NAMED = 0.7  # of the cues


def has_spoilt_times(line: str) -> bool:
    """Whether the line was meant for a cue's times. It would pass for the text of the cue before."""
    return bool(_LIKE_TIMES.search(STYLING.sub("", line))) and not TIMES.match(line)


def are_named(cues: Sequence[str]) -> bool:
    """Whether most open with words and a colon. Those are then the speaker, as in a meeting's transcript."""
    return sum(bool(NAMED.match(cue)) for cue in cues) > max(1, _MOSTLY_NAMED * len(cues))
