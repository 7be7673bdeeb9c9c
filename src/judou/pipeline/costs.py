"""How much work each stage is, and how much of the data its budget lets it use."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judou.data.sentences import Split, TextSet
from judou.models.base import ModelKind
from judou.settings.schema import Settings
from judou.training.settings import EncoderSettings

_BASE_LAYERS = 12  # for `layers: null`
_BACKWARD = 2  # a backward pass costs about two forward ones
_INT8 = 0.3  # the cost of an exported layer
_STUDENT = 0.06  # the cost of a character in the student's training
_FAST_PUNCTUATOR = 0.15  # and of a syllable in the fast punctuator's


class Cost(NamedTuple):
    """A stage's estimated work, and a phrase on how much of the data it uses."""

    work: float  # in passes of one character or syllable through one layer
    data_use: str = ""  # for the user


class DataSizes:
    """The sizes of one task's sets."""

    def __init__(self, sets: list[TextSet]) -> None:
        self._sets = [(text, text.size) for text in sets]

    def total(self, *splits: Split, where: Callable[[TextSet], bool] = lambda _: True) -> int:
        """The size of the sets in these splits."""
        return sum(size for text, size in self._sets if text.split in splits and where(text))

    def dev_sample(self, encoder: EncoderSettings) -> int:
        """The size of the dev text that a training scores."""
        return sum(_within(size, encoder.dev_size) for text, size in self._sets if text.decides)

    def training_lengths(self) -> Iterator[int]:
        """The length of each training sentence."""
        return (sentence.size for text, _ in self._sets if text.split == "train" for sentence in text.sentences)


Estimate = Callable[[DataSizes, Settings], Cost]


def training(model: ModelKind) -> Estimate:
    """A function that estimates the cost of training a model's tagger."""

    def estimate(sizes: DataSizes, settings: Settings) -> Cost:
        tagger, size = getattr(settings, model.encoder_block), sizes.total("train")
        used = _within(size, tagger.budget)
        use = f"{tagger.epochs} × {used:,} of {size:,} training {model.task.units} ({used / max(size, 1):.0%} an epoch)"
        return Cost(_training_work(sizes, tagger), use)

    return estimate


def export(model: ModelKind) -> Estimate:
    """A function that estimates the cost of a model's export, which scores dev in fp32 and in int8."""

    def estimate(sizes: DataSizes, settings: Settings) -> Cost:
        tagger = getattr(settings, model.encoder_block)
        return Cost(2 * sizes.dev_sample(tagger) * _depth(tagger))

    return estimate


def evaluation(model: ModelKind) -> Estimate:
    """A function that estimates the cost of scoring a model's tagger on every dev and test set."""
    return lambda sizes, settings: Cost(sizes.total("dev", "test") * _depth(getattr(settings, model.encoder_block)))


def predictor_training(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of training the masked language model."""
    return Cost(_training_work(sizes, settings.predictor))


def span_scoring(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of scoring all spans. It grows with the square of each sentence's length."""
    squares = sum(length**2 for length in _scored_lengths(sizes, settings))
    return Cost(squares * settings.predictor.mask_count * _depth(settings.predictor))


def minimum_risk_training(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of training on the scored sentences."""
    mrt, tagger = settings.mrt, settings.segmenter
    scoring = mrt.evaluations * sizes.dev_sample(tagger) * _depth(tagger)
    return Cost(mrt.epochs * sum(_scored_lengths(sizes, settings)) * _step(tagger) + scoring)


def self_training(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of labelling the raw text, and of training on it and on as much gold text."""
    used, available = _adapted(sizes, settings)
    work = used * (_depth(settings.segmenter) + 2 * settings.adaptation.epochs * _step(settings.segmenter))
    return Cost(work, f"adaptation learns from up to {used:,} of {available:,} raw characters")


def adaptation_by_mrt(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of labelling the raw text, scoring its spans and training on them."""
    labelled, available = _adapted(sizes, settings)
    work = span_scoring(sizes, settings).work + minimum_risk_training(sizes, settings).work
    used = min(labelled, (settings.spans.sentences or labelled) * settings.spans.max_length)
    use = f"adaptation learns from up to {used:,} of {available:,} raw characters"
    return Cost(labelled * _depth(settings.segmenter) + work, use)


def labelling(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost for the exported teacher to label the raw text, and the training text of other criteria."""
    raw = sizes.total("train", "raw") - _gold(sizes, settings)
    labelled = _within(raw, settings.label.budget)
    use = f"the teacher labels {labelled:,} of {raw:,} raw characters" if raw else ""
    return Cost(labelled * _depth(settings.segmenter) * _INT8, use)


def distillation(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of training the student."""
    gold = _gold(sizes, settings)
    labelled = _within(sizes.total("train", "raw") - gold, settings.label.budget)
    return Cost(settings.student.epochs * (gold + labelled) * _STUDENT)


def fast_punctuator_training(sizes: DataSizes, settings: Settings) -> Cost:
    """The cost of training the fast punctuator, which has no budget."""
    return Cost(settings.fast_punctuator.epochs * sizes.total("train") * _FAST_PUNCTUATOR)


def _training_work(sizes: DataSizes, encoder: EncoderSettings) -> float:
    scoring = encoder.evaluations * sizes.dev_sample(encoder) * _depth(encoder)
    return encoder.epochs * _within(sizes.total("train"), encoder.budget) * _step(encoder) + scoring


def _scored_lengths(sizes: DataSizes, settings: Settings) -> list[int]:
    shortest = sorted(sizes.training_lengths())[: settings.spans.sentences]
    return [min(length, settings.spans.max_length) for length in shortest]


def _adapted(sizes: DataSizes, settings: Settings) -> tuple[int, int]:
    named = settings.adaptation.corpora
    available = sizes.total("raw", where=lambda text: text.corpus in named or not named)
    return _within(available, settings.adaptation.budget), available


def _gold(sizes: DataSizes, settings: Settings) -> int:
    return sizes.total("train", where=lambda text: text.criterion == settings.default_criterion)


def _within(size: int, budget: int | None) -> int:
    return size if budget is None else min(size, budget)


def _depth(encoder: EncoderSettings) -> int:
    return encoder.layers or _BASE_LAYERS


def _step(encoder: EncoderSettings) -> int:
    return _depth(encoder) + _BACKWARD * max(1, _depth(encoder) - encoder.frozen_layers)
