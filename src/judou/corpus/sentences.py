"""Parsed text, and the form in which stages hand it on."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from judou.text.bmes import spans_of_words
from judou.text.marks import MARKS

Split = Literal["train", "dev", "test", "raw"]

FEWEST_TO_JUDGE = 30  # sentences; the score of fewer is mostly luck

STARTER_NOTICE = "The starter data is model-written and model-labelled: its scores show only that the pipeline works."


class Sentence(NamedTuple):
    words: list[str]  # Chinese words, or Vietnamese syllables
    labels: list[str]  # the mark after each syllable; empty for Chinese
    file: str
    line: int

    @property
    def size(self) -> int:
        """Syllables for Vietnamese, characters for Chinese."""
        return len(self.labels) or sum(map(len, self.words))

    def part(self, start: int, stop: int) -> "Sentence":
        """From one syllable or character up to another. A word at the edge is cut."""
        if self.labels:
            return self._replace(words=self.words[start:stop], labels=self.labels[start:stop])
        spans = zip(self.words, spans_of_words(self.words), strict=True)
        return self._replace(words=[w[max(0, start - a) : stop - a] for w, (a, b) in spans if a < stop and b > start])

    def labelled(self) -> str:
        """As a person would write it: words apart, and syllables with their marks."""
        marks = (MARKS.get(label, f" {label}") for label in self.labels)
        return " ".join(word + mark for word, mark in zip_longest(self.words, marks, fillvalue=""))

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class TextSet:
    """One split of one corpus."""

    corpus: str
    split: Split
    criterion: str = ""
    starter: bool = False
    in_domain: bool = True  # its corpus is trained on
    sentences: list[Sentence] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        return f"{self.corpus}/{self.split}"

    @property
    def size(self) -> int:
        return sum(sentence.size for sentence in self.sentences)

    @property
    def decides(self) -> bool:
        """Whether checkpoints and champions are chosen by it."""
        return self.split == "dev" and self.in_domain

    def having(self, sentences: Iterable[Sentence]) -> "TextSet":
        return replace(self, sentences=list(sentences))

    def head(self, size: int | None) -> "TextSet":
        """The first sentences, until they reach `size`."""
        taken = 0
        for count, sentence in enumerate(self.sentences):
            if size is not None and taken >= size:
                return self.having(self.sentences[:count])
            taken += sentence.size
        return self

    def dev_sample(self, size: int | None) -> "TextSet":
        """The first sentences, until they reach `size` and are enough to judge by."""
        return self.having(self.sentences[: max(len(self.head(size).sentences), FEWEST_TO_JUDGE)])


def sentences_of(sets: Iterable[TextSet]) -> list[Sentence]:
    """The sets' sentences, end to end."""
    return [sentence for text in sets for sentence in text.sentences]


def can_judge(sets: Iterable[TextSet]) -> bool:
    """Whether the sets together are large enough to choose between two models."""
    return sum(len(text.sentences) for text in sets) >= FEWEST_TO_JUDGE


def save_sets(sets: Iterable[TextSet], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for text in sets:
        (folder / f"{text.corpus}.{text.split}.json").write_text(json.dumps(vars(text), ensure_ascii=False), "utf-8")


def load_sets(folder: Path, *splits: Split) -> list[TextSet]:
    sets = []
    for path in sorted(path for split in splits for path in folder.glob(f"*.{split}.json")):
        text = TextSet(**json.loads(path.read_bytes()))
        sets.append(text.having(Sentence(*fields) for fields in text.sentences))
    return sets
