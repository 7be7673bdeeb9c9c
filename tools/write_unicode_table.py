"""Writes the kernel's table of character kinds from the `regex` package, which the NumPy rules use.

Run it after an upgrade of `regex` that brings a new version of Unicode. A test tells you when.
"""

import sys
from pathlib import Path

import numpy as np
import regex

from judou.text import gaps

TARGET = Path(__file__).parents[1] / "src/judou/runtime/segment/flat/kernel/unicode_table.h"

# In the order of the bits in text.h, after those of `gaps.KINDS`.
_CLASSES = [
    r"\d",
    gaps.CASED,
    gaps.UNCASED,
    r"\p{Lu}",
    r"\p{M}",
    r"[\p{Latin}&&\p{L}]",
    "[@＠/／.．]",
    r"\p{Extended_Pictographic}",
    r"\p{InCB=Consonant}",
    r"\p{InCB=Linker}",
    r"\p{InCB=Extend}",
]
_BREAKS = ["CR", "LF", "Control", "Extend", "ZWJ", "RI", "Prepend", "SpacingMark", "L", "V", "T", "LV", "LVT"]
_FIRST_BIT, _BREAK_SHIFT, _PER_LINE = 5, 16, 6


def table() -> str:
    """The header's text: where each run of characters of one kind starts, and the kind."""
    codes = np.arange(sys.maxunicode + 1)
    everything, kinds = "".join(map(chr, codes)), gaps.KINDS.take(codes, mode="clip").astype(np.uint32)
    values = {members: 1 << bit for bit, members in enumerate(_CLASSES, _FIRST_BIT)}
    values |= {rf"\p{{GCB={name}}}": number << _BREAK_SHIFT for number, name in enumerate(_BREAKS, 1)}
    for members, value in values.items():
        for run in regex.finditer(f"{members}+", everything, regex.V1):
            kinds[run.start() : run.end()] |= value
    runs = [f"{{0x{start:x},0x{kinds[start]:x}}}," for start in [0, *np.flatnonzero(np.diff(kinds)) + 1]]
    lines = (" ".join(runs[first : first + _PER_LINE]) for first in range(0, len(runs), _PER_LINE))
    return "/* Written by tools/write_unicode_table.py. Do not edit. */\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(table(), "utf-8")
