"""What was said in a caption file, and the file again with its marks and capitals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ....text.casing import WORDS_AFTER
from ....text.marks import MARKS
from ..punctuator import Before, Mark, Punctuator
from .source import Letter, text_of
from .speech import Word

_MARKS = tuple(filter(None, MARKS.values()))


@dataclass(frozen=True)
class Transcript:
    """The speech of a file, with the place of each letter."""

    text: str  # the whole file
    turns: list[list[Word]]  # no sentence runs from one into the next
    # Where the file says a word twice: each letter of the repetition, with the letter that it follows.
    copies: list[tuple[Letter, Letter]]
    spelling: Callable[[str], str] = str  # how the file writes a new letter

    def restore(self, punctuator: Punctuator, capitalize: bool = False, final_mark: bool = True) -> str:
        """The file with its speech as `Punctuator.restore` writes it. `final_mark` is about the file's last word."""
        cases: dict[Letter, str] = {}
        marks: dict[int, str] = {}  # by the place where each goes
        spoken, before, end = [text_of(word) for turn in self.turns for word in turn], Before(), 0
        for turn, words, finished in self._turns(final_mark):
            end += len(words)
            before, after = before._replace(ends_sentence=True), spoken[end : end + WORDS_AFTER]
            restored, before = punctuator.write(" ".join(words), capitalize, finished, before, after)
            for letters, word, written in zip(turn, words, restored.split(), strict=True):
                if written == word:
                    continue
                if written.endswith(_MARKS) and len(written) > len(word):
                    written, marks[letters[-1].stop] = written[:-1], written[-1]
                cases.update(_changed(letters, written))
        copied: dict[int, str] = {}
        for copy, original in self.copies:
            if original in cases and copy.char.lower() == original.char.lower():
                cases[copy] = cases[original]
            if original.stop in marks and not self.text.startswith(_MARKS, copy.stop):
                copied[copy.stop] = marks[original.stop]
        return self._edited(cases, marks | copied)

    def label(self, punctuator: Punctuator, final_mark: bool = True) -> Iterator[tuple[str, Mark]]:
        """Each spoken word, with its mark."""
        for _, words, finished in self._turns(final_mark):
            yield from zip(words, punctuator.label(words, finished), strict=True)

    def _turns(self, final_mark: bool) -> Iterator[tuple[list[Word], list[str], bool]]:
        """Each turn, its words as strings, and whether its last word ends a sentence."""
        for number, turn in enumerate(self.turns, 1):
            yield turn, list(map(text_of, turn)), final_mark or number < len(self.turns)

    def _edited(self, cases: dict[Letter, str], marks: dict[int, str]) -> str:
        edits = [(letter.start, letter.stop, self.spelling(char)) for letter, char in cases.items()]
        pieces, done = list[str](), 0
        for start, stop, new in sorted(edits + [(place, place, mark) for place, mark in marks.items()]):
            pieces += self.text[done:start], new
            done = stop
        return "".join(pieces) + self.text[done:]


def _changed(letters: Word, written: str) -> Iterator[tuple[Letter, str]]:
    """Letter by letter, since a tag may stand inside a word. The last takes the rest, should case change the length."""
    for index, letter in enumerate(letters):
        if (char := written[index : index + 1 if index + 1 < len(letters) else None]) != letter.char:
            yield letter, char
