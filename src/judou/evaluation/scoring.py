"""Scores a model on labelled text, through the interface that users call."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from statistics import fmean

from judou.corpus.sentences import TextSet
from judou.evaluation.scores import Scores, mark_scores, word_scores
from judou.runtime.bundle import Model
from judou.runtime.punctuator import Punctuator
from judou.runtime.segmenter import Segmenter

PAPER_WINDOW = 128  # words


def score(model: Model, text: TextSet, is_known: Callable[[str], bool] | None = None) -> Scores:
    """Vietnamese is read as one unbroken text: real input comes with no cuts at sentence ends."""
    if isinstance(model, Segmenter):
        gold = [sentence.words for sentence in text.sentences]
        predicted = model.with_criterion(criterion_for(model, text)).cut_many(map("".join, gold))
        return word_scores(gold, predicted, is_known)
    return _score_passages(model, text, [[word for sentence in text.sentences for word in sentence.words]])


def score_at_gold_cuts(model: Punctuator, text: TextSet) -> Scores:
    """The punctuation paper's protocol, which tells the model where each window's last sentence ends."""
    return _score_passages(model, text, list(_gold_windows(text)))


def criterion_for(model: Segmenter, text: TextSet) -> str:
    return text.criterion if text.criterion in model.criteria else model.criterion


def deciding_sets(sets: Sequence[TextSet], criteria: Collection[str]) -> list[TextSet]:
    """The dev sets that judge a model: those of the criteria that it has learnt, if there are any."""
    dev = [text for text in sets if text.decides]
    return [text for text in dev if text.criterion in criteria] or dev


def mean_f1(model: Model, sets: Sequence[TextSet]) -> float:
    return fmean(score(model, text)["f1"] for text in sets)


def digest_of(sets: Sequence[TextSet]) -> str:
    """Equal for sets on which a model must score the same."""
    content = [(text.criterion, [sentence[:2] for sentence in text.sentences]) for text in sets]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _score_passages(model: Punctuator, text: TextSet, passages: list[list[str]]) -> Scores:
    gold = [label for sentence in text.sentences for label in sentence.labels]
    return mark_scores(gold, [mark.label for words in passages for mark in model.label(words)])


def _gold_windows(text: TextSet) -> Iterator[list[str]]:
    window: list[str] = []
    for sentence in text.sentences:
        if window and len(window) + len(sentence.words) > PAPER_WINDOW:
            yield window
            window = []
        window += sentence.words
    yield window
