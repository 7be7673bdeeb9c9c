"""Which characters and n-grams get a row in the fast segmenter's table."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from judou.lineage import FEWEST_SENTENCES
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.runtime.segment.ngrams import BLANK, SLOT_BITS, UNKNOWN, Ngrams, hashed_ngrams
from judou.text.codes import PLANE, Codes, plane_flags
from judou.text.folding import fold
from judou.text.gaps import WHITE_SPACE

_FEWEST = 2  # what is seen once stays unknown, so that the unknown row is trained on the like of what it will meet


def choose_ngrams(labels: SoftLabels, order: int, most: int) -> Ngrams:
    """The `most` commonest n-grams of each length."""
    alphabet = _alphabet(labels.codes)
    letters = np.insert(Ngrams(alphabet, []).letters(labels.codes, 0), labels.lengths.cumsum(), BLANK)
    slots = []
    for length, hashes in enumerate(hashed_ngrams(np.pad(letters, order), order), 2):
        counts = np.bincount(hashes, minlength=1 << SLOT_BITS)
        commonest = np.argsort(-counts, kind="stable")[:most]  # first, so that they share cache lines
        kept = counts[commonest] >= _FEWEST
        if length > 2:  # a rare one could be a person's name, and the bundle would give it away
            kept &= _sentences_with(hashes[order:], labels)[commonest] >= FEWEST_SENTENCES
        slots.append(commonest[kept].astype(np.int32))
    return Ngrams(alphabet, slots)


def _sentences_with(slots: NDArray[np.int64], labels: SoftLabels) -> NDArray[np.int64]:
    """For each slot, the number of distinct sentences that have it. `slots` has a blank after each sentence."""
    first: dict[bytes, int] = {}
    texts = np.split(labels.codes, labels.lengths.cumsum()[:-1])
    owners = np.repeat([first.setdefault(text.tobytes(), len(first)) for text in texts], labels.lengths + 1)
    pairs = np.unique(owners << SLOT_BITS | slots[: len(owners)])
    return np.bincount(pairs & ((1 << SLOT_BITS) - 1), minlength=1 << SLOT_BITS)


def _alphabet(codes: Codes) -> NDArray[np.uint16]:
    """Width and case are folded, all digits are one letter, and so are all Latin letters."""
    shapes = np.array([fold(chr(code)) for code in range(len(PLANE))], object)
    shapes[plane_flags(r"\d")], shapes[plane_flags(r"[\p{Latin}&&\p{L}]")] = "0", "a"
    counts: Counter[str] = Counter()
    for code, count in zip(*np.unique(codes[codes < PLANE[-1]], return_counts=True), strict=True):
        counts[shapes[code]] += count
    common = (shape for shape, count in counts.most_common() if count >= _FEWEST)
    letters = {shape: letter for letter, shape in enumerate(common, UNKNOWN + 1)}
    alphabet = np.array([letters.get(shape, UNKNOWN) for shape in shapes], np.uint16)
    alphabet[plane_flags(WHITE_SPACE)] = BLANK
    return alphabet
