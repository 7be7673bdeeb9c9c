"""The segmentation paper's noisy labels."""

from random import Random

from judou.data.sentences import TextSet
from judou.text.bmes import TAGS, spans_of_tags


def with_noise(text: TextSet, rate: float, seed: int) -> tuple[TextSet, int]:
    """Give a share of the sentences a uniform random tag on each character. Also returns how many.

    The tags are read as boundaries: an illegal sequence would make the constrained CRF's loss explode.
    """
    random = Random(f"{seed}/{text.corpus}")
    sentences = list(text.sentences)
    chosen = random.sample(range(len(sentences)), round(rate * len(sentences)))
    for index in chosen:
        characters = "".join(sentences[index].words)
        spans = spans_of_tags([random.randrange(len(TAGS)) for _ in characters])
        sentences[index] = sentences[index]._replace(words=[characters[start:stop] for start, stop in spans])
    return text.with_sentences(sentences), len(chosen)
