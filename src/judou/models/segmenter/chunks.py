"""Chinese sentences as the examples that the segmenter and the predictor learn from."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from judou.data.sentences import TextSet
from judou.text.bmes import tags_of_words
from judou.training.batches import batches_by_length, within_budget
from judou.training.settings import EncoderSettings


class Chunk(NamedTuple):
    """A sentence, or as much of a long one as fits a window."""

    words: list[str]
    criterion: str

    @property
    def text(self) -> str:
        return "".join(self.words)

    @property
    def tags(self) -> list[int]:
        return tags_of_words(self.words)


def length_of(chunk: Chunk) -> int:
    """The number of characters in a chunk."""
    return sum(map(len, chunk.words))


def chunks_of(text: TextSet, limit: int) -> list[Chunk]:
    """A set's sentences as chunks of at most `limit` characters."""
    return [Chunk(words, text.criterion) for sentence in text.sentences for words in cut_to_fit(sentence.words, limit)]


def chunk_batches(train: list[TextSet], window: int, settings: EncoderSettings, random: Random) -> list[list[Chunk]]:
    """The batches of all epochs."""
    corpora = [chunks_of(text, window) for text in train]
    epochs = (within_budget(corpora, length_of, settings.budget, random) for _ in range(settings.epochs))
    return [batch for epoch in epochs for batch in batches_by_length(epoch, length_of, settings.batch_tokens, random)]


def cut_to_fit(words: list[str], limit: int) -> Iterator[list[str]]:
    """Cut between words, unless one word alone is too long."""
    chunk: list[str] = []
    length = 0
    for part in (word[start : start + limit] for word in words for start in range(0, len(word), limit)):
        if length + len(part) > limit:
            yield chunk
            chunk, length = [], 0
        chunk.append(part)
        length += len(part)
    yield chunk
