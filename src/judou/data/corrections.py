"""The form in which stages hand on corrections and terms."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from judou.data.stored_sentences import open_sets
from judou.runtime.segment.entries import read_entries
from judou.tasks import TASKS
from judou.tasks.correction import Correction, PhraseFinder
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


def read_terms(files: Iterable[Path]) -> list[str]:
    """The terms of these lists that could be one word. A frequency of 0 removes an earlier term."""
    frequencies = {word: frequency for file in files for word, frequency in read_entries(file)}
    return [word for word, frequency in frequencies.items() if frequency != 0 and len(word.split()) == 1 < len(word)]


def save_terms(files: Iterable[Path], folder: Path) -> None:
    """Write the terms of these lists."""
    (folder / _TERMS).write_text(json.dumps(read_terms(files), ensure_ascii=False), "utf-8")


def load_terms(folder: Path) -> list[Correction]:
    """Each term that `save_terms` wrote and the corrections do not overrule, as a text that is one word."""
    terms = json.loads((folder / _TERMS).read_bytes())
    overruled = overruled_terms(terms, load_corrections(folder))
    return [_as_correction(term) for term in terms if term not in overruled]


def overruled_terms(terms: Sequence[str], corrections: Sequence[Correction]) -> dict[str, str]:
    """The terms that the corrections split more often than they keep them whole, each with one such place."""
    finder, votes, places = PhraseFinder(map(_as_correction, terms)), Counter[str](), {}
    for correction in corrections if terms else ():
        wanted = [1, *correction.wanted()]
        for start, stop, phrase in finder.anywhere(correction.sentence):
            inside, term = wanted[start + 1 : stop], phrase.sentence.words[0]
            if wanted[start] == wanted[stop] == 1 and 1 in inside:
                votes[term] -= 1
                places[term] = correction.sentence.place
            elif wanted[start] == wanted[stop] == 1 and None not in inside:
                votes[term] += 1
    return {term: place for term, place in places.items() if votes[term] < 0}


def _as_correction(term: str) -> Correction:
    return Correction(SegmentedSentence([term], [], "", 0), [True] * len(term))


def context_of(folder: Path) -> Sequence[Sequence[Sentence]]:
    """The text on which a model that learns corrections is to keep its other answers. Dev and test are none of it."""
    return open_sets(folder, "raw", "train")
