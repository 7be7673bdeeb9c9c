"""Which corrections a model gets right, and where dev disagrees with them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judou.data.sentences import TextSet
from judou.evaluation.mistakes import mistake_at
from judou.evaluation.records import Mistake
from judou.runtime.taggers import Model
from judou.tasks import TASKS
from judou.tasks.correction import Correction, PhraseFinder
from judou.tasks.sentence import Sentence


def answers_to(model: Model, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The model's answer to each sentence, read by itself."""
    if not sentences:
        return []
    task = TASKS[sentences[0].task]
    texts = [[sentence] for sentence in sentences] if task.running_text else [sentences]
    answers = (answer for text in texts for answer in task.predict(model, text, model.criterion))
    return [sentence.with_gold(answer) for sentence, answer in zip(sentences, answers, strict=True)]


class CheckedCorrections:
    """One model's answers to the corrections."""

    def __init__(self, model: Model, corrections: Sequence[Correction]) -> None:
        self.pairs = list(zip(corrections, answers_to(model, [each.sentence for each in corrections]), strict=True))
        self.wrong = {index for index, (each, answer) in enumerate(self.pairs) if not each.is_met_by(answer)}

    def phrases(self) -> list[Correction]:
        """What the corrections change in these answers."""
        return [phrase for correction, answer in self.pairs for phrase in correction.phrases(answer)]

    def mistakes(self, indices: Iterable[int]) -> list[Mistake]:
        """The first difference in each of these wrong answers."""
        pairs = ((each.applied_to(answer), answer) for each, answer in map(self.pairs.__getitem__, sorted(indices)))
        return [mistake_at(1, wanted, answer, *next(wanted.differences(answer))) for wanted, answer in pairs]


class Dispute(NamedTuple):
    """A place at which a sentence of a set labels a corrected phrase otherwise than the user does."""

    sentence: int
    start: int
    phrase: Correction

    @property
    def units(self) -> list[int]:
        return [self.start + place for place, is_known in enumerate(self.phrase.known) if is_known]

    def is_followed_by(self, answer: Sentence) -> bool:
        """Whether a labelling of that sentence sides with the user."""
        return self.phrase.is_met_by(answer.part(self.start, self.start + len(self.phrase.known)))


def disputes_in(text: TextSet, phrases: PhraseFinder) -> list[Dispute]:
    """All such places of a set."""
    found = (
        Dispute(index, start, phrase)
        for index, sentence in enumerate(text.sentences)
        for start, _, phrase in phrases.between_words(sentence)
    )
    return [each for each in found if not each.is_followed_by(text.sentences[each.sentence])]
