"""What a check of each sentence of a file is, and the checks that both tasks have."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import regex

from judou.tasks.sentence import Sentence

LETTER = regex.compile(r"\p{L}")
HAN = regex.compile(r"\p{Han}")
LONG_SENTENCE = 1000

_VISIBLE = regex.compile(r"[^\p{C}\s]")
_LINE_ID = re.compile(r"[!-/:-~]*+[0-9][!-~]*+(?!\S)|[BMESI] ")


@dataclass(frozen=True)
class Check:
    """Any fault is a warning. Faults in more than `tolerated` of a file's sentences are an error."""

    name: str
    problem: str
    is_faulty: Callable[[Sentence, str], object] | None  # of a sentence and its text; None if the caller works it out
    tolerated: float = 1
    warns: bool = True


def layout_check(
    name: str, problem: str, is_faulty: Callable[[Sentence, str], object], tolerated: float = 0.9
) -> Check:
    """A check of a file's layout. Good text fails it now and then, so only a file full of failures is at fault."""
    return Check(name, problem, is_faulty, tolerated, warns=False)


DUPLICATE = Check("duplicate", "the sentence repeats an earlier one", None)
SHAPE_CHECKS = (
    Check("empty", "the sentence has no visible text", lambda _, text: not _VISIBLE.search(text), 0.5),
    Check("overlong", f"the sentence is longer than {LONG_SENTENCE:,}", lambda s, _: s.size > LONG_SENTENCE),
    DUPLICATE,
)
NUMBERED = layout_check(
    "numbered", "each line opens with an id or a label; give the text alone", lambda _, text: _LINE_ID.match(text)
)
