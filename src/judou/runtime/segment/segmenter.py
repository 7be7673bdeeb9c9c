"""The Chinese word segmenter that users hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from ...errors import JudouError
from ..arguments import many_texts
from ..batching import batches_of, ordered_map
from .engine import Engine
from .search import Part, PartFinder
from .user_words import UserWords, merged

if TYPE_CHECKING:
    from .entries import Source

_REMEMBERED_WORDS = 100_000  # whose parts are kept for the next search call
_LONGEST_REMEMBERED = 32  # characters


@dataclass(frozen=True, slots=True)
class Token:
    """A word: `text` is the input's slice `start:end`, and `confidence` the probability of exactly this word."""

    text: str
    start: int
    end: int
    confidence: float


class Segmenter:
    """Cuts text into words. Get one from `judou.load`; threads may share it."""

    def __init__(self, engine: Engine, criterion: str | None = None, words: UserWords | None = None) -> None:
        self._engine, self._words = engine, words or {}
        self._criterion = engine.default_criterion if criterion is None else criterion
        self._reader = engine.reader(self._criterion, self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self._engine, self._criterion, self._words)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Segmenter":
        return self  # it never changes, and scikit-learn copies its parameters for every fit

    @property
    def criteria(self) -> list[str]:
        """The names that `with_criterion` takes."""
        return sorted(self._engine.criteria)

    @property
    def criterion(self) -> str:
        """The criterion that it follows."""
        return self._criterion

    def with_criterion(self, name: str) -> "Segmenter":
        """A segmenter that follows another of the learnt criteria. This one is unchanged."""
        if name == self._criterion:
            return self
        return Segmenter(self._engine, known_criterion(name, self.criteria), self._words)

    def with_words(self, words: "Source", *, force: bool = False) -> "Segmenter":
        """A segmenter that also knows these words: a list, a path or an open file. This one is unchanged.

        An entry gives way where the text plainly means other words. With `force`, it gives way only to other entries.
        """
        from .entries import read_entries

        return Segmenter(self._engine, self._criterion, merged(self._words, read_entries(words), force))

    def cut(self, text: str) -> list[str]:
        """The words of the text, without its white space."""
        return self._reader.cut(text)

    def cut_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """What `cut` gives for each text. The fast model reads ahead, and shares the work among the cores."""
        batches = batches_of(many_texts(texts), self._engine.batch_characters)
        return chain.from_iterable(ordered_map(self._reader.cut_batch, batches, self._engine.threads))

    def cut_for_search(self, text: str) -> list[str]:
        """The words of the text, each after the shorter words inside it. Use it for an index, and `cut` for a query."""
        return [word[start:end] for word in self.cut(text) for start, end in self._parts_of(word)]

    def tokenize(self, text: str, *, search: bool = False) -> list[Token]:
        """The words of the text, with their offsets and confidences.

        With `search`, they are those of `cut_for_search`, and a part has the confidence of its word.
        """
        spans = self._reader.spans(text)
        if search:
            spans = [
                (start + first, start + stop, confidence)
                for start, end, confidence in spans
                for first, stop in self._parts_of(text[start:end])
            ]
        return [Token(text[start:end], start, end, confidence) for start, end, confidence in spans]

    def tokenize_many(self, texts: Iterable[str], *, search: bool = False) -> Iterator[list[Token]]:
        """What `tokenize` gives for each text."""
        return map(partial(self.tokenize, search=search), many_texts(texts))

    def lists(self, word: str) -> bool:
        """Whether the model's own word list has the word. Only a fast model has such a list."""
        return self._engine.lists(word)

    @cached_property
    def _parts_of(self) -> Callable[[str], list[Part]]:
        find = PartFinder(self._reader.spans, self._engine.lists, self._words).parts_of
        cached = lru_cache(_REMEMBERED_WORDS)(find)
        return lambda word: cached(word) if len(word) <= _LONGEST_REMEMBERED else find(word)


def known_criterion(name: str, criteria: Iterable[str]) -> str:
    """The name, or an error that lists the criteria."""
    if name not in criteria:
        known = ", ".join(sorted(criteria)) or "none"
        raise JudouError(f"This model has not learnt the criterion {name!r}. It knows: {known}.")
    return name
