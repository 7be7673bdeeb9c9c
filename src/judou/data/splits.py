"""Automatic splits. They go by the text's hash, so appending to a corpus never moves text between them."""

import hashlib
from collections.abc import Iterator

from judou.data.manifest import Holdout
from judou.data.sentences import Split
from judou.tasks import TASKS
from judou.tasks.sentence import Sentence
from judou.text.folding import fold

_SENTENCES_IN_PASSAGE = 6  # on average


def holdout_share(sentences: int) -> float:
    """The share of a train file to hold out for dev, or for test.

    It is a tenth, but about 2,000 sentences at most: more only slows scoring.
    """
    return round(min(0.1, 2000 / max(sentences, 1)), 6)


def assign_splits(sentences: list[Sentence], holdout: Holdout) -> Iterator[tuple[Split, Sentence]]:
    """Pair each sentence of a train file with its split.

    Chinese goes by the sentence. Vietnamese is read as running text, so it goes by the passage.
    """
    split: Split = "train"
    file = None
    for sentence in sentences:
        digest = hashlib.sha256(fold("".join(sentence.words)).encode()).digest()
        if sentence.file != file or not TASKS[sentence.task].running_text or digest[-1] % _SENTENCES_IN_PASSAGE == 0:
            place = int.from_bytes(digest[:6]) / 2**48
            split = "dev" if place < holdout.dev else "test" if place >= 1 - holdout.test else "train"
        file = sentence.file
        yield split, sentence
