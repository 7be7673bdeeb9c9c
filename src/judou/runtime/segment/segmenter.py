"""The Chinese word segmenter: the text contract, around a decoder that decides the free gaps."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Protocol

from ...errors import JudouError
from ...text.codes import Flags
from ...text.gaps import Gaps, find_gaps
from ...text.slicing import Offsets, word_spans, words_between
from ..arguments import many_texts, one_text
from ..batching import batches_of, ordered_map
from .dictionary import Dictionary
from .entries import Source, read_entries


@dataclass(frozen=True, slots=True)
class Token:
    """A word: `text` is the input's slice `start:end`, and `confidence` the probability of exactly this word."""

    text: str
    start: int
    end: int
    confidence: float


class Decoding(Protocol):
    """What a decoder makes of one text."""

    def cuts(self) -> Flags:
        """Whether a word or white space ends after each character."""

    def confidences(self, starts: Offsets, ends: Offsets) -> list[float]: ...


class Decoder(Protocol):
    criteria: list[str]
    default_criterion: str
    batch_characters: int  # 0 where texts must be read one at a time
    separator: str  # white space across which the decoder sees nothing
    threads: int  # for batches

    def read(self, gaps: Gaps, criterion: str) -> Decoding: ...


class Segmenter:
    """Cuts text into words. Get one from `judou.load`; threads may share it."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._criterion = decoder.default_criterion
        self._dictionary: Dictionary | None = None

    @property
    def criteria(self) -> list[str]:
        """The names that `with_criterion` takes."""
        return sorted(self._decoder.criteria)

    @property
    def criterion(self) -> str:
        return self._criterion

    def with_criterion(self, name: str) -> "Segmenter":
        """A segmenter that follows another of the learnt criteria. This one is unchanged."""
        other = copy(self)
        other._criterion = known_criterion(name, self.criteria)
        return other

    def with_words(self, words: Source) -> "Segmenter":
        """A segmenter that also keeps these words whole: a list, a path or an open file. This one is unchanged."""
        other = copy(self)
        other._dictionary = Dictionary(read_entries(words, self._dictionary.words if self._dictionary else ()))
        return other

    def cut(self, text: str) -> list[str]:
        """The words of the text, without its white space."""
        return self._cut_batch([one_text(text)])[0]

    def cut_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """What `cut` gives for each text. The fast model reads ahead, and is many times faster this way."""
        batches = batches_of(many_texts(texts), self._decoder.batch_characters)
        return chain.from_iterable(ordered_map(self._cut_batch, batches, self._decoder.threads))

    def tokenize(self, text: str) -> list[Token]:
        """The words of the text, with their offsets and confidences."""
        if not one_text(text).strip():
            return []
        gaps, decoding = self._read(text)
        starts, ends = word_spans(gaps, decoding.cuts())
        columns = zip(starts.tolist(), ends.tolist(), decoding.confidences(starts, ends), strict=True)
        return [Token(text[start:end], start, end, confidence) for start, end, confidence in columns]

    def _cut_batch(self, texts: list[str]) -> list[list[str]]:
        separator = self._decoder.separator
        joined = separator.join(texts)
        if not joined or joined.isspace():
            return [[] for _ in texts]
        gaps, decoding = self._read(joined)
        edges = [*accumulate([len(text) + len(separator) for text in texts[:-1]], initial=0), len(joined)]
        return words_between(joined, gaps, decoding.cuts(), edges)

    def _read(self, text: str) -> tuple[Gaps, Decoding]:
        gaps = find_gaps(text)
        if self._dictionary:
            self._dictionary.constrain(gaps)
        return gaps, self._decoder.read(gaps, self._criterion)


def known_criterion(name: str, criteria: Iterable[str]) -> str:
    if name not in criteria:
        known = ", ".join(sorted(criteria)) or "none"
        raise JudouError(f"This model has not learnt the criterion {name!r}. It knows: {known}.")
    return name
