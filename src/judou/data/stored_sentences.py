"""A stored set's sentences, left on disk: raw text may be far larger than memory."""

import json
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, overload

from judou.data.sentences import Split, stored_sets
from judou.tasks import TASKS
from judou.tasks.sentence import Sentence


class StoredSentences(Sequence[Sentence]):
    """The sentences of one file that `save_sets` wrote. Each is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._path, self._starts = path, array("q")
        with path.open("rb") as file:
            about = json.loads(file.readline() + b"]}")
            end = file.tell()
            for line in file:
                self._starts.append(end)
                end += len(line)
        self._starts.pop()  # the closing brackets
        self._type = TASKS[about["task"]].sentence_type
        self.split: Split = about["split"]
        self.criterion: str = about["criterion"]

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Sentence]:
        with self._path.open("rb") as file:
            file.readline()
            yield from (self._parsed(file.readline()) for _ in self._starts)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sentence]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        with self._path.open("rb") as file:
            file.seek(self._starts[index])
            return self._parsed(file.readline())

    def _parsed(self, line: bytes) -> Sentence:
        return self._type._make(json.loads(line.rstrip(b",\r\n").decode()))


def open_sets(folder: Path, *splits: Split) -> list[StoredSentences]:
    """The sentences of the sets that `load_sets` would load."""
    return list(map(StoredSentences, stored_sets(folder, *splits)))
