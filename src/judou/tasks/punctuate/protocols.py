"""The two ways in which a punctuator is given a set of sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from judou.tasks.base import Predictions, ScoringProtocol
from judou.tasks.sentence import Sentence

if TYPE_CHECKING:
    from judou.runtime.punctuate.punctuator import Punctuator

PAPER_WINDOW = 128  # words


def predict_unbroken(model: "Punctuator", sentences: Sequence[Sentence]) -> Predictions:
    """Read the sentences as one text, since real input comes with no cuts at sentence ends."""
    return _label(model, sentences, [[word for sentence in sentences for word in sentence.words]])


def predict_at_gold_cuts(model: "Punctuator", sentences: Sequence[Sentence]) -> Predictions:
    """Predict by the punctuation paper's protocol, in windows that end where a true sentence ends."""
    return _label(model, sentences, _gold_windows(sentences))


GOLD_CUTS = ScoringProtocol(
    "gold_cuts",
    "gold_cuts is the punctuation paper's protocol, with windows cut at true sentence ends. Real input has none.",
    predict_at_gold_cuts,
)


def _label(model: "Punctuator", sentences: Sequence[Sentence], passages: Iterable[list[str]]) -> Predictions:
    labels = (mark.label for words in passages for mark in model.label(words))
    return [list(islice(labels, len(sentence.words))) for sentence in sentences]


def _gold_windows(sentences: Sequence[Sentence]) -> Iterator[list[str]]:
    window: list[str] = []
    for sentence in sentences:
        if window and len(window) + len(sentence.words) > PAPER_WINDOW:
            yield window
            window = []
        window += sentence.words
    yield window
