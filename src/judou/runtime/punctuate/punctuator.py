"""The Vietnamese punctuator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from tokenizers import Tokenizer

from ...text.marks import LABELS, MARKS, SENTENCE_ENDS, Word, read_words
from ...text.syllables import split_syllables
from ...text.writing import with_capitals, with_marks
from ..arguments import many_texts, one_text
from ..spec import Network, Spec
from ..units import word_reader

_NO_MARK = LABELS.index("O")


@dataclass(frozen=True, slots=True)
class Mark:
    """What follows a word. `text` is the mark to insert: empty for the label O, and where one is already typed."""

    label: str
    text: str
    confidence: float


_NOTHING = Mark("O", "", 1.0)


class Punctuator:
    """Inserts punctuation. Get one from `judou.load`; threads may share it."""

    # Punctuation has one criterion, which needs no name.
    criterion = ""
    criteria: tuple[str, ...] = ()

    def __init__(self, spec: Spec, tokenizer: Tokenizer, network: Network) -> None:
        self._spec = spec
        self._network = network
        self._unit = word_reader(tokenizer, spec.unknown_id)

    def restore(self, text: str, capitalize: bool = False, final_mark: bool = True) -> str:
        """The text with marks inserted. `final_mark=False` leaves the last word of unfinished speech bare."""
        marks = [mark.text for mark in self.label(one_text(text).split(), final_mark)]
        return with_marks(with_capitals(text, marks, final_mark)[0] if capitalize else text, marks)

    def restore_many(self, texts: Iterable[str], capitalize: bool = False, final_mark: bool = True) -> Iterator[str]:
        """`restore` for each text by itself."""
        return (self.restore(text, capitalize, final_mark) for text in many_texts(texts))

    def label(self, words: Iterable[str], final_mark: bool = True) -> list[Mark]:
        """One Mark per word, so that timestamps survive. A word may hold several syllables."""
        tokens = [word.split() for word in many_texts(words)]
        split = iter(split_syllables(list(chain.from_iterable(tokens))))
        syllables = [list(chain.from_iterable(islice(split, len(each)))) for each in tokens]
        marks = iter(self._marks(read_words(list(chain.from_iterable(syllables)), final_mark), final_mark))
        grouped = (list(islice(marks, len(each))) for each in syllables)
        return [next((mark for mark in reversed(group) if mark is not None), _NOTHING) for group in grouped]

    def _marks(self, words: list[Word], final_mark: bool) -> list[Mark | None]:
        """The mark of each word, or None for a symbol that carries none."""
        seen = [word for word in words if word.spoken]
        if not seen:
            return [None] * len(words)
        emissions = self._spec.emissions(self._network, [self._unit(word.core) for word in seen])  # (words, labels)
        emissions[~_allowed_labels(seen, final_mark)] = -np.inf
        probabilities = self._spec.lattice(emissions.copy()).marginals()
        emissions[:, _NO_MARK] -= self._spec.mark_bias
        marks = (
            Mark(LABELS[tag], MARKS[LABELS[tag]] if word.takes_mark else "", float(row[tag]))
            for word, tag, row in zip(seen, self._spec.lattice(emissions).viterbi(), probabilities, strict=True)
        )
        placed = [next(marks) if word.spoken else None for word in words]
        movable = False
        for index, word in enumerate(words):
            if word.spoken:
                movable = word.takes_mark
            elif word.completes and movable:
                placed[index - 1], placed[index] = _NOTHING, placed[index - 1]
        return placed


def _allowed_labels(words: list[Word], final_mark: bool) -> np.ndarray:
    allowed = np.ones((len(words), len(LABELS)), bool)
    for row, word in zip(allowed, words, strict=True):
        if not word.takes_mark:
            row[:] = [label == word.typed for label in LABELS]
    if words[-1].takes_mark:
        allowed[-1] = np.isin(LABELS, SENTENCE_ENDS if final_mark else "O")
    return allowed
