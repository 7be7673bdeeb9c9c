"""One line of a dictionary file: `word [frequency] [tag]`, as in jieba. A line with two readings is refused."""

import re
from typing import NamedTuple

import regex

from ...errors import JudouError


class Entry(NamedTuple):
    word: str
    frequency: float | None = None


# Parts of speech and entity types: those of jieba, ICTCLAS, the Chinese Treebank, Universal Dependencies and LAC.
_TAG = regex.compile(
    r"(?i:[a-z][1-9]?|[abdmnrtvz]g|a[dns]|df|mq|n[dhilnrstwxz][1-9]?|nr(?:fg|t|f|j)|nsf|r[rz]|u[dgjlvz]|v[acdeinqv]|xc"
    r"|w[ps]|eng|ba|c[cds]|de[cgrv]|dt|etc|fw|ij|jj|l[bc]|msp|nn[ps]|o[dn]|p[nu]|s[bp]|ad[jpv]|aux|[cs]conj|det|intj"
    r"|noun|num|part|pron|propn|punct|sym|verb|per|person|loc|gpe|org|time)|\p{Han}{0,3}[名动動容副量代介连連助]词"
    r"|\p{Han}{0,3}[名動容副量代介連助]詞|[人地专專]名|机构名?|機構名?|成[语語]"
)
# After other letters most tags could end a phrase, as in `vitamin c` and `real time`.
_TAG_OF_FOREIGN_WORD = regex.compile(r"n[rstxz]?|eng|\p{Han}+")
_PRODUCT_SUFFIX = regex.compile(r"(?i)air|app|lite|max|mini|plus|pro|se|ultra")
_NUMBER = regex.compile(r"\d+(?:\.\d+)?")
_FREQUENCY = regex.compile(rf"{_NUMBER.pattern}(?:[eE][-+]?\d+)?")  # as a spreadsheet may write it
_CHINESE = regex.compile(r"\p{Han}")
_CHINESE_BESIDE_SPACE = regex.compile(r"\p{Han}\W*\s|\s\W*\p{Han}")
_QUOTED = regex.compile(r'"((?:[^"]|"")+)"(\s.*)?')
_COMMENT = regex.compile(r"(?:#+|//+)(?:\s.*)?|[-=#*]{3,}|[,;\s]+")  # or a rule, or a spreadsheet's empty row
_MARKUP = regex.compile(r"""[#"“‘「\[\]{}<;`]|//|\*\*|-+$|'.*'|[-*•+]\s|.*\s(?:#|//)|[【〔〖『［•·●■◆★]""")
_NUMBERED = regex.compile(
    r"\d+[.)）、](?:\s|\p{Han})|\d+\s+\p{Han}|[①-⒛❶-➓㈠-㈩]|[(（](?:\d+|[一二三四五六七八九十]+)[)）]"
)
_HASH_WORD = regex.compile(r"#[^#\s]+#(?!\S)|#[!-~]+\s+\d")  # a topic, or `#include` with a frequency
_COLUMNS = regex.compile(
    r"[;|；、]|[,，](?!(?<=(?<![A-Za-z\d])\d{1,3}(?:.\d{3})*.)\d{3}(?!\d))"
    r"|\p{Han}[/_:：=]|[/_:：=](?:n[rstxz]?|eng|N[NR])$|[A-Za-z][:：=]\d+$|\s\d+\s+(?:n[rstxz]?|eng)\s"
)
_GLUED_TAG = regex.compile(r"(?=.*\p{Han}).*[/_](\w+)")
_WHOLE_LINE = regex.compile(r".*\t.*|.*\p{Han} +\d+ +([a-z]+)")
_ORDINARY = re.compile(r"([\u4e00-\u9fff]+)(?:[ \t](\d+)(?: [a-z]{1,2}(?<!se)|\t\w+)?)?")

_WRITE = 'Write `word frequency tag` with spaces or tabs, and put a word that holds spaces or signs in "double quotes".'


def parse_line(line: str) -> Entry | None:
    """The line's entry, or None for a comment. The line is not blank, and has no indent."""
    if ordinary := _ORDINARY.fullmatch(line):  # nearly every line of a large file
        word, frequency = ordinary.groups()
        return Entry(word, float(frequency) if frequency else None)
    if _COMMENT.fullmatch(line):
        return None
    if quoted := _QUOTED.fullmatch(line):
        return Entry(bare_word(quoted[1].replace('""', '"').strip()), _frequency((quoted[2] or "").split()))
    if _NUMBERED.match(line.partition("\t")[0]):
        raise JudouError(f"starts with a number. If it only counts the lines, delete it. {_WRITE}")
    if _MARKUP.match(line.partition("\t")[0]) and not _HASH_WORD.match(line):
        raise JudouError(f"has quotes, markup or a comment. A comment is a line that starts with `# `. {_WRITE}")
    return _tabbed(line) if "\t" in line else _spaced(line.rstrip())


def bare_word(word: str) -> str:
    """The word, unless it is plainly a whole line with its frequency and tag."""
    if (line := _WHOLE_LINE.fullmatch(word)) and (line[1] is None or _TAG.fullmatch(line[1])):
        raise JudouError("has a frequency or a tag inside the word. Give the word alone.")
    return word


def category_of(line: str) -> str | None:
    """A Chinese word that stands alone after a tab, but for tags. It may be a category, or a second entry."""
    fields = line.strip().partition("\t")[2].replace('"', " ").split()
    others = [field for field in fields if not is_tag(field)]
    return others[0] if len(others) == 1 and _ends_in_chinese(others[0]) else None


def is_number(field: str) -> bool:
    """Whether a column could be a frequency."""
    return bool(_NUMBER.fullmatch(field))


def is_tag(field: str) -> bool:
    """Whether a column is a well-known part of speech."""
    return bool(_TAG.fullmatch(field))


def _frequency(fields: list[str]) -> float | None:
    unquoted = (field.strip('"') for field in fields)
    return next(map(float, filter(_FREQUENCY.fullmatch, unquoted)), None)


def _tabbed(line: str) -> Entry:
    word, _, rest = line.partition("\t")
    word, fields = word.rstrip(), rest.split()
    others = [field for field in fields if not is_number(field) and not is_tag(field)]
    if (is_number(word) and others) or (word.isascii() and is_tag(word) and any(map(_CHINESE.match, others))):
        raise JudouError(f"starts with a number or a tag. The word must be the first column. {_WRITE}")
    if sum(map(_ends_in_chinese, others)) > 1 and _frequency(fields) is None:
        raise JudouError(f"seems to have several words. Give each a line of its own. {_WRITE}")
    # In `word 5<tab>n` and `word n<tab>5`, the word has ended before the tab.
    head, *around = word.split() + fields[:1]
    if (
        fields
        and len(around) == 2
        and _ends_in_chinese(head)
        and any(map(is_number, around))
        and any(map(is_tag, around))
    ):
        return Entry(head, _frequency(around))
    return Entry(bare_word(word), _frequency(fields))


def _spaced(line: str) -> Entry:
    word, frequency, tagged = line, None, False
    head, last = _split_last(line)
    if head and is_number(last):
        word, frequency = head, float(last)
        if "." in last and not _ends_in_chinese(word):
            raise _ambiguous(last)
    elif head and _split_last(head)[0] and is_number(_split_last(head)[1]):
        word, number = _split_last(head)
        frequency, tagged = float(number), True
        if not _is_tag_after_frequency(word, last):
            raise _ambiguous(f"{number} {last}")
    if not tagged:
        word = _without_tag(word, has_frequency=frequency is not None)
    glued = _GLUED_TAG.fullmatch(word)
    if _COLUMNS.search(word if frequency is None else word[-1]) or (glued and glued[1].islower() and is_tag(glued[1])):
        raise JudouError(f"seems to have columns, or several words. {_WRITE}")
    return Entry(word, frequency)


def _is_tag_after_frequency(word: str, last: str) -> bool:
    """Any name may be a tag there, but `Windows 11 Pro` and `第 3 章` are words."""
    if _PRODUCT_SUFFIX.fullmatch(last) or not last.replace("_", "").isalnum():
        return False
    if last.islower() or (is_tag(last) and len(last) > 1):
        return True
    return _ends_in_chinese(word) and (last.isupper() or (len(last) > 1 and _ends_in_chinese(last)))


def _without_tag(text: str, has_frequency: bool) -> str:
    """For a line with no frequency, or for what stands before it."""
    word, last = _split_last(text)
    if not word or is_number(last):
        return text
    if _ends_in_chinese(word):
        known = is_tag(last) and not (len(last) == 1 and last.isupper())
        if known and not _PRODUCT_SUFFIX.fullmatch(last) and not _CHINESE_BESIDE_SPACE.search(word):
            return word
    elif is_tag(last) and _TAG_OF_FOREIGN_WORD.fullmatch(last):
        return word
    could_be_tag = (last.isupper() and len(last) > 1 and is_tag(last)) or (
        not has_frequency and last.isascii() and last.islower()
    )
    if could_be_tag or _CHINESE_BESIDE_SPACE.search(text) or _COLUMNS.search(word[-1]):
        raise _ambiguous(last)
    return text


def _split_last(text: str) -> tuple[str, str]:
    *head, last = text.rsplit(None, 1)
    return "".join(head), last


def _ends_in_chinese(text: str) -> bool:
    return bool(_CHINESE.match(text[-1]))


def _ambiguous(part: str) -> JudouError:
    return JudouError(f"can be read in two ways: `{part}` may or may not be part of the word. {_WRITE}")
