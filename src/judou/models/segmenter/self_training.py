"""Adapts the segmenter to raw text by its own labels, in which the new words of that text are joined."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random

import regex

from judou.data.sentences import TextSet, can_judge
from judou.evaluation.scoring import criterion_for
from judou.models.segmenter.chunks import Chunk, chunks_of, length_of
from judou.models.segmenter.settings import AdaptationSettings
from judou.models.segmenter.training import nll_of
from judou.models.tagger.network import Tagger
from judou.models.tagger.read_ahead import dev_scorer
from judou.runtime.segment.segmenter import Segmenter
from judou.training.batches import batches_by_length, within_budget
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train

Pair = tuple[str, str]

_FEWEST = 3  # times that a pair is seen
_WORD = regex.compile(r"\p{Han}{2,6}")


def self_labelled(model: Segmenter, raw: Sequence[TextSet], budget: int | None, random: Random) -> list[TextSet]:
    """A sample of the raw text, as training sets that the model itself has cut into words.

    White space is dropped first: a corpus taken as raw must not give its own boundaries away.
    """
    corpora = [[(text.corpus, sentence) for sentence in text.sentences] for text in raw]
    drawn = within_budget(corpora, lambda each: each[1].size, budget, random)
    labelled = []
    for text in raw:
        cut = model.with_criterion(criterion := criterion_for(model, text)).cut
        sentences = [each._replace(words=cut("".join(each.words))) for name, each in drawn if name == text.corpus]
        labelled.append(TextSet(text.corpus, "train", criterion, sentences=sentences))
    return labelled


def new_words(labelled: TextSet, gold: Iterable[TextSet], cohesion: float) -> set[Pair]:
    """The pairs of neighbouring words that are probably one new word.

    They seldom stand apart, by Dice's coefficient, and the gold text never shows them as two words.
    """
    words = Counter(word for sentence in labelled.sentences for word in sentence.words)
    pairs = Counter(pair for sentence in labelled.sentences for pair in pairwise(sentence.words))
    found = {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= _FEWEST and 2 * count >= cohesion * (words[first] + words[second])
        if _WORD.fullmatch(first + second)
    }
    same_criterion = (text for text in gold if text.criterion == labelled.criterion)
    return found.difference(pair for text in same_criterion for each in text.sentences for pair in pairwise(each.words))


def with_joined(labelled: TextSet, pairs: set[Pair]) -> TextSet:
    """The set with each of these pairs of neighbours joined into one word."""

    def joined(words: list[str]) -> list[str]:
        result: list[str] = []
        for word in words:
            result.append(result.pop() + word if result and (result[-1], word) in pairs else word)
        return result

    return labelled.with_sentences(sentence._replace(words=joined(sentence.words)) for sentence in labelled.sentences)


def self_train(
    tagger: Tagger,
    labelled: list[TextSet],
    gold: list[TextSet],
    dev: list[TextSet],
    settings: AdaptationSettings,
    context: TrainContext,
) -> TrainState:
    """Train the segmenter in place on its own labels.

    Each epoch has as much gold text again, so that the model keeps what it knew.
    """
    window, random = tagger.spec.window, Random(context.seed)
    own, known = [chunk for text in labelled for chunk in chunks_of(text, window)], [chunks_of(t, window) for t in gold]
    batches: list[list[Chunk]] = []
    for _ in range(settings.epochs):
        epoch = own + within_budget(known, length_of, sum(map(length_of, own)), random)
        batches += batches_by_length(epoch, length_of, settings.batch_tokens, random)
    return train(tagger, batches, nll_of(tagger), dev_scorer(tagger, dev), settings, context, can_judge(dev))
