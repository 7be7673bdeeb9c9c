"""Punctuates live speech."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ...errors import JudouError
from ...text.casing import WORDS_AFTER, WORDS_BEFORE, in_all_caps
from ...text.marks import Word, read_words
from ...text.syllables import ends_inside_citation, split_syllables
from ...text.writing import with_capitals, with_marks
from ..arguments import one_text
from ..spec import Unit
from .decoding import Decoder, by_group, inserted
from .recurrent import Floats
from .scorers import Scorer

_SPACED_TOKEN = re.compile(r"\s*+(\S++)")
_LONGEST_HELD = 100  # tokens, which no citation has


class _Past(NamedTuple):
    """All that the final text still means for the rest."""

    word: Word | None = None
    tag: int | None = None
    opens_sentence: bool = True
    since_small: int = WORDS_BEFORE


class Stream:
    """One speaker's words, as they come. Get one from `Punctuator.stream`, and use it from one thread."""

    def __init__(
        self, scorer: Scorer, unit: Callable[[str], Unit], decoder: Decoder, capitalize: bool, final_mark: bool
    ) -> None:
        self._scorer, self._unit, self._decoder = scorer, unit, decoder
        self._capitalize, self._final_mark = capitalize, final_mark
        self._past, self._has_begun, self._is_closed = _Past(), False, False
        # What is not final yet.
        self._tokens: list[str] = []  # each with the white space before it
        self._space: list[str] = []  # after the last
        self._split: list[tuple[str, ...]] = []  # of the first tokens
        self._held: list[str] = []  # the others, which may be part of a citation
        self._scores: list[Floats] = []  # of the first spoken words

    def feed(self, text: str) -> str:
        """Take whole words, and return the text that has become final. A space is put between two chunks."""
        return self.extend(" " * self._has_begun + one_text(text))

    def extend(self, text: str) -> str:
        """`feed`, for a chunk that brings its own white space."""
        if self._is_closed:
            raise JudouError("The stream is closed. Start another with `stream()`.")
        self._has_begun, words, ready = True, text.rstrip(), list[str]()
        for token in _SPACED_TOKEN.finditer(words):
            self._tokens.append("".join(self._space) + token[0])
            self._space.clear()
            self._held.append(token[1])
            if not ends_inside_citation(" ".join(self._held[-_LONGEST_HELD:])):
                ready += self._held
                self._held.clear()
        self._space.append(text[len(words) :])
        self._split += (split := split_syllables(ready))
        units = self._units(split)
        self._scores += self._scorer.feed(units)
        return self._settle() if units and self._scores else ""

    @property
    def pending(self) -> str:
        """The text that is not final yet, as it would be written if the stream ended now."""
        held = split_syllables(self._held)
        split, scores = self._split + held, self._scores + self._scorer.rest(self._units(held)) if self._tokens else []
        words = read_words(list(chain.from_iterable(split)), self._final_mark, self._past.word)
        spoken, tags = [word for word in words if word.spoken], []
        if spoken:
            emissions = self._decoder.emissions(spoken, np.array(scores), self._final_mark)
            tags = self._decoder.tags(emissions, self._past.tag)
        return self._write(len(split), split, words, scores, tags)[0] + "".join(self._space)

    def close(self) -> str:
        """End the stream, and return the rest."""
        rest, self._is_closed = self.pending, True
        self._tokens, self._space, self._split, self._held, self._scores = [], [], [], [], []
        return rest

    def _units(self, split: Sequence[tuple[str, ...]]) -> list[Unit]:
        return [self._unit(word.core) for word in read_words(list(chain.from_iterable(split))) if word.spoken]

    def _settle(self) -> str:
        """Write the tokens before the first one that has a spoken word whose mark or case may still change."""
        words = read_words(list(chain.from_iterable(self._split)), earlier=self._past.word)
        spoken = [word for word in words if word.spoken]
        if (certain := min(len(self._scores), len(spoken) - WORDS_AFTER)) <= 0:
            return ""
        emissions = self._decoder.emissions(spoken[:certain], np.array(self._scores[:certain]), None)
        tags = self._decoder.tags(emissions, self._past.tag, is_whole=False)
        count, done, remaining = 0, 0, iter(words)
        while done + (own := sum(word.spoken for word in islice(remaining, len(self._split[count])))) <= len(tags):
            count, done = count + 1, done + own
        if not done:
            return ""
        text, self._past = self._write(count, self._split, words, self._scores[:done], tags[:done])
        del self._tokens[:count], self._split[:count], self._scores[:done]
        return text

    def _write(
        self, count: int, split: list[tuple[str, ...]], words: list[Word], scores: list[Floats], tags: list[int]
    ) -> tuple[str, _Past]:
        """The first tokens, whose spoken words have these scores and tags, and the past after them."""
        text, spoken, past = "".join(self._tokens[:count]), [word for word in words if word.spoken], self._past
        if not tags:
            return text, past
        marks = by_group(list(map(len, split[:count])), words, inserted(spoken, tags), "")
        shouted, since_small = in_all_caps([word.core for word in spoken], past.since_small)
        opens = past.opens_sentence
        if self._capitalize:
            casings = self._decoder.casings(np.array(scores), shouted)
            text, opens = with_capitals(text, split[:count], words, marks, casings, self._decoder.spellings, opens)
        return with_marks(text, marks), _Past(spoken[len(tags) - 1], tags[-1], opens, since_small[len(tags) - 1])
