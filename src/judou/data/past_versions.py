"""An earlier version of the data, read by its hash and never through `data/`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from judou.data.corpora import Corpus, corrections_of, find_corpora
from judou.data.dvc_store import files_of_task, list_files, write_files
from judou.data.sentences import TextSet, sentences_of
from judou.data.validation.overlap import shared_text, without_shared_text
from judou.tasks.sentence import TaskName

# What a training left out: nothing, only the lines that were held-out lines too, or all that held some held-out text.
Dropped = Literal["nothing", "lines", "runs"]


@contextmanager
def past_corpora(store: str, data_hash: str, task: TaskName) -> Iterator[list[Corpus]]:
    """A task's corpora in one version of the data, in a temporary folder."""
    with TemporaryDirectory() as scratch:
        write_files(store, files_of_task(list_files(store, data_hash), task), Path(scratch))
        yield find_corpora(Path(scratch), task)


def trained_on(corpora: Sequence[Corpus], dropped: Dropped, dev: Sequence[TextSet]) -> dict[str, set[int]]:
    """For each dev set, the indices of the sentences of which a model of these corpora has learnt some text."""
    sets = [text for corpus in corpora for text in corpus.sets()]
    learnt = sentences_of(text for text in sets if text.split in ("train", "raw"))
    held_out = sentences_of(text for text in sets if text.split in ("dev", "test"))
    if dropped == "runs":
        learnt = without_shared_text(learnt, held_out)
    elif dropped == "lines":
        lines = {sentence.fingerprint() for sentence in held_out}
        learnt = [sentence for sentence in learnt if sentence.fingerprint() not in lines]
    learnt += (correction.sentence for correction in corrections_of(corpora))
    shares = iter(shared_text(learnt, sentences_of(dev))[1])
    return {text.name: {index for index in range(len(text.sentences)) if next(shares)} for text in dev}
