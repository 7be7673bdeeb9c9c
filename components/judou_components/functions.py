"""The components' functions. KFP ships each one's source alone, so each imports what it calls.

KFP reads the annotations at run time: `from __future__ import annotations` would break them.
"""

from typing import NamedTuple

from kfp.dsl import Artifact, Dataset, Input, Model, Output


def resolve(pointer: str, tasks: list[str], registers: bool) -> NamedTuple(  # type: ignore[valid-type]
    "Plans",
    [
        ("run", str),
        ("segment_fetch", str),
        ("segment_validate", str),
        ("segment_inject_noise", str),
        ("segment_train_segmenter", str),
        ("segment_train_predictor", str),
        ("segment_score_spans", str),
        ("segment_finetune_mrt", str),
        ("segment_adapt", str),
        ("segment_export", str),
        ("segment_evaluate", str),
        ("fast_label", str),
        ("fast_distill", str),
        ("fast_evaluate", str),
        ("punctuate_fetch", str),
        ("punctuate_validate", str),
        ("punctuate_train_punctuator", str),
        ("punctuate_export", str),
        ("punctuate_evaluate", str),
    ],
):
    """Turn the current data and settings into a plan for each stage."""
    from judou.stages.resolve import resolve

    return resolve(pointer, tasks, registers)


def fetch(plan: str, out: Output[Dataset]) -> None:
    """Fetch the task's files by their DVC hashes, and verify them."""
    from judou.stages.fetch import fetch

    fetch(plan, output=out.path)


def validate(plan: str, data: Input[Dataset], out: Output[Dataset]) -> None:
    """Parse the corpora, and run the Great Expectations suites."""
    from judou.stages.report import reporting_invalid_data
    from judou.stages.validate import validate

    with reporting_invalid_data(plan, out.path):
        validate(plan, data.path, output=out.path)


def inject_noise(plan: str, corpus: Input[Dataset], out: Output[Dataset]) -> None:
    """Give a share of the training sentences random tags."""
    from judou.stages.inject_noise import inject_noise

    inject_noise(plan, corpus.path, output=out.path)


def train_segmenter(plan: str, corpus: Input[Dataset], out: Output[Model]) -> None:
    """Train the BERT-CRF by negative log-likelihood."""
    from judou.stages.train_segmenter import train_segmenter

    train_segmenter(plan, corpus.path, output=out.path)


def train_predictor(plan: str, corpus: Input[Dataset], out: Output[Model]) -> None:
    """Train the masked language model with word-aware masks."""
    from judou.stages.train_predictor import train_predictor

    train_predictor(plan, corpus.path, output=out.path)


def score_spans(plan: str, corpus: Input[Dataset], predictor: Input[Model], out: Output[Dataset]) -> None:
    """Score each span that a candidate segmentation could mask."""
    from judou.stages.score_spans import score_spans

    score_spans(plan, corpus.path, predictor.path, output=out.path)


def finetune_mrt(plan: str, segmenter: Input[Model], spans: Input[Dataset], out: Output[Model]) -> None:
    """Minimise the risk, and keep the weights that dev prefers."""
    from judou.stages.finetune_mrt import finetune_mrt

    finetune_mrt(plan, segmenter.path, spans.path, output=out.path)


def adapt(
    plan: str,
    corpus: Input[Dataset],
    noisy: Input[Dataset],
    tagger: Input[Model],
    predictor: Input[Model],
    out: Output[Model],
) -> None:
    """Adapt the segmenter to raw text, if the settings ask for that."""
    from judou.stages.adapt import adapt

    adapt(plan, corpus.path, noisy.path, tagger.path, predictor.path, output=out.path)


def train_punctuator(plan: str, corpus: Input[Dataset], out: Output[Model]) -> None:
    """Train the punctuator."""
    from judou.stages.train_punctuator import train_punctuator

    train_punctuator(plan, corpus.path, output=out.path)


def export(plan: str, corpus: Input[Dataset], tagger: Input[Model], out: Output[Model]) -> None:
    """Write the ONNX bundle, checked against torch."""
    from judou.stages.export import export

    export(plan, corpus.path, tagger.path, output=out.path)


def label(plan: str, corpus: Input[Dataset], teacher: Input[Model], out: Output[Dataset]) -> None:
    """Label raw text with the exported segmenter."""
    from judou.stages.label import label

    label(plan, corpus.path, teacher.path, output=out.path)


def distill(plan: str, corpus: Input[Dataset], labels: Input[Dataset], out: Output[Model]) -> None:
    """Train the fast segmenter, and write its bundle."""
    from judou.stages.distill import distill

    distill(plan, corpus.path, labels.path, output=out.path)


def evaluate(plan: str, corpus: Input[Dataset], bundle: Input[Model], out: Output[Artifact]) -> None:
    """Score the bundle on every dev and test set."""
    from judou.stages.evaluate import evaluate

    evaluate(plan, corpus.path, bundle.path, output=out.path)


def register(
    run: str, corpus: Input[Dataset], bundle: Input[Model], scores: Input[Artifact], out: Output[Artifact]
) -> None:
    """Register the bundle, and make it the champion if it passes the gate."""
    from judou.stages.register import register

    register(run, corpus.path, bundle.path, scores.path, output=out.path)


def report(
    run: str,
    out: Output[Artifact],
    segment: Input[Artifact] = None,
    fast: Input[Artifact] = None,
    punctuate: Input[Artifact] = None,
) -> None:
    """Link the stages' MLflow runs, and write the report."""
    from judou.stages.report import report

    report(run, [branch.path for branch in (segment, fast, punctuate) if branch], output=out.path)
