"""Vietnamese punctuation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

from judou.tasks.base import Answer, Draft, Predictions, Scores, Survey, Task
from judou.tasks.contract import NEVER_SPLIT, first_fault
from judou.tasks.correction import Correction, Span
from judou.tasks.punctuate.checks import LABEL_CHECKS, LANGUAGE_CHECK
from judou.tasks.punctuate.metrics import case_counts, mark_scores
from judou.tasks.punctuate.protocols import GOLD_CUTS, predict_unbroken
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.punctuate.spans import correction_of, draft_of, is_punctuated
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS, model_view, read_words
from judou.text.syllables import split_syllables

if TYPE_CHECKING:
    from judou.runtime.punctuate.punctuator import Punctuator

_AWKWARD = ["", " \t", "VÂNG  ạ!", " và ".join(NEVER_SPLIT), "chúng tôi đi học " * 50]


class Punctuation(Task):
    """The task of putting marks into Vietnamese text."""

    name = "punctuate"
    language = "vi"
    units = "syllables"
    tags = LABELS
    tag_decisions = tuple(range(len(LABELS)))
    tags_mark_words = False
    sentence_type = PunctuatedSentence
    running_text = True
    has_spaces = True
    has_criteria = False
    uses_raw_text = False
    column_row = "a syllable and its label"
    corrected_line = "its marks"
    span_tags = LABELS
    language_check = LANGUAGE_CHECK
    label_checks = LABEL_CHECKS
    protocols = (GOLD_CUTS,)
    method = "restore"
    options = (("capitalize", False), ("final_mark", True))
    sample = "hôm nay trời mưa to nên chúng tôi ở nhà bạn có muốn đến chơi không"

    def predict(self, model: "Punctuator", sentences: Sequence[Sentence], criterion: str) -> Predictions:
        return predict_unbroken(model, sentences)

    def score(
        self, sentences: Sequence[Sentence], predicted: Predictions, is_known: Callable[[str], bool] | None
    ) -> Scores:
        return mark_scores(_labels_of(sentences), list(chain.from_iterable(predicted)))

    def answers(self, model: "Punctuator", sentences: Sequence[Sentence], criterion: str) -> Iterator[Answer]:
        """The confidence of each inserted mark, and whether it was right. "No mark" is easy, and would swamp them."""
        marks = model.label([word for sentence in sentences for word in sentence.words])
        pairs = zip(marks, _labels_of(sentences), strict=True)
        return ((mark.confidence, mark.label == label) for mark, label in pairs if mark.text)

    def case_counts(self, model: "Punctuator", sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
        return case_counts(sentences, model.spell)

    def contract_fault(self, model: "Punctuator", serve: Callable[[list[str]], Any]) -> str:
        return first_fault(_AWKWARD, partial(_fault_in, model), model.restore, serve)

    def show(self, model: "Punctuator", text: str) -> str:
        return model.restore(text)

    def draft(self, model: "Punctuator", text: str) -> Draft:
        return draft_of(text, model.label(text.split()))

    def doubts(self, draft: Draft) -> Iterator[tuple[str, float]]:
        """The two syllables at each gap."""
        pairs = map(" ".join, pairwise(draft.sentence.units()))
        return ((pair, 1 - confidence) for pair, confidence in zip(pairs, draft.confidences, strict=False))

    def survey(self, model: "Punctuator", passages: Sequence[str]) -> Iterator[Survey]:
        """They are read as one text, and without their marks: the model has no doubt of a typed one."""
        spoken = list(map(_spoken, passages))
        marks = iter(model.label(chain.from_iterable(spoken)))
        for words in spoken:
            own = list(islice(marks, len(words)))
            doubt = sum(1 - mark.confidence for mark in own)  # the wrong marks, and the missed ones
            right = sum(mark.confidence for mark in own if mark.text)
            unlisted = [word for word in words if word.isalpha() and not model.lists(word)]
            yield Survey(doubt, 2 * right + doubt, len(words), unlisted)

    def correction_of(self, text: str, spans: Sequence[Span], file: str, line: int) -> Correction:
        return correction_of(text, spans, file, line)

    def is_labelled(self, line: str, among_partial: bool) -> bool:
        return is_punctuated(line, among_partial)


def _spoken(passage: str) -> list[str]:
    words = read_words(list(chain.from_iterable(split_syllables(passage.split()))))
    return [model_view(word.core) for word in words if word.spoken]


def _labels_of(sentences: Sequence[Sentence]) -> list[str]:
    return [label for sentence in sentences for label in sentence.labels]


def _fault_in(model: "Punctuator", text: str) -> str:
    marks = model.label(text.split())
    if model.restore(text).split() != [word + mark.text for word, mark in zip(text.split(), marks, strict=True)]:
        return f"{text[:20]!r} is changed by more than its marks"
    if model.restore(text, capitalize=True).lower() != model.restore(text).lower():
        return f"capitals change more than the case of {text[:20]!r}"
    stream = model.stream()
    if stream.feed(text) + stream.close() != model.restore(text):
        return f"a stream of {text[:20]!r} differs from the whole"
    if not all(0 <= mark.confidence <= 1 for mark in marks):
        return f"a confidence in {text[:20]!r} is no probability"
    return ""
