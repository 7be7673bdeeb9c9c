"""`corpus.yaml`: what a corpus's files are, and how to read them."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError
from ruamel.yaml import YAML

from judou.data.formats.reading import Format
from judou.data.sentences import Split
from judou.errors import JudouError
from judou.strict import Strict
from judou.yaml_files import read_yaml

MANIFEST = "corpus.yaml"
MANIFEST_FORMAT = 2

Share = Annotated[float, Field(ge=0, lt=0.5)]
FileName = Annotated[str, Field(pattern=r"^\.*[^/\\.][^/\\]*$")]  # of a file or a folder beside the manifest


class CorpusFile(Strict):
    """One file of a corpus: its split, and how to read it."""

    name: FileName
    split: Split
    format: Format
    encoding: str = "utf-8"
    # Of a table: a name in its header, or a number from 1.
    column: str | None = Field(default=None, coerce_numbers_to_str=True)


class CorrectionFile(Strict):
    """One file of corrections, and how to read it."""

    name: FileName
    number: int  # counts the task's files of corrections as they are added; where two disagree, the higher wins
    format: Format | None = None
    encoding: str = "utf-8"
    column: str | None = Field(default=None, coerce_numbers_to_str=True)


class Holdout(Strict):
    """Shares of the train files that go to dev and test, by hash."""

    dev: Share = 0
    test: Share = 0


class Manifest(Strict):
    """The content of a corpus's `corpus.yaml`."""

    files: list[CorpusFile]
    corrections: list[CorrectionFile] = Field(default_factory=list)
    # Dictionary files, for the fast segmenter. A listed word is evidence, and a term is trained to be kept whole.
    word_lists: list[FileName] = Field(default_factory=list)
    term_lists: list[FileName] = Field(default_factory=list)
    holdout: Holdout = Holdout()
    criterion: str = Field(default="default", min_length=1)
    source: str = ""
    terms: str = ""
    starter: bool = False
    appended: bool = False  # it has more files than its source, so a new download must not replace it
    dev_from_train: bool = False  # the publishers drew dev from train, so their overlap is no error

    @property
    def trains(self) -> bool:
        return any(file.split == "train" for file in self.files)

    @property
    def corrects(self) -> bool:
        """Whether it has something that an update can learn."""
        return bool(self.corrections or self.word_lists or self.term_lists)

    @property
    def file_names(self) -> list[str]:
        return [
            *(file.name for file in self.files),
            *(c.name for c in self.corrections),
            *self.word_lists,
            *self.term_lists,
        ]

    @property
    def teaches(self) -> bool:
        """Whether any model may learn from it."""
        return self.corrects or any(file.split in ("train", "raw") for file in self.files)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read and check the manifest in a corpus's folder."""
        path = folder / MANIFEST
        if not path.is_file():
            raise JudouError(f"{folder} has no {MANIFEST}. Move its files out, and add them with `judou data add`.")
        try:
            return cls.model_validate(read_yaml(path, MANIFEST_FORMAT))
        except ValidationError as error:
            first = error.errors()[0]
            raise JudouError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error

    def write(self, folder: Path) -> None:
        """Write the manifest into a corpus's folder."""
        with (folder / MANIFEST).open("wb") as file:
            unused = {key for key in ("corrections", "word_lists", "term_lists") if not getattr(self, key)}
            content = self.model_dump(exclude_none=True, exclude=unused)
            YAML().dump({"format_version": MANIFEST_FORMAT} | content, file)
