"""Text that stands both in training data and in a dev or test set."""

from collections.abc import Iterable, Iterator

import regex

from judou.corpus.sentences import Sentence, TextSet
from judou.text.folding import fold
from judou.text.marks import model_view

SHORTEST_SENTENCE = 6  # letters and digits; shorter lines recur by chance
SHORTEST_RUN = 12  # syllables

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]+")


def fingerprints(sentences: list[Sentence]) -> Iterator[tuple[int, range]]:
    """The hash of each Chinese sentence or each run of Vietnamese syllables, and the sentences that it touches."""
    if not sentences or not sentences[0].labels:
        for index, sentence in enumerate(sentences):
            if len(letters := _NOT_LETTERS.sub("", fold("".join(sentence.words)))) >= SHORTEST_SENTENCE:
                yield hash(letters), range(index, index + 1)
        return
    views = {word: model_view(word) for word in {word for sentence in sentences for word in sentence.words}}
    syllables = [views[word] for sentence in sentences for word in sentence.words]
    owners = [index for index, sentence in enumerate(sentences) for _ in sentence.words]
    for start in range(len(syllables) - SHORTEST_RUN + 1):
        stop = start + SHORTEST_RUN
        yield hash(tuple(syllables[start:stop])), range(owners[start], owners[stop - 1] + 1)


def all_fingerprints(sets: Iterable[TextSet]) -> set[int]:
    return {fingerprint for text in sets for fingerprint, _ in fingerprints(text.sentences)}


def find_overlap(text: TextSet, others: set[int]) -> tuple[set[int], set[int]]:
    """The indices of the sentences that share text with `others`, and the fingerprints that they share."""
    indices: set[int] = set()
    shared = set()
    for fingerprint, touched in fingerprints(text.sentences):
        if fingerprint in others:
            indices.update(touched)
            shared.add(fingerprint)
    return indices, shared
