"""The case of a Vietnamese syllable inside a sentence, and whether text is in ALL CAPS."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

# What a punctuator predicts. OTHER is all capitals, as in `UBND`, or a spelling such as `iPhone`.
LOWER, TITLE, OTHER = range(3)
CASES = 3
# Two more labels, for what training text leaves open: a sentence's first word has a capital in any case.
LOWER_OR_TITLE, UNKNOWN = 3, 4

# A word is in ALL CAPS text if none of so many words before and after it has a small letter.
WORDS_BEFORE, WORDS_AFTER = 20, 7


@lru_cache(1 << 17)
def case_of(word: str) -> int:
    """The case in which a word is typed; UNKNOWN for a number."""
    if word == word.lower():
        return UNKNOWN if word == word.upper() else LOWER
    return TITLE if word == word.capitalize() else OTHER


def case_labels(sentence: Sequence[str]) -> list[int]:
    """The case of each word. A sentence with no capital, or with only capitals, tells nothing."""
    joined = "".join(sentence)
    if joined in (joined.lower(), joined.upper()):
        return [UNKNOWN] * len(sentence)
    cases = list(map(case_of, sentence))
    first = first_spoken(sentence)
    cases[first] = LOWER_OR_TITLE if cases[first] == TITLE else cases[first]
    return cases


def first_spoken(sentence: Sequence[str]) -> int:
    """The place of the word that opens a sentence, after any dash or quote."""
    return next((place for place, word in enumerate(sentence) if any(map(str.isalnum, word))), 0)


def spelt(word: str, case: int, spellings: Mapping[str, str]) -> str:
    """A lower-case word in this case, unless that would change more than its case."""
    if case == LOWER:
        return word
    known = spellings.get(unicodedata.normalize("NFC", word), "") if case == OTHER else ""
    choices = (known, word.upper() if case == OTHER else word.capitalize())
    return next((each for each in choices if len(each) == len(word) and each.lower() == word), word)


def in_all_caps(words: Sequence[str], since_small: int = WORDS_BEFORE) -> tuple[list[bool], list[int]]:
    """Whether each word is in ALL CAPS text, and for each how many words have passed since a small letter.

    `since_small` is that count before the first word.
    """
    flags, counts = [False] * len(words), []
    for index, word in enumerate(words):
        if word != word.upper():
            if since_small:
                start = max(index - WORDS_AFTER, 0)
                flags[start:index] = [False] * (index - start)
            since_small = 0
        else:
            flags[index] = since_small >= WORDS_BEFORE
            since_small += 1
        counts.append(since_small)
    return flags, counts
