"""The corpora that lie in a `data/` folder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judou.data.formats.corrections import read_corrections
from judou.data.formats.reading import read_file
from judou.data.manifest import MANIFEST, CorpusFile, CorrectionFile, Manifest
from judou.data.sentences import Split, TextSet
from judou.data.splits import assign_splits
from judou.tasks import TASKS
from judou.tasks.correction import Correction
from judou.tasks.sentence import Sentence, TaskName


@dataclass(frozen=True)
class Corpus:
    """A folder of text files for one task, with the manifest that describes them."""

    task: TaskName
    folder: Path
    manifest: Manifest
    parsed: dict[str, list[Sentence]] = field(default_factory=dict, repr=False)  # by file, so that each is read once
    parsed_corrections: dict[str, list[Correction]] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.folder.name

    def display_path(self, file_name: str) -> str:
        """A file's path as the user knows it, whichever copy is being read."""
        return f"data/{self.task}/{self.name}/{file_name}"

    @property
    def files(self) -> list[tuple[CorpusFile, list[Sentence]]]:
        """Each file of the manifest, with its sentences. A file is parsed at first use."""
        for file in self.manifest.files:
            if file.name not in self.parsed:
                path, shown = self.folder / file.name, self.display_path(file.name)
                _, self.parsed[file.name] = read_file(
                    path, self.task, file.format, file.encoding, shown, file.split == "raw", file.column
                )
        return [(file, self.parsed[file.name]) for file in self.manifest.files]

    @property
    def corrections(self) -> list[tuple[CorrectionFile, list[Correction]]]:
        """Each file of corrections, with what it holds."""
        for file in self.manifest.corrections:
            if file.name not in self.parsed_corrections:
                path, shown = self.folder / file.name, self.display_path(file.name)
                read = read_corrections(path, self.task, file.format, file.encoding, shown, file.column)
                self.parsed_corrections[file.name] = read.corrections
        return [(file, self.parsed_corrections[file.name]) for file in self.manifest.corrections]

    @property
    def word_lists(self) -> list[Path]:
        return [self.folder / name for name in self.manifest.word_lists]

    @property
    def term_lists(self) -> list[Path]:
        return [self.folder / name for name in self.manifest.term_lists]

    def unlisted_files(self) -> list[str]:
        """The files in the corpus's folder that its manifest does not list."""
        listed = {MANIFEST, *self.manifest.file_names}
        return [self.display_path(path.name) for path in sorted(self.folder.glob("[!.]*")) if path.name not in listed]

    def sets(self) -> list[TextSet]:
        """The corpus's splits that hold any text. The manifest's holdout moves some train sentences to dev and test."""
        by_split: dict[Split, list[Sentence]] = defaultdict(list)
        for file, sentences in self.files:
            if file.split != "train":
                by_split[file.split] += sentences
                continue
            for split, sentence in assign_splits(sentences, self.manifest.holdout):
                by_split[split].append(sentence)
        criterion = self.manifest.criterion if TASKS[self.task].has_criteria else ""
        order: tuple[Split, ...] = ("train", "dev", "test", "raw")
        return [
            TextSet(self.name, split, criterion, self.manifest.starter, self.manifest.trains, by_split[split])
            for split in order
            if by_split[split]
        ]


def with_raw_text(corpora: list[Corpus]) -> list[str]:
    """The names of the corpora that have raw text."""
    return [corpus.name for corpus in corpora if any(file.split == "raw" for file in corpus.manifest.files)]


def corrections_of(corpora: Sequence[Corpus]) -> list[Correction]:
    """All their corrections, in the order in which they were added."""
    files = sorted((pair for corpus in corpora for pair in corpus.corrections), key=lambda pair: pair[0].number)
    return [correction for _, corrections in files for correction in corrections]


def find_corpora(data: Path, task: TaskName) -> list[Corpus]:
    """A task's corpora in a `data/` folder, in the order of their names."""
    folders = sorted(path for path in (data / task).glob("[!.]*") if path.is_dir())
    return [Corpus(task, folder, Manifest.read(folder)) for folder in folders]
