"""Which letters, pairs and words the fast segmenter knows. The text is counted a part at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from judou.lineage import FEWEST_SENTENCES
from judou.models.fast_segmenter.augmentation import SYMBOL
from judou.models.fast_segmenter.soft_labels import SoftLabels, fingerprint, first_copies
from judou.models.fast_segmenter.word_lists import IDEOGRAPH, Levels
from judou.runtime.segment.flat.features import BLANK, LENGTHS, LETTER_BITS, UNKNOWN, Bytes, Keys, Vocabulary, keys_of
from judou.runtime.segment.flat.spec import KEPT_WHOLE, LONGEST_WORD, SPLIT
from judou.text.codes import PLANE, Flags, plane_flags
from judou.text.folding import fold
from judou.text.gaps import WHITE_SPACE

Letters = NDArray[np.uint16]
Counts = NDArray[np.int64]

_FEWEST = 2  # what is seen once stays unknown, so that the unknown row is trained on the like of what it will meet
_NUMERALS = "[〇○零幺一二两三四五六七八九十百千万亿]"


class _Tally:
    """How often each key was seen. The keys are sorted."""

    def __init__(self) -> None:
        self.keys, self.counts = np.empty(0, np.uint64), np.empty(0, np.int64)

    def add(self, seen: Keys) -> None:
        keys, counts = np.unique(seen, return_counts=True)
        places, is_known = _found(self.keys, keys)
        self.counts[places[is_known]] += counts[is_known]
        self.keys = np.insert(self.keys, places[~is_known], keys[~is_known])
        self.counts = np.insert(self.counts, places[~is_known], counts[~is_known])

    def of(self, keys: Keys) -> Counts:
        places, is_known = _found(self.keys, keys)
        return np.append(self.counts, 0)[places] * is_known


def choose_vocabulary(parts: Iterable[SoftLabels], listed: Levels, most_pairs: int) -> Vocabulary:
    """The text's letters and commonest pairs, and the words of the lists and of the text. It reads the parts anew."""
    alphabet, trained_letters = _alphabet(parts, listed)
    seen = _Tally()
    for part in parts:
        seen.add(keys_of(np.append(np.uint16(BLANK), _letters(part, alphabet)), 2))
    pairs, counts = seen.keys[seen.keys != 0], seen.counts[seen.keys != 0]
    commonest = np.argsort(-counts, kind="stable")[:most_pairs]  # first, so that they share cache lines
    keys, levels = _listed_keys(listed, alphabet)
    single_levels, is_single = np.zeros(alphabet.max() + 1, np.uint8), keys < 1 << LETTER_BITS
    single_levels[keys[is_single]] = levels[is_single]
    found = [(keys[~is_single], levels[~is_single]), *_text_words(parts, alphabet, keys)]
    word_keys, places = np.unique(np.concatenate([each for each, _ in found]), return_inverse=True)
    word_bytes = np.bincount(places, np.concatenate([each for _, each in found])).astype(np.uint64)
    kept_pairs = pairs[commonest[counts[commonest] >= _FEWEST]].astype(np.uint32)
    return Vocabulary(alphabet, single_levels, trained_letters, kept_pairs, word_keys << np.uint64(8) | word_bytes)


def spelled_keys(words: list[str], alphabet: Letters) -> Keys:
    """The key of each listable word, and 0 for one with a letter that the alphabet lacks."""
    codes = np.array(words, f"U{LONGEST_WORD}").view(np.uint32).reshape(-1, LONGEST_WORD)
    keys = np.zeros(len(codes), np.uint64)
    for column in codes.T:
        keys = np.where(column != 0, keys << LETTER_BITS | alphabet[column], keys)
    return keys * (alphabet[codes] > UNKNOWN).all(1, where=codes != 0)


def _listed_keys(listed: Levels, alphabet: Letters) -> tuple[Keys, Bytes]:
    keys = spelled_keys(list(listed), alphabet)
    return keys[keys > 0], np.fromiter(listed.values(), np.uint8)[keys > 0]


def _text_words(parts: Iterable[SoftLabels], alphabet: Letters, listed: Keys) -> Iterator[tuple[Keys, Bytes]]:
    """By length: the common runs that the text mostly keeps whole, and the listed words that it mostly splits.

    A rare long run, or a run of numerals, could tell of one person, and the bundle would give it away.
    """
    originals = _originals(parts)
    for length in LENGTHS:
        fewest, whole = _FEWEST if length == 2 else FEWEST_SENTENCES, _Tally()
        for part in parts:
            keys, is_whole, _ = _runs(part, alphabet, length)
            whole.add(keys[is_whole])
        # No other run can be kept, and a large text has too many to count them all.
        candidates = np.union1d(whole.keys[2 * whole.counts >= fewest], listed)
        counts, holders = np.zeros((2, len(candidates)), np.int64)
        for part, is_original in zip(parts, originals, strict=True):
            keys, _, sentences = _runs(part, alphabet, length)
            places, is_candidate = _found(candidates, keys)
            counts += np.bincount(places[is_candidate], minlength=len(candidates))
            held = np.unique((places * len(is_original) + sentences)[is_candidate & is_original[sentences]])
            holders += np.bincount(held // len(is_original), minlength=len(candidates))
        mostly_whole = 2 * whole.of(candidates) >= counts
        kept = (holders >= fewest) & (mostly_whole | np.isin(candidates, listed))
        yield candidates[kept], np.where(mostly_whole[kept], KEPT_WHOLE, SPLIT).astype(np.uint8)


def _runs(labels: SoftLabels, alphabet: Letters, length: int) -> tuple[Keys, Flags, NDArray[np.int64]]:
    """Each run of ideographs that could be a word: its key, whether the labels make it one, and its sentence."""
    letters = _letters(labels, alphabet)
    is_cut = np.pad(np.insert(labels.log_odds > 0, labels.lengths.cumsum(), True), (1, LONGEST_WORD), "edge")
    is_cut[0] = True  # `is_cut[i]` is the gap before letter i
    is_ideograph, is_numeral = (np.isin(letters, alphabet[plane_flags(each)]) for each in (IDEOGRAPH, _NUMERALS))
    fits = _all_of(is_ideograph & (letters > UNKNOWN), length) & _all_of(~_all_of(is_numeral, 3), length - 2)
    starts = np.flatnonzero(fits)
    is_whole = is_cut[starts] & is_cut[starts + length] & _all_of(~is_cut, length - 1)[starts + 1]
    sentences = np.repeat(np.arange(len(labels.lengths)), labels.lengths + 1)
    return keys_of(letters, length)[starts], is_whole, sentences[starts]


def _all_of(flags: Flags, length: int) -> Flags:
    """Whether so many flags are set from each position on. None is set beyond the end."""
    padded, result = np.pad(flags, (0, length)), np.ones(len(flags), bool)
    for offset in range(length):
        result &= padded[offset : offset + len(flags)]
    return result


def _letters(labels: SoftLabels, alphabet: Letters) -> Letters:
    """With a blank after each sentence."""
    return np.insert(alphabet.take(labels.codes, mode="clip"), labels.lengths.cumsum(), BLANK)


def _found(known: Keys, keys: Keys) -> tuple[NDArray[np.int64], Flags]:
    """Where each key is or would be among the known ones, and whether it is. No key has all its bits set."""
    places = known.searchsorted(keys)
    return places, np.append(known, ~np.uint64(0))[places] == keys


def _originals(parts: Iterable[SoftLabels]) -> list[Flags]:
    """For each part, which of its sentences are not copies of earlier ones."""
    prints = []
    for part in parts:
        spans = pairwise([0, *part.lengths.cumsum().tolist()])
        prints.append(np.fromiter((fingerprint(part.codes[start:stop].tobytes()) for start, stop in spans), np.uint64))
    return np.split(first_copies(np.concatenate(prints)), np.cumsum(list(map(len, prints)))[:-1])


def _alphabet(parts: Iterable[SoftLabels], listed: Levels) -> tuple[Letters, int]:
    """The letter of each code point, and how many letters the text trains.

    Width and case are folded, all digits are one letter, and so are all Latin letters, and all symbols. What lies
    beyond the basic plane is mostly emoji, and counts as a symbol.
    """
    shapes = np.array([fold(chr(code)) for code in range(len(PLANE))], object)
    shapes[plane_flags(r"\d")], shapes[plane_flags(r"[\p{Latin}&&\p{L}]")] = "0", "a"
    shapes[plane_flags(r"[\p{So}\ufe0f\uffff]")] = SYMBOL
    counts: Counter[str] = Counter()
    seen = np.zeros(len(PLANE), np.int64)
    for part in parts:
        seen += np.bincount(np.minimum(part.codes, PLANE[-1]), minlength=len(PLANE))
    for code in np.flatnonzero(seen):
        counts[shapes[code]] += seen[code]
    common = [shape for shape, count in counts.most_common() if count >= _FEWEST]
    ordered = dict.fromkeys([*common, *sorted(set("".join(listed)))])
    letters = dict(zip(ordered, range(UNKNOWN + 1, 1 << LETTER_BITS), strict=False))
    alphabet = np.array([letters.get(shape, UNKNOWN) for shape in shapes], np.uint16)
    alphabet[plane_flags(WHITE_SPACE)] = BLANK
    return alphabet, min(UNKNOWN + 1 + len(common), int(alphabet.max()) + 1)
