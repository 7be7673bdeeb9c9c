"""Chinese word segmentation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from judou.tasks.base import Answer, Predictions, Scores, Task
from judou.tasks.contract import NEVER_SPLIT, first_fault
from judou.tasks.segment.checks import LABEL_CHECKS, LANGUAGE_CHECK
from judou.tasks.segment.metrics import word_scores
from judou.tasks.segment.sentence import SegmentedSentence
from judou.tasks.sentence import Sentence
from judou.text.bmes import TAGS

if TYPE_CHECKING:
    from judou.runtime.segment.segmenter import Segmenter

_AWKWARD = ["", " \t", "\n 明天 见。", "的".join(["", *NEVER_SPLIT, ""]), "我们一起去学校" * 40]


class Segmentation(Task):
    """The task of cutting Chinese text into words."""

    name = "segment"
    language = "zh"
    units = "characters"
    tags = TAGS
    tags_mark_words = True
    sentence_type = SegmentedSentence
    running_text = False
    has_spaces = False
    has_criteria = True
    uses_raw_text = True
    column_row = "a character and its tag"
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


def _fault_in(model: "Segmenter", text: str) -> str:
    tokens = model.tokenize(text)
    words = [text[token.start : token.end] for token in tokens]
    if words != [token.text for token in tokens] or "".join(words) != "".join(text.split()):
        return f"the tokens of {text[:20]!r} are not its slices"
    if not all(0 <= token.confidence <= 1 for token in tokens):
        return f"a confidence in {text[:20]!r} is no probability"
    split = (whole for whole in NEVER_SPLIT if whole in text and not any(whole in word for word in words))
    return next((f"{whole} is cut" for whole in split), "")
