"""The Chinese word segmenter."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from ..text.bmes import CLOSING, B, M, spans_of_tags, tags_of_length
from ..text.gaps import CUT, JOIN, gap_rules
from .arguments import many_texts, one_text
from .lattice import Lattice
from .spec import Network, Spec
from .units import character_reader


@dataclass(frozen=True, slots=True)
class Token:
    """A word: `text` is the input's slice `start:end`, and `confidence` the probability of exactly this word."""

    text: str
    start: int
    end: int
    confidence: float


class Segmenter:
    """Cuts text into words. Get one from `judou.load`; threads may share it."""

    def __init__(self, spec: Spec, tokenizer: Tokenizer, network: Network) -> None:
        self._spec = spec
        self._network = network
        self._unit = character_reader(tokenizer, spec.unknown_id)
        self._criterion = spec.default_criterion

    @property
    def criteria(self) -> list[str]:
        """The names that `with_criterion` takes."""
        return sorted(self._spec.criteria)

    @property
    def criterion(self) -> str:
        return self._criterion

    def with_criterion(self, name: str) -> "Segmenter":
        """A segmenter that follows another of the learnt criteria. This one is unchanged."""
        other = copy(self)
        other._criterion = self._spec.known_criterion(name)
        return other

    def cut(self, text: str) -> list[str]:
        if not one_text(text).strip():
            return []
        offsets, lattice = self._read(text)
        return [text[offsets[first] : offsets[stop - 1] + 1] for first, stop in spans_of_tags(lattice.viterbi())]

    def cut_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return map(self.cut, many_texts(texts))

    def tokenize(self, text: str) -> list[Token]:
        if not one_text(text).strip():
            return []
        offsets, lattice = self._read(text)
        tokens = []
        for first, stop in spans_of_tags(lattice.viterbi()):
            start, end = offsets[first], offsets[stop - 1] + 1
            confidence = lattice.stretch_probability(first, tags_of_length(stop - first))
            tokens.append(Token(text[start:end], start, end, confidence))
        return tokens

    def _read(self, text: str) -> tuple[list[int], Lattice]:
        offsets, rules = gap_rules(text)
        units = [self._unit(text[offset]) for offset in offsets]
        emissions = self._spec.emissions(self._network, units, self._criterion)  # (characters, tags)
        emissions[np.ix_(rules == CUT, (B, M))] = -np.inf
        emissions[np.ix_(rules == JOIN, CLOSING)] = -np.inf
        return offsets.tolist(), self._spec.lattice(emissions)
