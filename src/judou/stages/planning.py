"""Gives each cached stage its own slice of the settings, and a key."""

import hashlib
import json
from importlib.metadata import version
from typing import Any

from judou.corpus.versions import files_of_task
from judou.settings.schema import Branch, EncoderFit, Settings, Task
from judou.stages.code_digest import code_digest
from judou.stages.documents import Plan, Scope
from judou.training.sources import pin_encoder

_SEGMENTER = ("inject_noise", "train_segmenter", "train_predictor", "score_spans", "finetune_mrt", "adapt")
STAGES: dict[Branch, tuple[str, ...]] = {
    "segment": ("fetch", "validate", *_SEGMENTER, "export", "evaluate"),
    "fast": ("label", "distill", "evaluate"),
    "punctuate": ("fetch", "validate", "train_punctuator", "export", "evaluate"),
}

_READING = ("conllu", "great-expectations", "lxml", "markdown-it-py", "mdit-py-plugins", "regex", "srt", "webvtt-py")
_SCORING = ("numpy", "onnxruntime", "regex", "seqeval", "tokenizers")
_TRAINING = ("accelerate", "numpy", "pytorch-crf", "regex", "seqeval", "tokenizers", "torch", "transformers")
_EXPORTING = (*_SCORING, "onnx", "torch", "transformers")


def plan_task(
    task: Task, settings: Settings, files: dict[str, str], store: str, scope: Scope | None = None
) -> list[Plan]:
    """`files` holds the hash of each file under `data/`. A task sees only its own."""
    plans = []

    def plan(stage: str, libraries: tuple[str, ...], *after: Plan, branch: Branch = task, **own: Any) -> Plan:
        versions, code = {name: version(name) for name in libraries}, code_digest(f"judou.stages.{stage}")
        content = json.dumps([stage, branch, own, versions, code, [before.key for before in after]], sort_keys=True)
        key = hashlib.sha256(content.encode()).hexdigest()[:16]
        plans.append(Plan(stage=stage, branch=branch, key=key, settings=own, libraries=versions, code=code))
        return plans[-1]

    def training(stage: str, *after: Plan, seed: int | None = None, **own: Any) -> Plan:
        return plan(stage, _TRAINING, *after, seed=seed_or_common(seed), precision=settings.precision, **own)

    def seed_or_common(seed: int | None) -> int:
        return settings.seed if seed is None else seed

    fetch = plan("fetch", (), files=files_of_task(files, task))
    # After the key, since they change no result. KFP's cache sees them, and all stages follow this one.
    fetch.settings |= {"store": store, "cache_generation": settings.cluster.cache_generation}
    corpus = plan("validate", _READING, fetch, keep_overlap=settings.keep_overlap)
    if task == "segment":
        noise, scoring_seed = settings.noise, settings.predictor.seed
        noisy = plan("inject_noise", (), corpus, rate=noise.rate, seed=seed_or_common(noise.seed) if noise.rate else 0)
        segmenter = training("train_segmenter", noisy, segmenter=_pinned(settings.segmenter))
        predictor = training("train_predictor", noisy, seed=scoring_seed, predictor=_pinned(settings.predictor))
        wanted = {} if settings.mrt.keep == "nll" else {"spans": settings.spans.model_dump()}
        spans = training("score_spans", noisy, predictor, seed=scoring_seed, **wanted)
        tagger = training("finetune_mrt", segmenter, spans, mrt=settings.mrt.model_dump())
        tagger = training("adapt", corpus, noisy, tagger, predictor, **_adapting(settings))
        tolerance, criterion = settings.segmenter.int8_tolerance, settings.default_criterion
    else:
        tagger = training("train_punctuator", corpus, punctuator=_pinned(settings.punctuator))
        tolerance, criterion = settings.punctuator.int8_tolerance, ""
    bundle = plan("export", _EXPORTING, corpus, tagger, int8_tolerance=tolerance, criterion=criterion)
    scoring: dict[str, Any] = {"scores_test": scope.scores_test} if scope else {}
    plan("evaluate", _SCORING, corpus, bundle, **scoring)
    if task == "segment" and (scope is None or scope.branch == "fast"):
        labels = plan(
            "label", _SCORING, corpus, bundle, branch="fast", seed=settings.seed, budget=settings.label.budget
        )
        fit = {"seed": settings.seed, "precision": settings.precision, "student": settings.student.model_dump()}
        student = plan("distill", (*_EXPORTING, "accelerate"), noisy, labels, branch="fast", **fit)
        plan("evaluate", _SCORING, corpus, student, branch="fast", **scoring)
    return plans


def _adapting(settings: Settings) -> dict[str, Any]:
    if settings.adaptation.method == "none":
        return {}
    blocks = {"adaptation", "spans", "mrt"} if settings.adaptation.method == "mrt" else {"adaptation"}
    return settings.model_dump(include=blocks) | {"criterion": settings.default_criterion}


def _pinned(fit: EncoderFit) -> dict[str, Any]:
    """The tolerance belongs to export, and the plan has the seed that counts: neither may retrain from here."""
    own = fit.model_dump() | {"encoder": pin_encoder(fit.encoder)}
    return own | {"int8_tolerance": None} if "int8_tolerance" in own else own | {"seed": None}
