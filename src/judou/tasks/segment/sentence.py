"""A Chinese sentence, cut into words."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Self

import regex

from judou.tasks.sentence import Sentence
from judou.text.bmes import spans_of_words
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

    def items(self) -> set[object]:
        return set(spans_of_words(self.words))

    def decisions(self) -> list[int]:
        return [decision for word in self.words for decision in (*[0] * (len(word) - 1), 1)]

    def with_decisions(self, decisions: list[int]) -> Self:
        text, ends = "".join(self.words), (place for place, is_end in enumerate(decisions, 1) if is_end)
        return self.with_gold([text[start:stop] for start, stop in pairwise([0, *ends])])

    def differences(self, other: Self) -> Iterator[tuple[int, int]]:
        ours, theirs = (set(accumulate(map(len, each.words), initial=0)) for each in (self, other))
        disputed = ours ^ theirs
        return ((a, b) for a, b in pairwise(sorted(ours & theirs)) if not disputed.isdisjoint(range(a, b)))

    def part(self, start: int, stop: int) -> Self:
        spans = zip(self.words, spans_of_words(self.words), strict=True)
        return self.with_gold([w[max(0, start - a) : stop - a] for w, (a, b) in spans if a < stop and b > start])

    def labelled(self) -> str:
        return " ".join(self.words)

    def glimpse(self) -> str:
        return " ".join(self.words[:20])[:30]

    def fingerprint(self) -> bytes:
        return _NOT_LETTERS.sub("", fold("".join(self.words))).encode("utf-32-le")

    def as_json(self, labelled: bool) -> dict[str, list[str]]:
        return {"words": self.words if labelled else ["".join(self.words)]}
