"""The extra tokens that a search index needs."""

from collections.abc import Callable, Iterator

from .engine import Span
from .flat.spec import LONGEST_WORD
from .user_words import UserWords, folded

Part = tuple[int, int]  # its start and end in the word


class PartFinder:
    """Finds the words inside a word. `lists` is the look-up in the model's own word list."""

    def __init__(self, spans: Callable[[str], list[Span]], lists: Callable[[str], bool], words: UserWords) -> None:
        self._spans, self._lists, self._words = spans, lists, words
        self._lengths = sorted({*range(2, LONGEST_WORD + 1), *map(len, words)} - {1})

    def parts_of(self, word: str) -> list[Part]:
        """The word and its parts, by their ends and shorter first.

        A part is a listed word or an entry inside it, or a word that it is cut into when it stands alone, as it does in
        a query. Their parts count too, so the tokens of a query for the word, or for any part, are all among these.
        """
        found, waiting = {(0, len(word))}, [(0, len(word))]
        while waiting:
            start, end = waiting.pop()
            for first, stop in self._direct_parts(word[start:end]):
                if (part := (start + first, start + stop)) not in found:
                    found.add(part)
                    waiting.append(part)
        return sorted(found, key=lambda part: (part[1], -part[0]))

    def _direct_parts(self, word: str) -> Iterator[Part]:
        if len(word) > 1:
            yield from ((start, end) for start, end, _ in self._spans(word))
        as_entry = folded(word) if self._words else word
        for start, end in ((i, i + n) for n in self._lengths if n < len(word) for i in range(len(word) - n + 1)):
            is_listed = as_entry[start:end] in self._words or self._lists(word[start:end])
            if is_listed and not _splits_a_run(word, start) and not _splits_a_run(word, end):
                yield start, end


def _splits_a_run(word: str, edge: int) -> bool:
    """An entry such as `USB` is no part of `USBHUB`."""
    return 0 < edge < len(word) and all(
        each.isalnum() and not _is_ideograph(each) for each in word[edge - 1 : edge + 1]
    )


def _is_ideograph(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"
