"""The words that a segmenter was trained on, for recall in and out of vocabulary.

A bundle holds their hashes and not the words, since a corpus's terms may forbid passing its text on.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np

from judou.corpus.sentences import TextSet
from judou.text.folding import fold

KNOWN_WORDS = "known_words.npy"


def save_known_words(train: Iterable[TextSet], folder: Path) -> None:
    words = {word for text in train for sentence in text.sentences for word in sentence.words}
    np.save(folder / KNOWN_WORDS, np.array(sorted(set(map(_hash, words))), np.uint64))


def load_known_words(folder: Path) -> Callable[[str], bool]:
    hashes = set(np.load(folder / KNOWN_WORDS).tolist())
    return cache(lambda word: _hash(word) in hashes)


def _hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(fold(word).encode(), digest_size=8).digest())
