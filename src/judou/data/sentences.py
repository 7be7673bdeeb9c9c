"""Sets of sentences, and the form in which stages hand them on."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from judou.tasks import TASKS
from judou.tasks.base import Task
from judou.tasks.sentence import Sentence

Split = Literal["train", "dev", "test", "raw"]

FEWEST_TO_JUDGE = 30  # sentences; the score of fewer is mostly luck

STARTER_NOTICE = "The starter data is model-written and model-labelled: its scores show only that the pipeline works."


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
    def task(self) -> Task:
        return TASKS[self.sentences[0].task]

    @property
    def size(self) -> int:
        """The number of characters or syllables."""
        return sum(sentence.size for sentence in self.sentences)

    @property
    def decides(self) -> bool:
        """Whether checkpoints and champions are chosen by it."""
        return self.split == "dev" and self.in_domain

    def with_sentences(self, sentences: Iterable[Sentence]) -> "TextSet":
        """The same set with other sentences."""
        return replace(self, sentences=list(sentences))

    def head(self, size: int | None) -> "TextSet":
        """The first sentences, until they reach `size`."""
        taken = 0
        for count, sentence in enumerate(self.sentences):
            if size is not None and taken >= size:
                return self.with_sentences(self.sentences[:count])
            taken += sentence.size
        return self

    def dev_sample(self, size: int | None) -> "TextSet":
        """The first sentences, until they reach `size` and are enough to judge by."""
        return self.with_sentences(self.sentences[: max(len(self.head(size).sentences), FEWEST_TO_JUDGE)])


def sentences_of(sets: Iterable[TextSet]) -> list[Sentence]:
    """The sets' sentences, end to end."""
    return [sentence for text in sets for sentence in text.sentences]


def can_judge(sets: Iterable[TextSet]) -> bool:
    """Whether the sets together are large enough to choose between two models."""
    return sum(len(text.sentences) for text in sets) >= FEWEST_TO_JUDGE


def save_sets(sets: Iterable[TextSet], folder: Path) -> None:
    """Write a JSON file for each set, with a line for each sentence, so that it can be streamed. None may be empty."""
    folder.mkdir(parents=True, exist_ok=True)
    encoded = json.JSONEncoder(ensure_ascii=False).encode
    for text in sets:
        about = {name: value for name, value in vars(text).items() if name != "sentences"}
        with (folder / f"{text.corpus}.{text.split}.json").open("w", encoding="utf-8") as file:
            file.write(encoded(about | {"task": text.task.name, "sentences": []}).removesuffix("]}"))
            file.writelines(f"{',' * (index > 0)}\n{encoded(each)}" for index, each in enumerate(text.sentences))
            file.write("\n]}")


def stored_sets(folder: Path, *splits: Split) -> list[Path]:
    """The files of these splits that `save_sets` wrote, by name."""
    return sorted(path for split in splits for path in folder.glob(f"*.{split}.json"))


def load_sets(folder: Path, *splits: Split) -> list[TextSet]:
    """The sets in those files."""
    sets = []
    for path in stored_sets(folder, *splits):
        stored = json.loads(path.read_bytes())
        sentence_type = TASKS[stored.pop("task")].sentence_type
        sets.append(TextSet(**stored).with_sentences(map(sentence_type._make, stored["sentences"])))
    return sets
