"""Reads the words of a user's dictionary from a list, a mapping of frequencies, or a file."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from numbers import Real
from pathlib import Path
from typing import IO, Any

from ...errors import JudouError
from ...text.decoding import CONVERT_IT, decode
from ..arguments import many_texts, one_text
from .entry_lines import Entry, bare_word, category_of, is_number, is_tag, parse_line

LONGEST_ENTRY = 200
_LONGEST_LINE = 5 * LONGEST_ENTRY

Source = Iterable[str] | Mapping[str, float | None] | str | os.PathLike[str] | IO[Any]

# Files that were joined end to end have a BOM in the middle, and words copied from the web have the others.
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060]")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")
_WORD_COLUMN = r'"?(?:(?:key)?words?|terms?|entry|[词詞][语語条條汇彙]?|单词|單詞|关键词|關鍵詞|术语|術語)"?'
_OTHER_COLUMN = (
    r'"?(?:freq|frequency|count|weight|tag|pos|flag|nature|type|label|category|id'
    r'|[词詞][频頻性]|[频頻][率次数數]|次[数數]|[权權]重|标签|標籤|类别|類別|分[类類]|[类類]型|序号|序號)"?'
)
_HEADER = re.compile(rf"(?i){_WORD_COLUMN}(?:\s+{_OTHER_COLUMN})+(?:\t\D*|\s*)")
_DOUBTFUL_HEADER = re.compile(
    rf'(?i)(?!"){_WORD_COLUMN}\s*|(?:{_OTHER_COLUMN}\s+)+(?:{_WORD_COLUMN}|{_OTHER_COLUMN})(?:\s.*)?'
    rf'|[^\t"]+\t{_OTHER_COLUMN}\s*'
)
_TOTAL = re.compile(r"(?i)totals?|sum|合[计計]|[总總][计計]")
_NO_WORD = re.compile(r"\t\s*\d+(?:\t.*|\s*)")


def read_entries(source: Any) -> Iterable[Entry]:
    """The entries of a `Source`, in order."""
    if isinstance(source, str | os.PathLike):
        try:
            return file_entries(io.BytesIO(Path(source).read_bytes()), os.fspath(source))
        except OSError as error:
            raise JudouError(
                f"Cannot read the dictionary {source}: {error.strerror}. Give a file or a list."
            ) from error
    if callable(getattr(source, "read", None)):
        return file_entries(source, str(getattr(source, "name", "The dictionary")))
    if isinstance(source, Mapping):
        return _listed_entries(starmap(_mapped_entry, source.items()))
    return _listed_entries(map(Entry, many_texts(source)))


def _mapped_entry(word: str, frequency: Any) -> Entry:
    if not isinstance(frequency, Real | None):
        raise TypeError(
            f"The frequency of {word!r} must be a number or None, not a {type(frequency).__name__}. "
            'Is this a table? Give one column, as in table["word"].'
        )
    return Entry(one_text(word), None if frequency is None else float(frequency))


def _listed_entries(entries: Iterable[Entry]) -> Iterator[Entry]:
    for number, (word, frequency) in enumerate(entries, 1):
        try:
            yield Entry(bare_word(_checked(_INVISIBLE.sub("", word).strip())), frequency)
        except JudouError as error:
            raise JudouError(f"The dictionary, entry {number}: {word[:40]!r} {error}") from None


def file_entries(file: Any, name: str) -> list[Entry]:
    """The entries of an open file, which messages call `name`."""
    lines = io.StringIO(_INVISIBLE.sub("", _text(file, name)), newline=None).read().split("\n")
    entries: list[Entry] = []
    first, has_header = 0, False
    categories: dict[tuple[str, str], int] = {}  # each word and what may be its category, with their line

    def refusal(index: int, cause: object) -> JudouError:
        return JudouError(f"{name}, line {index + 1}: {lines[index][:40]!r} {cause}")

    for index, line in enumerate(lines):
        if _HEADER.fullmatch(line.lstrip()):  # anywhere, since files may have been joined
            if entries and not has_header and all(entry.frequency is None for entry in entries):
                raise refusal(first, f"may be a title, above the header in line {index + 1}. Delete one of the two.")
            has_header = True
            continue
        try:
            entry = _line_entry(line)
        except JudouError as error:
            raise refusal(index, error) from None
        if entry is None:
            continue
        if not entries:
            first = index
            if not has_header and _may_be_header(line.lstrip(), filter(str.strip, lines[index + 1 :])):
                raise refusal(
                    index,
                    'seems to be a header or a title. Delete it, or put the word in "double quotes" if it is one.',
                )
        elif _TOTAL.fullmatch(entry.word) and _is_total(entry, entries):
            raise refusal(index, "seems to be the total of the frequencies. Delete it.")
        if entry.frequency is None and not has_header and (category := category_of(line)):
            categories.setdefault((entry.word, category), index)
        entries.append(entry)
    words_in = Counter(category for _, category in categories)
    lone = [index for (_, category), index in categories.items() if words_in[category] == 1]
    if len(lone) * 2 > len(categories):  # real categories repeat
        raise refusal(
            lone[0],
            "may hold two words. Give each a line of its own. If the second is a category, "
            "make `word category` the file's first line.",
        )
    return entries


def _line_entry(line: str) -> Entry | None:
    if len(line) > _LONGEST_LINE:
        raise _too_long()
    if _NO_WORD.fullmatch(line):
        raise JudouError("has no word in its first column.")
    entry = parse_line(line.lstrip()) if line.strip() else None
    if entry:
        _checked(entry.word)
    return entry


def _text(file: Any, name: str) -> str:
    try:
        content = file.read()
    except UnicodeDecodeError as error:  # the caller opened it as text
        raise JudouError(f"{name} is not valid {error.encoding}. {CONVERT_IT}") from error
    return content if isinstance(content, str) else decode(content, name)


def _may_be_header(line: str, later_lines: Iterable[str]) -> bool:
    """It names a column, or its second column is empty or a name where all later lines have a value or a number."""
    if _DOUBTFUL_HEADER.fullmatch(line):
        return True
    own, later = _second_column(line), map(_second_column, later_lines)
    if line.startswith('"') or is_tag(own) or is_number(own):
        return False
    fitting = [is_number(cell) if own else bool(cell) for cell in later]
    return len(fitting) > (0 if own else 2) and all(fitting)


def _second_column(line: str) -> str:
    return "".join(line.split("\t")[1:2]).strip()


def _is_total(row: Entry, above: list[Entry]) -> bool:
    return len(above) > 1 and row.frequency == sum(entry.frequency or 0 for entry in above) > 0


def _checked(word: str) -> str:
    if len(word) > LONGEST_ENTRY:
        raise _too_long()
    if _CONTROL.search(word):
        raise JudouError("has a tab, a line break or another control character inside the word. Give the word alone.")
    return word


def _too_long() -> JudouError:
    return JudouError(f"is too long. An entry has at most {LONGEST_ENTRY} characters.")
