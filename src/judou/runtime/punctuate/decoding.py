"""From a network's scores to a mark and a case for each word, for a whole text and for a stream alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, repeat
from typing import TypeVar

import numpy as np

from ...text.casing import LOWER
from ...text.marks import LABELS, MARKS, SENTENCE_ENDS, Word
from ...text.writing import Casing
from ..lattice import Lattice, Scores
from ..spec import Spec

Item = TypeVar("Item")

_NO_MARK = LABELS.index("O")
_TYPED = {label: np.isin(LABELS, label) for label in LABELS}
_MARKS = [MARKS[label] for label in LABELS]
_ENDS = np.isin(LABELS, SENTENCE_ENDS)


class Decoder:
    """Scores are (spoken words, columns): the marks, and then the cases if the model has them."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._has_crf = spec, bool(np.any([spec.start, *spec.transitions, spec.end]))
        self._bias = spec.mark_bias * (np.arange(len(LABELS)) == _NO_MARK)
        self.spellings = spec.spellings or {}

    def emissions(self, words: Sequence[Word], scores: Scores, final_mark: bool | None) -> Scores:
        """The marks' scores, with none for a mark that may not stand there. `final_mark` is None if words follow."""
        emissions = scores[:, : len(LABELS)].astype(np.float64)
        for index, word in enumerate(words):
            if not word.takes_mark:
                emissions[index, ~_TYPED[word.typed]] = -np.inf
        if final_mark is not None and words[-1].takes_mark:
            emissions[-1, ~(_ENDS if final_mark else _TYPED["O"])] = -np.inf
        return emissions

    def tags(self, emissions: Scores, previous: int | None = None, is_whole: bool = True) -> list[int]:
        """The best tags after the `previous` one. Of an unfinished text, only those that later words cannot change."""
        if not self._has_crf:
            return list((emissions - self._bias).argmax(1).tolist())
        lattice: Lattice = self._spec.lattice(emissions - self._bias)
        if previous is not None:
            lattice = replace(lattice, start=lattice.transitions[previous])
        return lattice.viterbi() if is_whole else lattice.settled_path()

    def confidences(self, emissions: Scores, tags: Sequence[int]) -> list[float]:
        """The probability of each tag. That of a mark is calibrated."""
        if self._has_crf:
            probabilities = self._spec.lattice(emissions).marginals()
        else:
            probabilities = np.exp(emissions - np.logaddexp.reduce(emissions, 1, keepdims=True))
        chosen, (slope, offset) = probabilities[np.arange(len(tags)), tags], self._spec.calibration
        with np.errstate(divide="ignore", over="ignore"):
            calibrated = 1 / (1 + (1 / chosen.clip(max=1) - 1) ** slope * np.exp(-offset))
        return list(np.where(np.equal(tags, _NO_MARK), chosen.clip(max=1), calibrated).tolist())

    def cases(self, scores: Scores) -> list[int]:
        """The case that each word would have inside a sentence."""
        return [LOWER] * len(scores) if self._spec.spellings is None else scores[:, len(LABELS) :].argmax(1).tolist()

    def casings(self, scores: Scores, shouted: Sequence[bool]) -> Iterator[Casing]:
        """A model that knows no case leaves ALL CAPS as it is, since it would lose the names."""
        return map(Casing, self.cases(scores), repeat(False) if self._spec.spellings is None else shouted)


def by_group(sizes: Sequence[int], words: Sequence[Word], items: Sequence[Item], nothing: Item) -> list[Item]:
    """The item that follows each group of so many pieces: that of its last spoken word.

    `items` has one for each spoken word. It moves on past a unit or a bracket that completes the word.
    """
    remaining = iter(items)
    placed: list[Item | None] = [next(remaining, nothing) if word.spoken else None for word in words]
    movable = False
    for index, word in enumerate(words):
        if word.spoken:
            movable = word.takes_mark
        elif word.completes and movable:
            placed[index - 1], placed[index] = nothing, placed[index - 1]
    pieces, found = iter(placed), []
    for size in sizes:
        last = nothing
        for item in islice(pieces, size):
            last = last if item is None else item
        found.append(last)
    return found


def inserted(words: Sequence[Word], tags: Sequence[int]) -> list[str]:
    """The mark to insert after each spoken word."""
    return [_MARKS[tag] if word.takes_mark else "" for word, tag in zip(words, tags, strict=False)]
