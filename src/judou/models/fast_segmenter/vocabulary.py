"""Which letters, pairs and words the fast segmenter knows."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from judou.lineage import FEWEST_SENTENCES
from judou.models.fast_segmenter.augmentation import SYMBOL
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.models.fast_segmenter.word_lists import IDEOGRAPH, Levels
from judou.runtime.segment.flat.features import BLANK, LENGTHS, LETTER_BITS, UNKNOWN, Bytes, Keys, Vocabulary, keys_of
from judou.runtime.segment.flat.spec import KEPT_WHOLE, LONGEST_WORD, SPLIT
from judou.text.codes import PLANE, Codes, plane_flags
from judou.text.folding import fold
from judou.text.gaps import WHITE_SPACE

Letters = NDArray[np.uint16]

_FEWEST = 2  # what is seen once stays unknown, so that the unknown row is trained on the like of what it will meet
_NUMERALS = "[〇○零幺一二两三四五六七八九十百千万亿]"


def choose_vocabulary(labels: SoftLabels, listed: Levels, most_pairs: int) -> Vocabulary:
    """The text's letters and commonest pairs, and the words of the lists and of the text."""
    alphabet, trained_letters = _alphabet(labels.codes, listed)
    letters = np.insert(alphabet.take(labels.codes, mode="clip"), labels.lengths.cumsum(), BLANK)
    pairs, counts = np.unique(keys_of(np.append(np.uint16(BLANK), letters), 2), return_counts=True)
    pairs, counts = pairs[pairs != 0], counts[pairs != 0]
    commonest = np.argsort(-counts, kind="stable")[:most_pairs]  # first, so that they share cache lines
    keys, levels = _listed_keys(listed, alphabet)
    single_levels, is_single = np.zeros(alphabet.max() + 1, np.uint8), keys < 1 << LETTER_BITS
    single_levels[keys[is_single]] = levels[is_single]
    found = [(keys[~is_single], levels[~is_single]), *_text_words(labels, letters, alphabet, keys)]
    word_keys, places = np.unique(np.concatenate([each for each, _ in found]), return_inverse=True)
    word_bytes = np.bincount(places, np.concatenate([each for _, each in found])).astype(np.uint64)
    kept_pairs = pairs[commonest[counts[commonest] >= _FEWEST]].astype(np.uint32)
    return Vocabulary(alphabet, single_levels, trained_letters, kept_pairs, word_keys << np.uint64(8) | word_bytes)


def _listed_keys(listed: Levels, alphabet: Letters) -> tuple[Keys, Bytes]:
    codes = np.array(list(listed), f"U{LONGEST_WORD}").view(np.uint32).reshape(-1, LONGEST_WORD)
    keys, has_letters = np.zeros(len(codes), np.uint64), (alphabet[codes] > UNKNOWN).all(1, where=codes != 0)
    for column in codes.T:
        keys = np.where(column != 0, keys << LETTER_BITS | alphabet[column], keys)
    return keys[has_letters], np.fromiter(listed.values(), np.uint8)[has_letters]


def _text_words(labels: SoftLabels, letters: Letters, alphabet: Letters, listed: Keys) -> Iterator[tuple[Keys, Bytes]]:
    """By length: the common runs that the text mostly keeps whole, and the listed words that it mostly splits.

    A rare long run, or a run of numerals, could tell of one person, and the bundle would give it away.
    """
    is_cut = np.pad(np.insert(labels.log_odds > 0, labels.lengths.cumsum(), True), (1, LONGEST_WORD), "edge")
    is_cut[0] = True  # `is_cut[i]` is the gap before letter i
    sentences = _sentence_numbers(labels)
    is_ideograph, is_numeral = (np.isin(letters, alphabet[plane_flags(each)]) for each in (IDEOGRAPH, _NUMERALS))
    is_ideograph = np.pad(is_ideograph & (letters > UNKNOWN), (0, LONGEST_WORD))
    three_numerals = sliding_window_view(np.pad(is_numeral, (0, LONGEST_WORD)), 3).min(1)
    for length in LENGTHS:
        starts = np.flatnonzero(sliding_window_view(is_ideograph, length).all(1))
        starts = starts[~three_numerals[starts[:, None] + np.arange(length - 2)].any(1)]
        edges = sliding_window_view(is_cut, length + 1)[starts]
        is_whole = edges[:, 0] & edges[:, -1] & ~edges[:, 1:-1].any(1)
        keys, kinds, counts = np.unique(keys_of(letters, length)[starts], return_inverse=True, return_counts=True)
        holders = np.unique(kinds * len(letters) + sentences[starts]) // len(letters)
        is_common = np.bincount(holders) >= (_FEWEST if length == 2 else FEWEST_SENTENCES)
        mostly_whole = 2 * np.bincount(kinds, is_whole) >= counts
        kept = is_common & (mostly_whole | np.isin(keys, listed))
        yield keys[kept], np.where(mostly_whole[kept], KEPT_WHOLE, SPLIT).astype(np.uint8)


def _sentence_numbers(labels: SoftLabels) -> NDArray[np.int64]:
    """For each letter and the blank after each sentence. Copies of a sentence share a number."""
    first: dict[bytes, int] = {}
    texts = np.split(labels.codes, labels.lengths.cumsum()[:-1])
    return np.repeat([first.setdefault(text.tobytes(), len(first)) for text in texts], labels.lengths + 1)


def _alphabet(codes: Codes, listed: Levels) -> tuple[Letters, int]:
    """The letter of each code point, and how many letters the text trains.

    Width and case are folded, all digits are one letter, and so are all Latin letters, and all symbols. What lies
    beyond the basic plane is mostly emoji, and counts as a symbol.
    """
    shapes = np.array([fold(chr(code)) for code in range(len(PLANE))], object)
    shapes[plane_flags(r"\d")], shapes[plane_flags(r"[\p{Latin}&&\p{L}]")] = "0", "a"
    shapes[plane_flags(r"[\p{So}\ufe0f\uffff]")] = SYMBOL
    counts: Counter[str] = Counter()
    for code, count in zip(*np.unique(np.minimum(codes, PLANE[-1]), return_counts=True), strict=True):
        counts[shapes[code]] += count
    common = [shape for shape, count in counts.most_common() if count >= _FEWEST]
    ordered = dict.fromkeys([*common, *sorted(set("".join(listed)))])
    letters = dict(zip(ordered, range(UNKNOWN + 1, 1 << LETTER_BITS), strict=False))
    alphabet = np.array([letters.get(shape, UNKNOWN) for shape in shapes], np.uint16)
    alphabet[plane_flags(WHITE_SPACE)] = BLANK
    return alphabet, min(UNKNOWN + 1 + len(common), int(alphabet.max()) + 1)
