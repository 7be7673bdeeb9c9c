"""A corpus as one unbroken text, in arrays, since it may have tens of millions of words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import regex
from numpy.typing import NDArray

from judou.data.sentences import TextSet
from judou.lineage import FEWEST_SENTENCES
from judou.text.casing import OTHER, UNKNOWN, case_labels, case_of
from judou.text.marks import LABELS, model_view, read_words

_PLAIN = regex.compile(r"[\p{L}\p{M}]++(?:[-&/][\p{L}\p{M}]++)?")  # no number and no address
_NO_MARK = LABELS.index("O")


@dataclass(frozen=True)
class Prose:
    """The arrays are by spoken word, except `starts`."""

    name: str
    cores: list[str]  # the different words, as typed
    words: NDArray[np.int32]  # places in `cores`
    tags: NDArray[np.int8]
    cases: NDArray[np.int8]
    starts: NDArray[np.int64]  # of the sentences
    is_repeat: NDArray[np.bool_]  # for each sentence, whether an earlier one is the same

    @classmethod
    def of(cls, text: TextSet) -> "Prose":
        """The runtime hides bare symbols, so they go, and the word before takes their mark."""
        sentences, numbers = text.sentences, defaultdict[str, int](count().__next__)
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(each.words for each in sentences)), np.int32)
        tags = np.fromiter(chain.from_iterable(each.tags() for each in sentences), np.int8)
        cases = np.fromiter(chain.from_iterable(case_labels(each.words) for each in sentences), np.int8)
        read = [read_words([word])[0] for word in numbers]
        spoken = np.array([word.spoken for word in read])[words]
        before = np.append(0, spoken.cumsum())  # how many spoken words each has before it
        kept = tags[spoken]
        for index in np.flatnonzero(~spoken & (tags != _NO_MARK) & (before[:-1] > 0)):
            kept[before[index] - 1] = kept[before[index] - 1] or tags[index]
        starts = before[np.cumsum([0, *(each.size for each in sentences[:-1])])]
        first: dict[int, int] = {}
        is_repeat = [first.setdefault(hash(tuple(each.words)), n) != n for n, each in enumerate(sentences)]
        cores = [word.core for word in read]
        return cls(text.corpus, cores, words[spoken], kept, cases[spoken], starts, np.array(is_repeat))

    @property
    def has_case(self) -> bool:
        return bool((self.cases != UNKNOWN).any())

    def sentence_counts(self, forms: Sequence[str]) -> Counter[str]:
        """In how many different sentences each form stands. `forms` has one for each of `cores`."""
        numbers = defaultdict[str, int](count().__next__)
        own = np.array([numbers[form] for form in forms], np.int64)[self.words]
        sentences = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(own)))
        pairs = np.sort((sentences * len(numbers) + own)[~self.is_repeat[sentences]])
        counts = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % len(numbers), minlength=len(numbers))
        return Counter(dict(zip(numbers, counts.tolist(), strict=True)))


def spellings_of(corpora: Sequence[Prose]) -> dict[str, str] | None:
    """The usual spelling of words such as `iPhone`, by their lower case. None if no corpus has case.

    A bundle holds these, so rare words are left out.
    """
    if not any(prose.has_case for prose in corpora):
        return None
    usual: dict[str, str] = {}
    for core, sentences in sum((prose.sentence_counts(prose.cores) for prose in corpora), Counter[str]()).most_common():
        if sentences >= FEWEST_SENTENCES and case_of(core) == OTHER and _PLAIN.fullmatch(core):
            usual.setdefault(model_view(core), core)
    return {word: spelling for word, spelling in sorted(usual.items()) if not spelling.isupper()}
