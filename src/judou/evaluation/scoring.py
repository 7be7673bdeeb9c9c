"""Scores a model on labelled text, through the interface that users call."""

import hashlib
import json
from collections.abc import Callable, Collection, Sequence

from judou.data.sentences import TextSet
from judou.runtime.taggers import Model
from judou.tasks.base import Predictions, Scores


def predict(model: Model, text: TextSet) -> Predictions:
    """Each sentence's words or marks, as the model gives them."""
    return text.task.predict(model, text.sentences, criterion_for(model, text))


def score(text: TextSet, predicted: Predictions, is_known: Callable[[str], bool] | None = None) -> Scores:
    """The task's measures of the predictions."""
    return text.task.score(text.sentences, predicted, is_known)


def criterion_for(model: Model, text: TextSet) -> str:
    """The set's own criterion if the model has learnt it, and else the model's default."""
    return text.criterion if text.criterion in model.criteria else model.criterion


def deciding_sets(sets: Sequence[TextSet], criteria: Collection[str]) -> list[TextSet]:
    """The dev sets that judge a model: those of the criteria that it has learnt, if there are any."""
    dev = [text for text in sets if text.decides]
    return [text for text in dev if text.criterion in criteria] or dev


def digest_of(sets: Sequence[TextSet]) -> str:
    """A digest of the sets' text and labels. It is equal for sets on which a model must score the same."""
    content = [(text.criterion, [sentence[:2] for sentence in text.sentences]) for text in sets]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
