"""Chinese word segmentation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from judou.tasks.base import Answer, Draft, Predictions, Scores, Survey, Task
from judou.tasks.contract import NEVER_SPLIT, first_fault
from judou.tasks.correction import Correction, Span
from judou.tasks.segment.checks import LABEL_CHECKS, LANGUAGE_CHECK
from judou.tasks.segment.metrics import word_scores
from judou.tasks.segment.sentence import SegmentedSentence
from judou.tasks.segment.spans import correction_of, forbidden_places, is_segmented
from judou.tasks.sentence import Sentence
from judou.text.bmes import CLOSING, TAGS

if TYPE_CHECKING:
    from judou.runtime.segment.segmenter import Segmenter

_AWKWARD = ["", " \t", "\n 明天 见。", "的".join(["", *NEVER_SPLIT, ""]), "我们一起去学校" * 40]
# On other text than its own, a model is sure of some mistakes. So what is frequent is worth a look in any case.
_OVERCONFIDENCE = 0.03
_SHORT_WORD = 3


class Segmentation(Task):
    """The task of cutting Chinese text into words."""

    name = "segment"
    language = "zh"
    units = "characters"
    tags = TAGS
    tag_decisions = tuple(int(tag in CLOSING) for tag in range(len(TAGS)))
    tags_mark_words = True
    sentence_type = SegmentedSentence
    running_text = False
    has_spaces = False
    has_criteria = True
    uses_raw_text = True
    column_row = "a character and its tag"
    corrected_line = "spaces between all its words and marks"
    span_tags = ("word",)
    language_check = LANGUAGE_CHECK
    label_checks = LABEL_CHECKS
    method = "cut"
    sample = "我们明天上午去图书馆借几本小说。"

    def predict(self, model: "Segmenter", sentences: Sequence[Sentence], criterion: str) -> Predictions:
        return list(model.with_criterion(criterion).cut_many("".join(sentence.words) for sentence in sentences))

    def score(
        self, sentences: Sequence[Sentence], predicted: Predictions, is_known: Callable[[str], bool] | None
    ) -> Scores:
        return word_scores((sentence.words for sentence in sentences), predicted, is_known)

    def answers(self, model: "Segmenter", sentences: Sequence[Sentence], criterion: str) -> Iterator[Answer]:
        model = model.with_criterion(criterion)
        for sentence in sentences:
            gold = sentence.items()
            yield from ((t.confidence, (t.start, t.end) in gold) for t in model.tokenize("".join(sentence.words)))

    def contract_fault(self, model: "Segmenter", serve: Callable[[list[str]], Any]) -> str:
        return first_fault(_AWKWARD, partial(_fault_in, model), model.cut, serve)

    def show(self, model: "Segmenter", text: str) -> str:
        return " ".join(model.cut(text))

    def draft(self, model: "Segmenter", text: str) -> Draft:
        tokens = model.tokenize(text)
        spans = [Span(token.start, token.end, self.span_tags[0]) for token in tokens]
        return Draft(SegmentedSentence([t.text for t in tokens], [], "", 0), spans, [t.confidence for t in tokens])

    def doubts(self, draft: Draft) -> Iterator[tuple[str, float]]:
        """Each word of several characters, and the two characters at each cut."""
        words = list(zip(draft.sentence.words, draft.confidences, strict=True))
        yield from ((word, 1 - confidence + _OVERCONFIDENCE) for word, confidence in words if len(word) > 1)
        for (left, one), (right, other) in pairwise(words):
            if left[-1].isalpha() and right[0].isalpha():
                could_be_one = len(left + right) <= _SHORT_WORD
                yield f"{left[-1]} {right[0]}", 1 - max(one, other) + _OVERCONFIDENCE * could_be_one

    def survey(self, model: "Segmenter", passages: Sequence[str]) -> Iterator[Survey]:
        for tokens in model.tokenize_many(passages):
            unlisted = [token.text for token in tokens if token.text.isalpha() and not model.lists(token.text)]
            yield Survey(sum(1 - token.confidence for token in tokens), len(tokens), len(tokens), unlisted)

    def correction_of(self, text: str, spans: Sequence[Span], file: str, line: int) -> Correction:
        return correction_of(text, spans, file, line)

    def is_labelled(self, line: str, among_partial: bool) -> bool:
        return is_segmented(line, among_partial)

    def forbidden(self, correction: Correction) -> list[int]:
        return forbidden_places(correction)


def _fault_in(model: "Segmenter", text: str) -> str:
    tokens = model.tokenize(text)
    words = [text[token.start : token.end] for token in tokens]
    if words != [token.text for token in tokens] or "".join(words) != "".join(text.split()):
        return f"the tokens of {text[:20]!r} are not its slices"
    if not all(0 <= token.confidence <= 1 for token in tokens):
        return f"a confidence in {text[:20]!r} is no probability"
    split = (whole for whole in NEVER_SPLIT if whole in text and not any(whole in word for word in words))
    return next((f"{whole} is cut" for whole in split), "")
