"""The Vietnamese punctuator."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...text.casing import CASES, WORDS_BEFORE, in_all_caps, spelt
from ...text.marks import LABELS, Word, read_words
from ...text.syllables import split_syllables
from ...text.writing import with_capitals, with_marks
from ..arguments import many_texts, one_text
from ..lattice import Scores
from ..spec import Network, Spec
from ..units import word_reader
from .decoding import Decoder, by_group, inserted
from .scorers import scorer_for
from .stream import Stream


@dataclass(frozen=True, slots=True)
class Mark:
    """What follows a word. `text` is the mark to insert: empty for the label O, and where one is already typed."""

    label: str
    text: str
    confidence: float


_NOTHING = Mark("O", "", 1.0)


class _Reading(NamedTuple):
    split: list[tuple[str, ...]]  # the pieces of each token
    words: list[Word]  # for each piece; the rest is for each spoken one
    spoken: list[Word]
    scores: Scores
    emissions: Scores
    tags: list[int]


class Before(NamedTuple):
    """What the text so far means for the capitals of the next."""

    ends_sentence: bool = True
    since_small: int = WORDS_BEFORE  # words since a small letter


class Punctuator:
    """Inserts punctuation, and restores capitals. Get one from `judou.load`; threads may share it."""

    # Punctuation has one criterion, which needs no name.
    criterion = ""
    criteria: tuple[str, ...] = ()

    def __init__(self, spec: Spec, tokenizer: Tokenizer, network: Network) -> None:
        self._spec = spec
        self._network = network
        self._unit = word_reader(tokenizer, spec.unknown_id)
        self._decoder = Decoder(spec)

    def restore(self, text: str, capitalize: bool = False, final_mark: bool = True) -> str:
        """The text with marks inserted. `final_mark=False` leaves the last word of unfinished speech bare."""
        return self.write(one_text(text), capitalize, final_mark, Before())[0]

    def restore_many(self, texts: Iterable[str], capitalize: bool = False, final_mark: bool = True) -> Iterator[str]:
        """`restore` for each text by itself."""
        return (self.restore(text, capitalize, final_mark) for text in many_texts(texts))

    def stream(self, capitalize: bool = False, final_mark: bool = True) -> Stream:
        """Takes words as they come. Its pieces together are what `restore` gives for the whole text."""
        return Stream(scorer_for(self._spec, self._network), self._unit, self._decoder, capitalize, final_mark)

    def label(self, words: Iterable[str], final_mark: bool = True) -> list[Mark]:
        """One Mark per word, so that timestamps survive. A word may hold several syllables."""
        tokens = [word.split() for word in many_texts(words)]
        read = self._read(list(chain.from_iterable(tokens)), final_mark)
        confidences = self._decoder.confidences(read.emissions, read.tags) if read.tags else []
        marks = list(map(Mark, map(LABELS.__getitem__, read.tags), inserted(read.spoken, read.tags), confidences))
        split = iter(read.split)
        return by_group([sum(map(len, islice(split, len(each)))) for each in tokens], read.words, marks, _NOTHING)

    def write(
        self, text: str, capitalize: bool, final_mark: bool, before: Before, after: Sequence[str] = ()
    ) -> tuple[str, Before]:
        """`restore` for a part of a longer text, which goes on with the words `after`."""
        read = self._read(text.split(), final_mark)
        marks = by_group(list(map(len, read.split)), read.words, inserted(read.spoken, read.tags), "")
        if capitalize and read.spoken:
            shouted, since_small = in_all_caps([*(word.core for word in read.spoken), *after], before.since_small)
            casings, opens = self._decoder.casings(read.scores, shouted), before.ends_sentence
            text, opens = with_capitals(text, read.split, read.words, marks, casings, self._decoder.spellings, opens)
            before = Before(opens, since_small[len(read.spoken) - 1])
        return with_marks(text, marks), before

    def spell(self, syllables: Sequence[str]) -> list[str]:
        """Each syllable as the model would write it inside a sentence, whatever its case is now."""
        if self._spec.spellings is None:  # it knows no case, so the network is spared
            return [syllable.lower() for syllable in syllables]
        scores = self._scores(syllables)
        pairs = zip(syllables, self._decoder.cases(scores), strict=True)
        return [spelt(syllable.lower(), case, self._decoder.spellings) for syllable, case in pairs]

    def lists(self, syllable: str) -> bool:
        """Whether the model's vocabulary has the syllable whole."""
        first, *rest = self._unit(syllable)
        return first != self._spec.unknown_id and not rest

    def _read(self, tokens: list[str], final_mark: bool) -> _Reading:
        split = split_syllables(tokens)
        words = read_words(list(chain.from_iterable(split)), final_mark)
        spoken = [word for word in words if word.spoken]
        scores = self._scores([word.core for word in spoken])
        if not spoken:
            return _Reading(split, words, [], scores, scores, [])
        emissions = self._decoder.emissions(spoken, scores, final_mark)
        return _Reading(split, words, spoken, scores, emissions, self._decoder.tags(emissions))

    def _scores(self, cores: Sequence[str]) -> Scores:
        if not cores:
            return np.empty((0, len(LABELS) + CASES))
        return self._spec.emissions(self._network, list(map(self._unit, cores)))
