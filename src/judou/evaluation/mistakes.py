"""What a model gets wrong most often, each with a sentence that shows it."""

from collections import Counter

from judou.data.sentences import TextSet
from judou.evaluation.records import Mistake
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS, model_view

_SHOWN = 12
_CONTEXT = 10  # characters or syllables on each side

Place = tuple[Sentence, Sentence, int, int]  # gold, predicted, and the stretch in which they differ


class Mistakes:
    """Counts a model's mistakes by kind, over several sets."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()
        self._examples: dict[tuple[str, ...], Place] = {}
        self._labels: Counter[tuple[str, str]] = Counter()

    def add(self, text: TextSet, predicted: list[list[str]]) -> None:
        """Count the mistakes in a model's predictions for one set."""
        for gold, answer in zip(text.sentences, predicted, strict=True):
            self.add_one(gold, gold.with_gold(answer))

    def add_one(self, gold: Sentence, ours: Sentence) -> None:
        """Count the differences between two labellings of one sentence."""
        self._labels.update(zip(gold.labels, ours.labels, strict=True))
        for start, stop in gold.differences(ours):
            kind = tuple(model_view(each.part(start, stop).labelled()) for each in (gold, ours))
            self._counts[kind] += 1
            self._examples.setdefault(kind, (gold, ours, start, stop))

    def commonest(self, shown: int = _SHOWN) -> list[Mistake]:
        """The most frequent kinds, each with its first example."""
        return [mistake_at(count, *self._examples[kind]) for kind, count in self._counts.most_common(shown)]

    def confusion(self) -> list[list[int]]:
        """The confusion matrix of the marks; empty for a segmenter.

        It has a row for each gold label and a column for each predicted one, in the order of LABELS.
        """
        return [[self._labels[gold, ours] for ours in LABELS] for gold in LABELS] if self._labels else []


def mistake_at(count: int, gold: Sentence, ours: Sentence, start: int, stop: int) -> Mistake:
    """The stretch in which two labellings differ, with the words around it."""
    before, after = gold.part(max(0, start - _CONTEXT), start), gold.part(stop, stop + _CONTEXT)
    return Mistake(
        count=count,
        place=gold.place,
        before="…" * (start > _CONTEXT) + before.labelled(),
        gold=gold.part(start, stop).labelled().split(),
        predicted=ours.part(start, stop).labelled().split(),
        after=after.labelled() + "…" * (stop + _CONTEXT < gold.size),
    )
