"""Each task's options, and its answers as JSON values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judou.serving.refusals import Refusal
from judou.tasks import task_of

if TYPE_CHECKING:
    from judou.runtime.punctuate.punctuator import Punctuator
    from judou.runtime.punctuate.stream import Stream
    from judou.runtime.segment.segmenter import Segmenter
    from judou.runtime.taggers import Model

Predict = Callable[[list[str]], list[Any]]  # one prediction for each text


@dataclass(frozen=True)
class Dictionaries:
    """The files of words that every segmenter is given."""

    paths: Sequence[Path] = ()
    force: bool = False


class Predictor(ABC):
    """A loaded model, as both protocols call it."""

    output: str  # the name of the output tensor
    defaults: dict[str, bool | str]  # every option

    def with_options(self, given: Mapping[str, Any]) -> Predict:
        """The function that answers with a request's options. Wrong ones are refused here, before any work."""
        for name, value in given.items():
            if name not in self.defaults:
                raise Refusal(400, f"There is no option {name[:50]!r}. This model takes: {', '.join(self.defaults)}.")
            if type(value) is not type(self.defaults[name]):
                wanted = "true or false" if isinstance(self.defaults[name], bool) else "a string"
                raise Refusal(400, f"The option {name!r} must be {wanted}.")
        return self._predict({**self.defaults, **given})

    @abstractmethod
    def _predict(self, options: dict[str, Any]) -> Predict: ...

    def stream(self, capitalize: bool, final_mark: bool) -> "Stream":
        """A new stream of the model's."""
        raise Refusal(400, "This model has no stream. Only a punctuator has.")


class SegmenterPredictor(Predictor):
    """Gives a text's words, or its tokens as `judou segment --json` prints them."""

    output = "words"

    def __init__(self, model: "Segmenter", dictionaries: Dictionaries) -> None:
        for path in dictionaries.paths:
            model = model.with_words(path, force=dictionaries.force)
        self._by_criterion = {name: model.with_criterion(name) for name in model.criteria}
        self.defaults = {"offsets": False, "search": False, "criterion": model.criterion}

    def _predict(self, options: dict[str, Any]) -> Predict:
        if (model := self._by_criterion.get(options["criterion"])) is None:
            asked, known = options["criterion"][:50], ", ".join(self._by_criterion)
            raise Refusal(400, f"This model has not learnt the criterion {asked!r}. It knows: {known}.")
        if options["offsets"]:
            return _for_each(partial(_tokens, model, options["search"]))
        return _for_each(model.cut_for_search if options["search"] else model.cut)


class PunctuatorPredictor(Predictor):
    """Gives the punctuated text, or the object that `judou punctuate --json` prints."""

    output = "text"

    def __init__(self, model: "Punctuator", dictionaries: Dictionaries) -> None:
        self._model = model
        self.defaults = dict(task_of(model).options) | {"marks": False}

    def _predict(self, options: dict[str, Any]) -> Predict:
        return _for_each(partial(self._with_marks if options.pop("marks") else self._model.restore, **options))

    def _with_marks(self, text: str, **options: bool) -> dict[str, Any]:
        marks = zip(text.split(), self._model.label(text.split(), options["final_mark"]), strict=True)
        return {
            "text": self._model.restore(text, **options),
            "marks": [{"word": word} | asdict(mark) for word, mark in marks],
        }

    def stream(self, capitalize: bool, final_mark: bool) -> "Stream":
        return self._model.stream(capitalize, final_mark)


_PREDICTORS: dict[str, Callable[[Any, Dictionaries], Predictor]] = {
    "segment": SegmenterPredictor,
    "punctuate": PunctuatorPredictor,
}


def predictor_of(model: "Model", dictionaries: Dictionaries) -> Predictor:
    """The predictor of the model's task."""
    return _PREDICTORS[task_of(model).name](model, dictionaries)


def _tokens(model: "Segmenter", search: bool, text: str) -> list[dict[str, Any]]:
    """As dicts, since the JSON encoder holds the GIL, and takes far longer over a dataclass."""
    tokens = model.tokenize(text, search=search)
    return [{"text": t.text, "start": t.start, "end": t.end, "confidence": t.confidence} for t in tokens]


def _for_each(answer: Callable[[str], Any]) -> Predict:
    return lambda texts: list(map(answer, texts))
