"""The word lists that the fast segmenter starts from."""

import math
from collections.abc import Iterable

import numpy as np
import regex

from judou.builtin import SEGMENTER, builtin_folder
from judou.runtime.manifest import FLAT_WEIGHTS
from judou.runtime.segment.flat.features import LETTER_BITS
from judou.runtime.segment.flat.spec import LEVEL_MASK, LONGEST_WORD, LOWEST_COUNTED, UNCOUNTED
from judou.runtime.segment.flat.weights import FlatWeights
from judou.text.codes import PLANE, plane_flags

Levels = dict[str, int]  # by word

OPEN_WORDS_CREDIT = "Word lists: jieba's dictionary (Sun Junyi) and THUOCL (THUNLP). Terms: MIT."
IDEOGRAPH = r"[\u3400-\u9fff]"

_LISTABLE = regex.compile(f"{IDEOGRAPH}{{1,{LONGEST_WORD}}}")
_LEVELS_PER_NAT = 1.7


def is_listable(word: str) -> bool:
    """Whether it is of Chinese characters alone, and short enough."""
    return bool(_LISTABLE.fullmatch(word))


def levels_of(entries: Iterable[tuple[str, float | None]], earlier: Levels) -> Levels:
    """The earlier words with those of the entries that the model can list. A frequency of 0 gives a level of 0."""
    levels = dict(earlier)
    for word, count in entries:
        if count == 0:
            levels[word] = 0
        elif is_listable(word):
            level = LOWEST_COUNTED + round(_LEVELS_PER_NAT * math.log(max(count, 1))) if count else UNCOUNTED
            levels[word] = max(levels.get(word, 0), min(level, LEVEL_MASK))
    return levels


def open_words() -> Levels:
    """The open word lists, which the built-in segmenter carries."""
    known = FlatWeights.from_bytes((builtin_folder(SEGMENTER) / FLAT_WEIGHTS).read_bytes()).vocabulary
    codes = PLANE[plane_flags(IDEOGRAPH)]
    code_of = np.zeros(1 << LETTER_BITS, np.uint32)
    code_of[known.alphabet[codes]] = codes
    keys = np.concatenate([np.arange(len(known.levels), dtype=np.uint64), known.words >> 8])
    levels = np.concatenate([known.levels, known.words.astype(np.uint8) & LEVEL_MASK])
    shifts = np.arange(LONGEST_WORD, dtype=np.uint64) * LETTER_BITS
    backwards = code_of[(keys[levels > 0, None] >> shifts) % (1 << LETTER_BITS)].view(f"U{LONGEST_WORD}")[:, 0]
    return {word[::-1]: level for word, level in zip(backwards.tolist(), levels[levels > 0].tolist(), strict=True)}
