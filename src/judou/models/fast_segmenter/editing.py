"""Adds letters, words and pairs to an exported fast segmenter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judou.models.fast_segmenter.vocabulary import spelled_keys
from judou.models.fast_segmenter.word_lists import IDEOGRAPH, Levels, is_listable
from judou.runtime.segment.flat.features import LETTER_BITS, UNKNOWN, Keys, Vocabulary
from judou.runtime.segment.flat.spec import KEPT_WHOLE, LEVEL_MASK, SPLIT
from judou.runtime.segment.flat.weights import FlatWeights
from judou.tasks.correction import Correction
from judou.text.codes import Flags, codes_of, plane_flags

_CORRECTED_LEVEL = 10  # that of a word which a list counts a few times


def with_letters(weights: FlatWeights, text: str) -> FlatWeights:
    """Each unknown Chinese character of the text gets a letter of its own, so that words and pairs can hold it."""
    known, codes = weights.vocabulary, np.unique(codes_of(text))
    codes = codes[
        plane_flags(IDEOGRAPH).take(codes, mode="clip") & (known.alphabet.take(codes, mode="clip") == UNKNOWN)
    ]
    codes, alphabet = codes[: (1 << LETTER_BITS) - len(known.levels)], known.alphabet.copy()
    alphabet[codes] = len(known.levels) + np.arange(len(codes))
    return replace(weights, vocabulary=replace(known, alphabet=alphabet, levels=np.pad(known.levels, (0, len(codes)))))


def with_words(weights: FlatWeights, listed: Levels, phrases: Sequence[Correction]) -> FlatWeights:
    """The list gains the words of `listed`, of which a level of 0 removes one, and learns how the phrases are cut."""
    known = weights.vocabulary
    cuts = {"".join(phrase.sentence.words): len(phrase.sentence.words) == 1 for phrase in phrases}
    words = list(dict.fromkeys([*listed, *cuts]))
    keys, edited = word_keys(known, words), {}
    for word, key, byte in zip(words, keys.tolist(), known.word_bytes(keys).tolist(), strict=True):
        level, use = byte & LEVEL_MASK, byte & ~LEVEL_MASK
        if word in listed:
            level = listed[word] and max(level, listed[word])
        if word in cuts and (cuts[word] or byte):
            level, use = (max(level, _CORRECTED_LEVEL), KEPT_WHOLE) if cuts[word] else (level, SPLIT)
        if key:
            edited[key] = level | use
    kept = known.words[~np.isin(known.words >> np.uint64(8), keys)]
    added = np.array([key << 8 | byte for key, byte in edited.items() if byte], np.uint64)
    return replace(weights, vocabulary=replace(known, words=np.sort(np.append(kept, added))))


def is_kept_whole(known: Vocabulary, words: Sequence[str]) -> Flags:
    """Whether the list says so of each word, or cannot hold it."""
    keys = word_keys(known, words)
    return (keys == 0) | (known.word_bytes(keys) & KEPT_WHOLE != 0)


def word_keys(known: Vocabulary, words: Sequence[str]) -> Keys:
    """The key of each word of two or more letters that the list can hold, and 0 for any other."""
    return spelled_keys([word if len(word) > 1 and is_listable(word) else "" for word in words], known.alphabet)


def with_pairs(weights: FlatWeights, pairs: NDArray[np.uint32]) -> FlatWeights:
    """Each of these pairs that has no row gets a copy of the unknown pair's."""
    new = pairs[~np.isin(pairs, weights.vocabulary.pairs)]
    vocabulary = replace(weights.vocabulary, pairs=np.append(weights.vocabulary.pairs, new))
    return replace(weights, vocabulary=vocabulary, rows=np.vstack([weights.rows, weights.rows[[0] * len(new)]]))


def without_idle_pairs(weights: FlatWeights, first_new_row: int) -> FlatWeights:
    """Drops the new pairs whose rows are still the unknown pair's."""
    kept = (np.arange(len(weights.rows)) < first_new_row) | (weights.rows != weights.rows[0]).any(1)
    pairs = weights.vocabulary.pairs
    vocabulary = replace(weights.vocabulary, pairs=pairs[kept[len(kept) - len(pairs) :]])
    return replace(weights, vocabulary=vocabulary, rows=weights.rows[kept])
