"""What each task must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from judou.tasks.checks import Check
from judou.tasks.correction import Correction, Span
from judou.tasks.sentence import Sentence, TaskName

Scores = dict[str, float]  # from 0 to 100
Predictions = list[list[str]]  # for each sentence, its words or its marks
Answer = tuple[float, bool]  # a confidence, and whether the model was right


class ScoringProtocol(NamedTuple):
    """Another way to put a set before a model, whose scores are reported beside the usual ones."""

    name: str
    note: str
    predict: Callable[[Any, Sequence[Sentence]], Predictions]


class Draft(NamedTuple):
    """A model's answer for a text, for a person to check."""

    sentence: Sentence
    spans: list[Span]  # in the text: each of the sentence's `words`, with its tag
    confidences: list[float]  # of each


class Survey(NamedTuple):
    """What a model makes of a passage with no labels. It expects an F1 of 1 - doubt / answers."""

    doubt: float
    answers: float
    words: int
    unlisted: list[str]  # the words of letters that the model's own vocabulary lacks


class Task(ABC):
    """What differs between segmenting and punctuating.

    A model that is passed to these methods is a runtime model of this task.
    """

    name: TaskName
    language: str  # as HTML's `lang` names it
    units: str  # what the size of a text counts
    tags: tuple[str, ...]  # what a tagger predicts for each unit
    tag_decisions: tuple[int, ...]  # for each tag, what it says follows the unit
    tags_mark_words: bool  # they are B/M/E/S, so only some may follow each other
    sentence_type: type[Sentence]
    running_text: bool  # sentences run across lines, and a model reads them unbroken
    has_spaces: bool  # the script puts a space between units
    has_criteria: bool  # corpora may disagree on what is right
    uses_raw_text: bool
    column_row: str  # what a line of a column file holds
    corrected_line: str  # what makes a line of plain text a whole correction
    span_tags: tuple[str, ...]  # in a labelling tool
    language_check: Check
    label_checks: tuple[Check, ...]
    protocols: tuple[ScoringProtocol, ...] = ()
    method: str  # the name of the runtime model's main method
    options: tuple[tuple[str, bool | str], ...] = ()  # that method's options, with their defaults
    sample: str  # a text to try a model on

    @abstractmethod
    def predict(self, model: Any, sentences: Sequence[Sentence], criterion: str) -> Predictions:
        """Run the model on the sentences' text, as a user would."""

    @abstractmethod
    def score(
        self, sentences: Sequence[Sentence], predicted: Predictions, is_known: Callable[[str], bool] | None
    ) -> Scores:
        """Precision, recall and F1, and the task's own measures."""

    @abstractmethod
    def answers(self, model: Any, sentences: Sequence[Sentence], criterion: str) -> Iterator[Answer]:
        """The confidence of each of the model's answers, and whether it was right."""

    @abstractmethod
    def contract_fault(self, model: Any, serve: Callable[[list[str]], Any]) -> str:
        """The first breach of the text contract on a few awkward texts, or nothing.

        `serve` is another entry point to the same model, which must give the same answers.
        """

    @abstractmethod
    def show(self, model: Any, text: str) -> str:
        """The line that the task's command prints for a text."""

    @abstractmethod
    def draft(self, model: Any, text: str) -> Draft:
        """The model's answer for raw text."""

    @abstractmethod
    def doubts(self, draft: Draft) -> Iterator[tuple[str, float]]:
        """The things in a draft that one correction would settle everywhere, each with the chance that it is wrong."""

    @abstractmethod
    def survey(self, model: Any, passages: Sequence[str]) -> Iterator[Survey]:
        """Run the model on passages of raw text that follow each other."""

    @abstractmethod
    def correction_of(self, text: str, spans: Sequence[Span], file: str, line: int) -> Correction:
        """What a user says by marking these spans of a text. They do not overlap."""

    @abstractmethod
    def is_labelled(self, line: str, among_partial: bool) -> bool:
        """Whether a line with no braces is a whole correction. `among_partial` says that other lines have braces."""

    def case_counts(self, model: Any, sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
        """For each sentence, the capitalised words that the model has right, and its own and the true ones together.

        It is empty if the text has no case to restore.
        """
        return []

    def forbidden(self, correction: Correction) -> list[int]:
        """The places at which a correction asks for what the text contract forbids."""
        return []
