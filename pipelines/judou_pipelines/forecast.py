"""Before a run: how much of the data its budgets let it use, and how much work each stage is."""

from dataclasses import dataclass

from judou.corpus.sentences import TextSet
from judou.settings.schema import UNITS, EncoderFit, Settings, Task

_BASE_LAYERS = 12  # for `layers: null`
_BACKWARD = 2  # a backward pass costs about two forward ones
_INT8 = 0.3  # the cost of an exported layer
_STUDENT = 0.06  # the cost of a character in the student's training


@dataclass(frozen=True)
class Forecast:
    data_use: str
    work: dict[str, float]  # by stage, in passes of one character or syllable through one layer


def forecast(task: Task, sets: list[TextSet], settings: Settings) -> Forecast:
    fit = settings.segmenter if task == "segment" else settings.punctuator
    size, depth = sum(text.size for text in sets if text.split == "train"), _depth(fit)
    used = min(size, fit.budget or size)
    data_use = (
        f"{task}: {fit.epochs} × {used:,} of {size:,} training {UNITS[task]} ({used / max(size, 1):.0%} an epoch)"
    )

    def dev(of: EncoderFit) -> int:
        return sum(min(text.size, of.dev_size or text.size) for text in sets if text.decides)

    def training(of: EncoderFit) -> float:
        return of.epochs * min(size, of.budget or size) * _step(of) + of.evaluations * dev(of) * _depth(of)

    held_out = sum(text.size for text in sets if text.split in ("dev", "test"))
    work: dict[str, float] = {"export": 2 * dev(fit) * depth, "evaluate": held_out * depth}
    if task == "segment":
        lengths = sorted(sentence.size for text in sets if text.split == "train" for sentence in text.sentences)
        lengths = [min(length, settings.spans.max_length) for length in lengths][: settings.spans.sentences]
        mrt, predictor = settings.mrt, settings.predictor
        work |= {"train_segmenter": training(fit), "train_predictor": training(predictor)}
        minimum_risk = {
            "score_spans": sum(n * n for n in lengths) * predictor.mask_count * _depth(predictor),
            "finetune_mrt": mrt.epochs * sum(lengths) * _step(fit) + mrt.evaluations * dev(fit) * depth,
        }
        work |= {} if mrt.keep == "nll" else minimum_risk
    else:
        work["train_punctuator"] = training(fit)
    work = {f"{task}/{stage}": amount for stage, amount in work.items()}
    if task == "segment":
        gold = sum(t.size for t in sets if t.split == "train" and t.criterion == settings.default_criterion)
        raw = size - gold + sum(text.size for text in sets if text.split == "raw")
        labelled = raw if settings.label.budget is None else min(raw, settings.label.budget)
        data_use += f"; the teacher labels {labelled:,} of {raw:,} raw characters" if raw else ""
        if (adaptation := settings.adaptation).method != "none":
            own = sum(t.size for t in sets if t.split == "raw" and t.corpus in (adaptation.corpora or [t.corpus]))
            adapted = min(own, adaptation.budget or own)
            work["segment/adapt"] = adapted * (depth + 2 * adaptation.epochs * _step(fit))
            if adaptation.method == "mrt":
                work["segment/adapt"] = adapted * depth + sum(minimum_risk.values())
                adapted = min(adapted, (settings.spans.sentences or adapted) * settings.spans.max_length)
            data_use += f"; adaptation learns from up to {adapted:,} of {own:,} raw characters"
        work["fast/label"] = labelled * depth * _INT8
        work["fast/distill"] = settings.student.epochs * (gold + labelled) * _STUDENT
    return Forecast(data_use, work)


def _depth(fit: EncoderFit) -> int:
    return fit.layers or _BASE_LAYERS


def _step(fit: EncoderFit) -> int:
    return _depth(fit) + _BACKWARD * max(1, _depth(fit) - fit.frozen_layers)
