"""A Vietnamese sentence, with the mark after each syllable."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Self
from zlib import crc32

from judou.tasks.sentence import Item, Sentence
from judou.text.marks import LABELS, MARKS, model_view

_TONES = "\u0300\u0301\u0303\u0309\u0323"


class PunctuatedSentence(Sentence):
    """A sentence whose `words` are syllables, and whose `labels` name the mark after each."""

    __slots__ = ()

    task = "punctuate"

    @property
    def size(self) -> int:
        return len(self.words)

    @property
    def gold(self) -> list[str]:
        return self.labels

    def with_gold(self, predicted: list[str]) -> Self:
        return self._replace(labels=predicted)

    def items(self) -> set[Item]:
        return {(place, place + 1, label) for place, label in enumerate(self.labels) if label != "O"}

    def units(self) -> list[str]:
        return list(map(model_view, self.words))

    def word_edges(self) -> list[int]:
        return list(range(len(self.words) + 1))

    def decisions(self) -> list[int]:
        return list(map(LABELS.index, self.labels))

    def tags(self) -> list[int]:
        return self.decisions()

    def with_decisions(self, decisions: list[int]) -> Self:
        return self.with_gold([LABELS[decision] for decision in decisions])

    def differences(self, other: Self) -> Iterator[tuple[int, int]]:
        pairs = zip(self.labels, other.labels, strict=True)
        return ((place, place + 1) for place, (ours, theirs) in enumerate(pairs) if ours != theirs)

    def corrected_stretches(self, answer: Self, known: list[bool]) -> Iterator[tuple[int, int, list[bool]]]:
        """The two syllables around each corrected mark. At the end of the text there is no such pair."""
        return ((start, stop + 1, [True, False]) for start, stop in self.differences(answer) if stop < self.size)

    def part(self, start: int, stop: int) -> Self:
        return self._replace(words=self.words[start:stop], labels=self.labels[start:stop])

    def labelled(self) -> str:
        marks = (MARKS.get(label, f" {label}") for label in self.labels)
        return " ".join(word + mark for word, mark in zip(self.words, marks, strict=True))

    def marked(self, known: list[bool]) -> str:
        if all(known):
            return self.labelled()
        rows = zip(self.words, self.labels, known, strict=True)
        return " ".join(f"{{{word}{MARKS[label]}}}" if is_known else word for word, label, is_known in rows)

    def glimpse(self) -> str:
        """The sentence's last words and its last label, since an illegal label stands last."""
        return " ".join([*self.words[-5:], self.labels[-1]])[-60:]

    def fingerprint(self) -> bytes:
        return b"".join(map(_syllable_fingerprint, self.words))

    def as_json(self, labelled: bool) -> dict[str, list[str]]:
        return {"words": self.words, "labels": self.labels}


@lru_cache(1 << 16)
def _syllable_fingerprint(syllable: str) -> bytes:
    """The tone mark goes last, since `hòa` and `hoà` are one word."""
    letters = unicodedata.normalize("NFD", model_view(syllable))
    return crc32("".join(sorted(letters, key=_TONES.__contains__)).encode()).to_bytes(4)
