"""The data of a cell: some of the workspace's corpora, or parts of them, as a DVC version of its own."""

import json
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from pydantic import Field, PositiveInt, model_validator

from judou.data.catalogue import catalogue
from judou.data.corpora import Corpus, find_corpora
from judou.data.dvc_store import files_of_task, list_files, write_files, write_listing, write_object
from judou.data.manifest import CorpusFile, Holdout
from judou.data.sentences import Split
from judou.errors import JudouError
from judou.strict import Strict
from judou.tasks import TASKS
from judou.tasks.sentence import Sentence, TaskName

Amount = Literal["all"] | PositiveInt  # the first so many characters or syllables


class Part(Strict):
    """Some of a corpus: the start of each split, or a new division of its labelled sentences."""

    train: Amount | None = None
    dev: Amount | None = None
    test: Amount | None = None
    raw: Amount | None = None
    cut: dict[Split, PositiveInt] = {}  # shares of the sentences, in file order

    @property
    def amounts(self) -> dict[Split, Amount]:
        """How much to take of each split that is named."""
        return self.model_dump(exclude={"cut"}, exclude_none=True)  # type: ignore[return-value]

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> "Part":
        if bool(self.cut) == bool(self.amounts):
            raise ValueError("give either splits, as in {train: 50000, dev: all}, or a cut")
        return self


Selection = Annotated[dict[str, Literal["all"] | Part], Field(min_length=1)]


def scored_corpora(selection: Selection | None) -> list[str]:
    """The names of the selected corpora that have a dev or test split."""
    if selection is None:
        return ["the workspace's data"]
    return [name for name, part in selection.items() if part == "all" or {"dev", "test"} & {*part.amounts, *part.cut}]


def select(store: str, version: str, task: TaskName, selection: Selection | None) -> str:
    """Store the selected data as a DVC version of its own, and return its hash.

    A whole corpus keeps its files, and so shares stages with `judou run`.
    """
    files = files_of_task(list_files(store, version), task)
    if selection is None:
        return write_listing(store, files)
    taken: dict[str, str] = {}
    for name, part in selection.items():
        own = {path: md5 for path, md5 in files.items() if path.startswith(f"{task}/{name}/")}
        if not own:
            how = f"fetch {name}" if name in catalogue() else f"add {name} --task {task}"
            raise JudouError(f"The experiment needs the corpus {name}. Get it with `judou data {how}`.")
        taken |= own if part == "all" else _store_part(store, own, task, part)
    return write_listing(store, taken)


def _store_part(store: str, files: dict[str, str], task: TaskName, part: Part) -> dict[str, str]:
    with TemporaryDirectory() as scratch:
        write_files(store, files, Path(scratch))
        (corpus,) = find_corpora(Path(scratch), task)
        (folder := Path(scratch, "part")).mkdir()
        listed = []
        for split, sentences in _cut(corpus, part.cut) if part.cut else _heads(corpus, part.amounts):
            lines = (
                json.dumps(sentence.as_json(labelled=split != "raw"), ensure_ascii=False) + "\n"
                for sentence in sentences
            )
            (folder / f"{split}.jsonl").write_text("".join(lines), "utf-8")
            listed.append(CorpusFile(name=f"{split}.jsonl", split=split, format="jsonl"))
        word_lists = [f"words-{number}.txt" for number in range(len(corpus.manifest.word_lists))]
        for file, name in zip(corpus.word_lists, word_lists, strict=True):
            file.rename(folder / name)
        corpus.manifest.model_copy(update={"files": listed, "word_lists": word_lists, "holdout": Holdout()}).write(
            folder
        )
        return {
            f"{task}/{corpus.name}/{path.name}": write_object(store, path.read_bytes()) for path in folder.iterdir()
        }


def _heads(corpus: Corpus, amounts: dict[Split, Amount]) -> Iterator[tuple[Split, list[Sentence]]]:
    sets = {text.split: text for text in corpus.sets()}
    for split, amount in amounts.items():
        if split not in sets:
            raise JudouError(f"The corpus {corpus.name} has no {split} split. It has: {', '.join(sets)}.")
        yield split, sets[split].head(None if amount == "all" else amount).sentences


def _cut(corpus: Corpus, shares: dict[Split, int]) -> Iterator[tuple[Split, list[Sentence]]]:
    if "raw" in shares and not TASKS[corpus.task].uses_raw_text:
        raise JudouError(f"The punctuator has no use for raw text. Take raw out of the cut of {corpus.name}.")
    labelled = [sentence for file, sentences in corpus.files if file.split != "raw" for sentence in sentences]
    edges = (round(len(labelled) * end / sum(shares.values())) for end in accumulate(shares.values(), initial=0))
    for split, (start, stop) in zip(shares, pairwise(edges), strict=True):
        if start == stop:
            raise JudouError(f"The cut leaves no {split} text of the {len(labelled):,} sentences of {corpus.name}.")
        yield split, labelled[start:stop]
