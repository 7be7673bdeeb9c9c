"""A user's dictionary: words that decoding must keep whole."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..errors import JudouError
from ..text.codes import inside
from ..text.gaps import CUT, JOIN, Gaps
from .arguments import many_texts
from .trie import Trie

LONGEST_ENTRY = 200

Source = Iterable[str] | str | os.PathLike[str]

# jieba's `word [frequency] [tag]`. A tag with no frequency is in lower case, so that `Blue Fern` is one word.
_ENTRY = re.compile(r"(.+?)(?:\s+(\d+)(?:\s+[A-Za-z_]+)?|\s+[a-z]+)?")
_SPREADSHEET_ROW = re.compile(r"[^\d,;|]+[,;|](?:\d*[,;|])?(?:\d+|[a-z]+|)")


class Dictionary:
    def __init__(self, words: frozenset[str]) -> None:
        self.words = words
        self._trie = Trie(words)

    def constrain(self, gaps: Gaps) -> None:
        """Of entries that overlap, the leftmost wins, and then the longest. None may end where the rules join."""
        may_end = gaps.rules != JOIN
        lengths = self._trie.longest(gaps.codes, np.append(True, may_end)[:-1], may_end)
        starts = np.flatnonzero(lengths != 0)
        stops = starts + lengths.take(starts)
        # A match that no earlier one reaches wins outright; only the others need a look, in order.
        contested = np.flatnonzero(np.maximum.accumulate(stops)[:-1] > starts[1:]) + 1
        lost, reach, last = [], 0, -1
        columns = (contested, starts.take(contested), stops.take(contested), stops.take(contested - 1))
        for index, start, stop, stop_before in zip(*(column.tolist() for column in columns), strict=True):
            if index - 1 != last:
                reach = stop_before
            last = index
            if start < reach:
                lost.append(index)
            else:
                reach = stop
        starts, stops = np.delete(starts, lost), np.delete(stops, lost)
        np.putmask(gaps.rules, inside(starts, stops - 1, len(gaps.rules)), JOIN)
        gaps.rules[starts - 1] = gaps.rules[stops - 1] = CUT  # index -1 is the text's end, which is a cut anyway


def read_entries(source: Source) -> frozenset[str]:
    """The words of a list, or of a file."""
    if isinstance(source, str | os.PathLike):
        return frozenset(_file_entries(Path(source)))
    return frozenset(_checked(word, "The dictionary") for word in map(str.strip, many_texts(source)) if word)


def _file_entries(path: Path) -> Iterable[str]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise JudouError(f"Cannot read the dictionary {path}: {error.strerror}. Give a file or a list.") from error
    except UnicodeDecodeError as error:
        raise JudouError(f"The dictionary {path} is not UTF-8. Convert it first, as with `iconv`.") from error
    for number, line in enumerate(map(str.strip, lines), 1):
        if entry := _ENTRY.fullmatch(_checked(line, f"{path}, line {number}")):
            if _SPREADSHEET_ROW.fullmatch(line):
                raise JudouError(f"{path}, line {number}: separate `word frequency tag` by spaces or tabs: {line!r}.")
            if entry[2] is None or int(entry[2]):  # to jieba, a frequency of 0 means "not a word"
                yield entry[1]


def _checked(entry: str, place: str) -> str:
    if len(entry) > LONGEST_ENTRY or "\n" in entry or "\0" in entry:
        raise JudouError(f"{place}: an entry is one line of at most {LONGEST_ENTRY} characters, not {entry[:30]!r}.")
    return entry
