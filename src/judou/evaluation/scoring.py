"""Scores a model on labelled text, through the interface that users call."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from judou.corpus.sentences import TextSet
from judou.evaluation.scores import Scores, mark_scores, word_scores
from judou.runtime.bundle import Model
from judou.runtime.punctuator import Punctuator
from judou.runtime.segmenter import Segmenter

PAPER_WINDOW = 128  # words


def predict(model: Model, text: TextSet) -> list[list[str]]:
    """Each sentence's words or marks. Vietnamese is read unbroken: real input comes with no cuts at sentence ends."""
    if isinstance(model, Segmenter):
        return list(model.with_criterion(criterion_for(model, text)).cut_many("".join(s.words) for s in text.sentences))
    return _label_passages(model, text, [[word for sentence in text.sentences for word in sentence.words]])


def predict_at_gold_cuts(model: Punctuator, text: TextSet) -> list[list[str]]:
    """The punctuation paper's protocol, which tells the model where each window's last sentence ends."""
    return _label_passages(model, text, _gold_windows(text))


def score(text: TextSet, predicted: list[list[str]], is_known: Callable[[str], bool] | None = None) -> Scores:
    if gold := [label for sentence in text.sentences for label in sentence.labels]:
        return mark_scores(gold, list(chain.from_iterable(predicted)))
    return word_scores((sentence.words for sentence in text.sentences), predicted, is_known)


def criterion_for(model: Segmenter, text: TextSet) -> str:
    return text.criterion if text.criterion in model.criteria else model.criterion


def deciding_sets(sets: Sequence[TextSet], criteria: Collection[str]) -> list[TextSet]:
    """The dev sets that judge a model: those of the criteria that it has learnt, if there are any."""
    dev = [text for text in sets if text.decides]
    return [text for text in dev if text.criterion in criteria] or dev


def digest_of(sets: Sequence[TextSet]) -> str:
    """Equal for sets on which a model must score the same."""
    content = [(text.criterion, [sentence[:2] for sentence in text.sentences]) for text in sets]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _label_passages(model: Punctuator, text: TextSet, passages: Iterable[list[str]]) -> list[list[str]]:
    labels = (mark.label for words in passages for mark in model.label(words))
    return [list(islice(labels, len(sentence.words))) for sentence in text.sentences]


def _gold_windows(text: TextSet) -> Iterator[list[str]]:
    window: list[str] = []
    for sentence in text.sentences:
        if window and len(window) + len(sentence.words) > PAPER_WINDOW:
            yield window
            window = []
        window += sentence.words
    yield window
