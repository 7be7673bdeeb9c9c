"""A text with what a user has said of it. All that they did not say is unknown, not wrong."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from judou.tasks.sentence import Sentence


class Span(NamedTuple):
    """A stretch of a text that a user has marked, in code points. Its tag is empty if it was marked with braces."""

    start: int
    stop: int
    tag: str = ""


class Correction(NamedTuple):
    """A sentence whose decisions count only where they are known."""

    sentence: Sentence
    known: list[bool]  # for each unit, whether the user said what follows it

    def wanted(self) -> list[int | None]:
        """The user's decision after each unit, or None."""
        return [
            each if is_known else None for each, is_known in zip(self.sentence.decisions(), self.known, strict=True)
        ]

    def applied_to(self, answer: Sentence) -> Sentence:
        """A model's answer for this text, with the user's decisions put in."""
        pairs = zip(self.wanted(), answer.decisions(), strict=True)
        return answer.with_decisions([given if wanted is None else wanted for wanted, given in pairs])

    def is_met_by(self, answer: Sentence) -> bool:
        """Whether a model's answer for this text has all that the user said."""
        return all(wanted in (None, given) for wanted, given in zip(self.wanted(), answer.decisions(), strict=True))

    def phrases(self, answer: Sentence) -> Iterator["Correction"]:
        """What it corrects in an answer, as short phrases that may stand in other text too."""
        if not self.is_met_by(answer):
            mended = self.applied_to(answer)
            for start, stop, known in mended.corrected_stretches(answer, self.known):
                yield Correction(mended.part(start, stop), known)


class PhraseFinder:
    """Finds corrected phrases in other sentences. Of two with the same text, the later one counts."""

    def __init__(self, phrases: Iterable[Correction]) -> None:
        self._phrases = {tuple(phrase.sentence.units()): phrase for phrase in phrases}
        by_first = groupby(sorted({(units[0], len(units)) for units in self._phrases}), lambda pair: pair[0])
        self._lengths = {first: [length for _, length in pairs] for first, pairs in by_first}

    def anywhere(self, sentence: Sentence) -> Iterator[tuple[int, int, Correction]]:
        """The start and stop of each stretch that spells a phrase, and that phrase."""
        units = tuple(sentence.units())
        for start, unit in enumerate(units):
            for stop in (start + length for length in self._lengths.get(unit, ())):
                if stop <= len(units) and (phrase := self._phrases.get(units[start:stop])):
                    yield start, stop, phrase

    def between_words(self, sentence: Sentence) -> Iterator[tuple[int, int, Correction]]:
        """Only those stretches that start and end where the sentence's words do."""
        edges = set(sentence.word_edges())
        return (found for found in self.anywhere(sentence) if found[0] in edges and found[1] in edges)
