"""What can be counted of a model's work on text that has no labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from judou.evaluation.known_words import load_known_words
from judou.tasks import task_of
from judou.text.scripts import SCRIPTS, script_counts

if TYPE_CHECKING:
    from judou.runtime.taggers import Model

# A row for each passage. These are its first columns, and its characters of each script follow.
Tallies = NDArray[np.float64]
DOUBT, ANSWERS, UNKNOWN, WORDS, FIRST_SCRIPT = range(5)

_RUN = 10  # passages that are kept together, since neighbours are alike and Vietnamese runs on from one to the next
BATCH = 100  # passages that a punctuator reads as one text


@dataclass(frozen=True)
class Figures:
    """What some passages come to. The shares are in percent."""

    sentences: int
    words: int
    answers: int  # what F1 would count: the words, or about twice the marks
    confidence: float  # the F1 that the model expects of itself
    unknown_words: float
    scripts: dict[str, float]

    @classmethod
    def of(cls, tallies: Tallies) -> "Figures":
        """The figures of all the rows together."""
        total = tallies.sum(0)
        scripts = total[FIRST_SCRIPT:]
        return cls(
            sentences=len(tallies),
            words=round(total[WORDS]),
            answers=round(total[ANSWERS]),
            confidence=_percent(total[ANSWERS] - total[DOUBT], total[ANSWERS]),
            unknown_words=_percent(total[UNKNOWN], total[WORDS]),
            scripts={name: _percent(count, scripts.sum()) for name, count in zip(SCRIPTS, scripts, strict=True)},
        )


class Surveyor:
    """A bundle's model, with the words that it knows. It needs the folder only while it is made."""

    def __init__(self, model: "Model", bundle: Path) -> None:
        self.task, self._model = task_of(model), model
        self._was_trained_on: Callable[[str], bool] = load_known_words(bundle) or (lambda _: False)

    def tallies(self, passages: Sequence[str], new_words: Counter[str] | None = None) -> Tallies:
        """Run the model on the passages. Its unknown words are counted into `new_words`."""
        tallies = np.zeros((len(passages), FIRST_SCRIPT + len(SCRIPTS)))
        batches = (passages[start : start + BATCH] for start in range(0, len(passages), BATCH))
        surveys = (survey for batch in batches for survey in self.task.survey(self._model, batch))
        for row, passage, survey in zip(tallies, passages, surveys, strict=True):
            unknown = [word for word in survey.unlisted if not self._was_trained_on(word)]
            row[:] = survey.doubt, survey.answers, len(unknown), survey.words, *script_counts(passage)
            if new_words is not None:
                new_words.update(unknown)
        return tallies


def sample_of(passages: Iterable[str], characters: int) -> list[str]:
    """The distinct passages, or if they have more characters, about so many in runs from all over them."""
    distinct = list(dict.fromkeys(passages))
    starts, kept = range(0, len(distinct), _RUN), []
    for start in Random(0).sample(starts, len(starts)):
        if characters <= 0:
            break
        kept.append(start)
        characters -= sum(map(len, distinct[start : start + _RUN]))
    return [passage for start in sorted(kept) for passage in distinct[start : start + _RUN]]


def _percent(part: float, whole: float) -> float:
    return round(float(100 * part / whole), 3) if whole else 0.0
