"""The text contract in NumPy, around a decoder that decides the free gaps."""

from collections.abc import Callable
from itertools import accumulate
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Flags
from ...text.gaps import Gaps, find_gaps
from ...text.slicing import Offsets, word_spans, words_between
from ..arguments import one_text
from .dictionary import Dictionary
from .engine import Reader, Span
from .user_words import UserWords


class Decoding(Protocol):
    """What a decoder makes of one text."""

    @property
    def gaps(self) -> Gaps: ...

    def cuts(self) -> Flags:
        """Whether a word or white space ends after each character."""

    def confidences(self, starts: Offsets, ends: Offsets) -> list[float]:
        """The probability of each of the words that `cuts` gives."""

    def edge_odds(self) -> NDArray[np.float32]:
        """The log-odds of a boundary after each character: infinite where a rule has settled it."""

    def under(self, gaps: Gaps) -> "Decoding":
        """The same scores, decoded under other rules."""


class Decoder(Protocol):
    """A network that scores a text's gaps."""

    criteria: list[str]
    default_criterion: str
    batch_characters: int
    separator: str  # white space across which the decoder sees nothing
    threads: int

    def read(self, gaps: Gaps, criterion: str) -> Decoding: ...


class ArrayEngine:
    """The engine of any decoder. `lists` is the look-up in the model's word list, if it has one."""

    def __init__(self, decoder: Decoder, lists: Callable[[str], bool] | None = None) -> None:
        self.decoder, self._lists = decoder, lists
        self.criteria, self.default_criterion = decoder.criteria, decoder.default_criterion
        self.batch_characters, self.threads = decoder.batch_characters, decoder.threads

    def reader(self, criterion: str, words: UserWords) -> Reader:
        reading = _Reading(self.decoder, criterion, Dictionary(words) if words else None)
        return Reader(reading.cut, reading.cut_batch, reading.spans)

    def lists(self, word: str) -> bool:
        return self._lists is not None and self._lists(word)


class _Reading:
    def __init__(self, decoder: Decoder, criterion: str, dictionary: Dictionary | None) -> None:
        self._decoder, self._criterion, self._dictionary = decoder, criterion, dictionary

    def cut(self, text: str) -> list[str]:
        return self.cut_batch([one_text(text)])[0]

    def cut_batch(self, texts: list[str]) -> list[list[str]]:
        separator = self._decoder.separator
        joined = separator.join(texts)
        if not joined or joined.isspace():
            return [[] for _ in texts]
        decoding = self._read(joined)
        edges = [*accumulate([len(text) + len(separator) for text in texts[:-1]], initial=0), len(joined)]
        return words_between(joined, decoding.gaps, decoding.cuts(), edges)

    def spans(self, text: str) -> list[Span]:
        if not one_text(text).strip():
            return []
        decoding = self._read(text)
        starts, ends = word_spans(decoding.gaps, decoding.cuts())
        return list(zip(starts.tolist(), ends.tolist(), decoding.confidences(starts, ends), strict=True))

    def _read(self, text: str) -> Decoding:
        decoding = self._decoder.read(find_gaps(text), self._criterion)
        if self._dictionary is None:
            return decoding
        return decoding.under(self._dictionary.constrained(decoding.gaps, decoding.edge_odds()))
