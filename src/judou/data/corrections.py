"""The form in which stages hand on corrections and terms."""

import json
from collections.abc import Iterable
from pathlib import Path

from judou.data.sentences import load_sets
from judou.runtime.segment.entries import read_entries
from judou.tasks import TASKS
from judou.tasks.correction import Correction
from judou.tasks.segment.sentence import SegmentedSentence
from judou.tasks.sentence import Sentence

_CORRECTIONS, _TERMS = "corrections.json", "terms.json"


def save_corrections(corrections: Iterable[Correction], folder: Path) -> None:
    """Write the corrections, in order."""
    stored = [[each.sentence.task, each.sentence, each.known] for each in corrections]
    (folder / _CORRECTIONS).write_text(json.dumps(stored, ensure_ascii=False), "utf-8")


def load_corrections(folder: Path) -> list[Correction]:
    """The corrections that `save_corrections` wrote."""
    stored = json.loads((folder / _CORRECTIONS).read_bytes())
    return [Correction(TASKS[task].sentence_type._make(fields), known) for task, fields, known in stored]


def save_terms(files: Iterable[Path], folder: Path) -> None:
    """Write the terms of these lists that could be one word. A frequency of 0 removes an earlier term."""
    frequencies = {word: frequency for file in files for word, frequency in read_entries(file)}
    terms = [word for word, frequency in frequencies.items() if frequency != 0 and len(word.split()) == 1 < len(word)]
    (folder / _TERMS).write_text(json.dumps(terms, ensure_ascii=False), "utf-8")


def load_terms(folder: Path) -> list[Correction]:
    """Each term that `save_terms` wrote, as a text that is one word."""
    terms = json.loads((folder / _TERMS).read_bytes())
    return [Correction(SegmentedSentence([term], [], "", 0), [True] * len(term)) for term in terms]


def context_of(folder: Path) -> list[list[Sentence]]:
    """The text on which a model that learns corrections is to keep its other answers. Dev and test are none of it."""
    return [text.sentences for text in load_sets(folder, "raw", "train")]
