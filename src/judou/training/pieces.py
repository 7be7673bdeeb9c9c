"""Chinese sentences as the examples that the segmenter and the predictor learn from."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from judou.corpus.sentences import TextSet
from judou.settings.schema import EncoderFit
from judou.text.bmes import tags_of_words
from judou.training.batches import batches_by_length, within_budget


class Piece(NamedTuple):
    """A sentence, or as much of a long one as fits a window."""

    words: list[str]
    criterion: str

    @property
    def text(self) -> str:
        return "".join(self.words)

    @property
    def tags(self) -> list[int]:
        return tags_of_words(self.words)


def length_of(piece: Piece) -> int:
    return sum(map(len, piece.words))


def pieces_of(text: TextSet, limit: int) -> list[Piece]:
    return [Piece(words, text.criterion) for sentence in text.sentences for words in _cut(sentence.words, limit)]


def piece_batches(train: list[TextSet], window: int, fit: EncoderFit, random: Random) -> list[list[Piece]]:
    """The batches of all epochs."""
    corpora = [pieces_of(text, window) for text in train]
    epochs = (within_budget(corpora, length_of, fit.budget, random) for _ in range(fit.epochs))
    return [batch for epoch in epochs for batch in batches_by_length(epoch, length_of, fit.batch_tokens, random)]


def _cut(words: list[str], limit: int) -> Iterator[list[str]]:
    """Cut between words, unless one word alone is too long."""
    piece: list[str] = []
    length = 0
    for part in (word[start : start + limit] for word in words for start in range(0, len(word), limit)):
        if length + len(part) > limit:
            yield piece
            piece, length = [], 0
        piece.append(part)
        length += len(part)
    yield piece
