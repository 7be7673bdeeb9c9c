"""A Chinese sentence, cut into words."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Self

import regex

from judou.tasks.sentence import Item, Sentence
from judou.text.bmes import spans_of_words, tags_of_words
from judou.text.folding import fold

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]+")


class SegmentedSentence(Sentence):
    """A sentence whose `words` are Chinese words. It has no `labels`."""

    __slots__ = ()

    task = "segment"

    @property
    def size(self) -> int:
        return sum(map(len, self.words))

    @property
    def gold(self) -> list[str]:
        return self.words

    def with_gold(self, predicted: list[str]) -> Self:
        return self._replace(words=predicted)

    def items(self) -> set[Item]:
        return set(spans_of_words(self.words))

    def units(self) -> list[str]:
        return list("".join(self.words))

    def word_edges(self) -> list[int]:
        return list(accumulate(map(len, self.words), initial=0))

    def decisions(self) -> list[int]:
        return [decision for word in self.words for decision in (*[0] * (len(word) - 1), 1)]

    def tags(self) -> list[int]:
        return tags_of_words(self.words)

    def with_decisions(self, decisions: list[int]) -> Self:
        text, ends = "".join(self.words), (place for place, is_end in enumerate(decisions, 1) if is_end)
        return self.with_gold([text[start:stop] for start, stop in pairwise([0, *ends])])

    def differences(self, other: Self) -> Iterator[tuple[int, int]]:
        ours, theirs = set(self.word_edges()), set(other.word_edges())
        disputed = ours ^ theirs
        return ((a, b) for a, b in pairwise(sorted(ours & theirs)) if not disputed.isdisjoint(range(a, b)))

    def corrected_stretches(self, answer: Self, known: list[bool]) -> Iterator[tuple[int, int, list[bool]]]:
        """The user's words that the answer cuts into or runs across, and the answer's words that the user splits."""
        edges, is_known = set(self.word_edges()), [True, *known[:-1], True]
        missed = (span for span in self.items() - answer.items() if all(is_known[span[0] : span[1] + 1]))
        split = (span for span in answer.items() - self.items() if edges.issuperset(span))
        for start, stop, *_ in sorted({*missed, *split}):
            if stop - start > 1:
                yield start, stop, [True] * (stop - start)

    def part(self, start: int, stop: int) -> Self:
        spans = zip(self.words, spans_of_words(self.words), strict=True)
        return self.with_gold([w[max(0, start - a) : stop - a] for w, (a, b) in spans if a < stop and b > start])

    def labelled(self) -> str:
        return " ".join(self.words)

    def marked(self, known: list[bool]) -> str:
        if all(known):
            return self.labelled()
        is_known, spans = [True, *known], zip(self.words, spans_of_words(self.words), strict=True)
        return "".join(f"{{{word}}}" if all(is_known[start : stop + 1]) else word for word, (start, stop) in spans)

    def glimpse(self) -> str:
        return " ".join(self.words[:20])[:30]

    def fingerprint(self) -> bytes:
        return _NOT_LETTERS.sub("", fold("".join(self.words))).encode("utf-32-le")

    def as_json(self, labelled: bool) -> dict[str, list[str]]:
        return {"words": self.words if labelled else ["".join(self.words)]}
