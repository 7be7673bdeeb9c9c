"""The entries of a user's dictionaries, and how much context it takes to overrule one."""

from array import array
from collections.abc import Iterable
from functools import cache

from ...text.folding import fold

# Each entry in one case and width, and whether it is forced.
UserWords = dict[str, bool]

# An entry of 1, 2, 3, and 4 or more characters gives way if the model's log-odds of a boundary at either of its edges
# are no higher than this. The longer an entry is, the less likely it is to occur by chance.
LEAST_ODDS = (0.0, -2.5, -4.0, -6.0)


@cache
def folding_table() -> "array[int]":
    """Each code point of the basic plane in one case and width, where that is one character too."""
    folded = (fold(chr(code)) for code in range(0x10000))
    return array("H", (ord(to) if len(to) == 1 and to <= "\uffff" else code for code, to in enumerate(folded)))


def folded(word: str) -> str:
    """The form in which entries are compared. It is as long as the word."""
    return word.translate(folding_table())


def merged(earlier: UserWords, entries: Iterable[tuple[str, float | None]], force: bool) -> UserWords:
    """The earlier words with these. As in jieba, a frequency of 0 removes a word."""
    words = dict(earlier)
    for word, frequency in entries:
        key = folded(word.strip())
        if frequency == 0:
            words.pop(key, None)
        elif key:
            words[key] = bool(force) or words.get(key, False)
    return words
