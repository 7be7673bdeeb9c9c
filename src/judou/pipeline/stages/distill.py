"""Trains the fast segmenter on gold and on the teacher's labels, and writes its bundle."""

from pathlib import Path

from judou.data.sentences import load_sets
from judou.errors import JudouError
from judou.evaluation.scoring import deciding_sets
from judou.models.fast_segmenter.export import check_student, export_student
from judou.models.fast_segmenter.soft_labels import SoftLabels, gold_labels
from judou.models.fast_segmenter.training import train_student
from judou.pipeline.bundling import complete_bundle
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import TrainingSummary
from judou.pipeline.training import summarise, train_context
from judou.runtime.bundle import NGRAMS, WEIGHTS

_SAMPLE = 200_000  # characters from which the ranges of the activations are taken


def distill(stage: StageContext, corpus: Path, labelled: Path | None = None) -> TrainingSummary:
    """Write the fast segmenter's bundle. With no labelled text, it learns from gold alone."""
    settings, criterion = stage.settings.student, stage.settings.default_criterion
    gold = SoftLabels.of(gold_labels(text for text in load_sets(corpus, "train") if text.criterion == criterion))
    if not len(gold.codes):
        raise JudouError(f"No training text is left for the default_criterion {criterion!r}.")
    dev = [text.dev_sample(settings.dev_size) for text in deciding_sets(load_sets(corpus, "dev"), [criterion])]
    taught = SoftLabels.load(labelled) if labelled else SoftLabels.of([])
    student, state = train_student(gold, taught, dev, criterion, settings, train_context(stage))

    bundle = stage.output / BUNDLE
    bundle.mkdir()
    sample = student.ngrams.rows(student.ngrams.letters(gold.codes[:_SAMPLE], settings.layers + settings.order))
    export_student(student.cpu(), sample, bundle / WEIGHTS)
    stage.run.log_metrics({"difference_from_torch": check_student(student, sample, bundle / WEIGHTS)})
    student.ngrams.save(bundle / NGRAMS)
    complete_bundle(stage, student.spec, corpus, "int8")
    return summarise(state, "F1")
