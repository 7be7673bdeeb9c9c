"""The word lists of a task's corpora, and the form in which stages hand them on."""

import json
from collections.abc import Iterable
from pathlib import Path

from judou.runtime.segment.entries import read_entries

_FILE = "word_lists.json"


def save_word_lists(files: Iterable[Path], folder: Path) -> None:
    """Write the entries of all these lists, in order."""
    entries = [entry for file in files for entry in read_entries(file)]
    (folder / _FILE).write_text(json.dumps(entries, ensure_ascii=False), "utf-8")


def load_word_lists(folder: Path) -> list[tuple[str, float | None]]:
    """Each word that `save_word_lists` wrote, with its frequency if it has one."""
    return [(word, frequency) for word, frequency in json.loads((folder / _FILE).read_bytes())]
