"""The one table of stages. Plans, the KFP DAG, placement, progress and the report all follow from it."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from judou.models.base import Branch, ModelKind
from judou.models.fast_punctuator import FAST_PUNCTUATOR
from judou.models.fast_segmenter import FAST_SEGMENTER
from judou.models.punctuator import PUNCTUATOR
from judou.models.segmenter import SEGMENTER
from judou.pipeline import costs
from judou.pipeline.shards import with_shards
from judou.pipeline.stage import Stage
from judou.settings.schema import Settings
from judou.tasks.sentence import TaskName

_READING = ("conllu", "great-expectations", "lxml", "markdown-it-py", "regex", "srt", "webvtt-py")
_SCORING = ("numpy", "onnxruntime", "regex", "seqeval", "tokenizers")
_TRAINING = ("accelerate", "numpy", "pytorch-crf", "regex", "tokenizers", "torch", "transformers")
_EXPORTING = (*_SCORING, "onnx", "pytorch-crf", "torch", "transformers")


def _run_seed(settings: Settings) -> int:
    return settings.seed


def _predictor_seed(settings: Settings) -> int:
    return settings.seed if settings.predictor.seed is None else settings.predictor.seed


def _noise_seed(settings: Settings) -> int:
    """With no noise, runs of all seeds share the stage."""
    seed = settings.seed if settings.noise.seed is None else settings.noise.seed
    return seed if settings.noise.rate else 0


def _reading(model: ModelKind) -> list[Stage]:
    fetch = Stage(model, "fetch", output="Dataset", reads_data=True)
    return [
        fetch,
        Stage(
            model,
            "validate",
            {"data": fetch.name},
            "Dataset",
            checks_data=True,
            reads=("keep_overlap",),
            libraries=_READING,
        ),
    ]


def _updating(model: ModelKind, function: str, bundle: str) -> Stage:
    return Stage(
        model,
        function,
        {"corpus": f"{model.task.name}/validate"},
        "Model",
        reads=("default_criterion",) if model.task.has_criteria else (),
        seed=_run_seed,
        libraries=(*_SCORING, "pytorch-crf", "torch"),
        continues=True,
        when=lambda settings: settings.update,
        replaces=bundle,
        reported=True,
    )


def _judging(model: ModelKind, bundle: str, cost: costs.Estimate | None = None) -> list[Stage]:
    inputs = {"corpus": f"{model.task.name}/validate", "exported": bundle}
    evaluate = Stage(model, "evaluate", inputs, libraries=_SCORING, reads_scope=True, cost=cost)
    return [evaluate, Stage(model, "register", inputs | {"evaluated": evaluate.name}, cached=False)]


_training = partial(Stage, seed=_run_seed, libraries=_TRAINING, heavy=True)
_encoder_training = partial(_training, parallel=True)
_ADAPTING = ("precision", "adaptation", "default_criterion", "segmenter.frozen_layers", "segmenter.dev_size")

# A stage stands after those that it reads.
STAGES = [
    *_reading(SEGMENTER),
    Stage(
        SEGMENTER, "inject_noise", {"corpus": "segment/validate"}, "Dataset", reads=("noise.rate",), seed=_noise_seed
    ),
    _encoder_training(
        SEGMENTER,
        "train_segmenter",
        {"corpus": "segment/inject_noise"},
        "Model",
        reads=("precision", "segmenter"),
        ignores=("segmenter.int8_tolerance",),
        reported=True,
        cost=costs.training(SEGMENTER),
    ),
    _encoder_training(
        SEGMENTER,
        "train_predictor",
        {"corpus": "segment/inject_noise"},
        "Model",
        reads=("precision", "predictor"),
        ignores=("predictor.seed",),
        seed=_predictor_seed,
        reported=True,
        cost=costs.predictor_training,
    ),
    *with_shards(
        _training(
            SEGMENTER,
            "score_spans",
            {"corpus": "segment/inject_noise", "predictor": "segment/train_predictor"},
            "Dataset",
            reads=("precision", "spans", "predictor.mask_count"),
            seed=_predictor_seed,
            cost=costs.span_scoring,
        ),
        "join_spans",
    ),
    _encoder_training(
        SEGMENTER,
        "finetune_mrt",
        {"segmenter": "segment/train_segmenter", "spans": "segment/score_spans"},
        "Model",
        reads=("precision", "mrt", "segmenter.frozen_layers"),
        when=lambda settings: settings.mrt.keep != "nll",
        otherwise="segmenter",
        reported=True,
        cost=costs.minimum_risk_training,
    ),
    _encoder_training(
        SEGMENTER,
        "adapt",
        {"corpus": "segment/validate", "noisy": "segment/inject_noise", "segmenter": "segment/finetune_mrt"},
        "Model",
        reads=_ADAPTING,
        when=lambda settings: settings.adaptation.method == "self-training",
        otherwise="segmenter",
        reported=True,
        cost=costs.self_training,
    ),
    _encoder_training(
        SEGMENTER,
        "adapt_mrt",
        {"corpus": "segment/validate", "segmenter": "segment/adapt", "predictor": "segment/train_predictor"},
        "Model",
        reads=(*_ADAPTING, "spans", "mrt", "predictor.mask_count"),
        when=lambda settings: settings.adaptation.method == "mrt",
        otherwise="segmenter",
        reported=True,
        cost=costs.adaptation_by_mrt,
    ),
    Stage(
        SEGMENTER,
        "export",
        {"corpus": "segment/validate", "trained": "segment/adapt_mrt"},
        "Model",
        reads=("segmenter.int8_tolerance", "default_criterion"),
        seed=_run_seed,
        libraries=_EXPORTING,
        reported=True,
        cost=costs.export(SEGMENTER),
    ),
    _updating(SEGMENTER, "update", "segment/export"),
    *_judging(SEGMENTER, "segment/export", costs.evaluation(SEGMENTER)),
    *with_shards(
        Stage(
            FAST_SEGMENTER,
            "label",
            {"corpus": "segment/validate", "teacher": "segment/export", "trained": "segment/adapt_mrt"},
            "Dataset",
            reads=("precision", "label"),
            seed=_run_seed,
            libraries=(*_TRAINING, "onnxruntime"),
            when=lambda settings: settings.label.budget != 0,
            heavy=True,
            reported=True,
            cost=costs.labelling,
        ),
        "join_labels",
    ),
    _training(
        FAST_SEGMENTER,
        "distill",
        {"corpus": "segment/inject_noise", "validated": "segment/validate", "labelled": "fast/label"},
        "Model",
        reads=("precision", "student", "default_criterion"),
        libraries=("accelerate", "numpy", "regex", "seqeval", "torch", "transformers"),
        reported=True,
        cost=costs.distillation,
    ),
    _updating(FAST_SEGMENTER, "update_fast", "fast/distill"),
    *_judging(FAST_SEGMENTER, "fast/distill"),
    *_reading(PUNCTUATOR),
    _encoder_training(
        PUNCTUATOR,
        "train_punctuator",
        {"corpus": "punctuate/validate"},
        "Model",
        reads=("precision", "punctuator"),
        ignores=("punctuator.int8_tolerance",),
        reported=True,
        cost=costs.training(PUNCTUATOR),
    ),
    Stage(
        PUNCTUATOR,
        "export",
        {"corpus": "punctuate/validate", "trained": "punctuate/train_punctuator"},
        "Model",
        reads=("punctuator.int8_tolerance",),
        seed=_run_seed,
        libraries=_EXPORTING,
        reported=True,
        cost=costs.export(PUNCTUATOR),
    ),
    _updating(PUNCTUATOR, "update", "punctuate/export"),
    *_judging(PUNCTUATOR, "punctuate/export", costs.evaluation(PUNCTUATOR)),
    _training(
        FAST_PUNCTUATOR,
        "train_fast_punctuator",
        {"corpus": "punctuate/validate"},
        "Model",
        reads=("precision", "fast_punctuator"),
        libraries=(*_EXPORTING, "accelerate"),
        reported=True,
        cost=costs.fast_punctuator_training,
    ),
    _updating(FAST_PUNCTUATOR, "update", "fast_punctuate/train_fast_punctuator"),
    *_judging(FAST_PUNCTUATOR, "fast_punctuate/train_fast_punctuator"),
]


def stage_named(name: str) -> Stage:
    """The row of a stage, as in `segment/export`."""
    return {stage.name: stage for stage in STAGES}[name]


def final_stages(stages: list[Stage]) -> list[Stage]:
    """The stages whose output no other one reads."""
    read = {source for stage in stages for source in stage.inputs.values()}
    return [stage for stage in stages if stage.name not in read and not stage.replaces]


def select_stages(
    settings: Settings, tasks: Collection[TaskName], only: Collection[Branch] | None = None
) -> list[Stage]:
    """The stages that a run needs, in order. With `only`, the run ends at those branches' models.

    One that is switched off is left out, and so is any that only such a stage would read.
    """
    switched_on: list[Stage] = []
    stand_ins: dict[str, str | None] = {}
    for stage in (stage for stage in STAGES if stage.model.task.name in tasks):
        sources = {parameter: stand_ins.get(source, source) for parameter, source in stage.inputs.items()}
        if stage.when(settings):
            switched_on.append(replace(stage, inputs={name: source for name, source in sources.items() if source}))
            stand_ins |= {stage.replaces: stage.name} if stage.replaces else {}
        else:
            stand_ins[stage.name] = sources[stage.otherwise] if stage.otherwise else None
    needed = {stage.name for stage in final_stages(STAGES) if only is None or stage.model.branch in only}
    for stage in reversed(switched_on):
        if stage.name in needed:
            needed.update(stage.inputs.values())
    return [stage for stage in switched_on if stage.name in needed]


def stage_difference(before: Collection[str], now: Collection[str]) -> str:
    """How the stages that a run needs now differ from those before, as a phrase; empty if they do not."""
    changes = {
        "need": [name for name in now if name not in before],
        "no longer need": [n for n in before if n not in now],
    }
    return ", and ".join(f"{verb} {', '.join(names)}" for verb, names in changes.items() if names)
