"""The words that a segmenter knows from training, for recall in and out of vocabulary.

A bundle holds their hashes, and a hash can be guessed. So a word that could tell of one person is left out, and counts
as out of vocabulary.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import regex

from judou.data.sentences import TextSet, sentences_of
from judou.lineage import FEWEST_SENTENCES
from judou.text.folding import fold

KNOWN_WORDS = "known_words.npy"

_REMEMBERED = 1 << 14  # words; a server meets new ones without end
# A digit, a run of Chinese numerals, or any sign of an address.
_NUMBER_OR_ADDRESS = regex.compile(r"\d|[〇○零幺一二两三四五六七八九十百千万亿]{3}|\w@|@\w|://|\w\.\w")


def save_known_words(train: Iterable[TextSet], folder: Path) -> None:
    """Write the hashes of the words that are safe to hand on. Copies of a sentence count once."""
    distinct = {"".join(sentence.words): sentence.words for sentence in sentences_of(train)}
    folded = cache(fold)
    sentences = Counter(word for words in distinct.values() for word in set(map(folded, words)))
    common = (word for word, count in sentences.items() if len(word) < 3 or count >= FEWEST_SENTENCES)
    hashes = {_hash(word) for word in common if not _NUMBER_OR_ADDRESS.search(word)}
    np.save(folder / KNOWN_WORDS, np.array(sorted(hashes), np.uint64))


def load_known_words(folder: Path) -> Callable[[str], bool] | None:
    """A test for a known word, or None if the bundle lists none."""
    if not (folder / KNOWN_WORDS).exists():
        return None
    hashes = set(np.load(folder / KNOWN_WORDS).tolist())
    return lru_cache(_REMEMBERED)(lambda word: _hash(fold(word)) in hashes)


def _hash(folded: str) -> int:
    return int.from_bytes(hashlib.blake2b(folded.encode(), digest_size=8).digest())
