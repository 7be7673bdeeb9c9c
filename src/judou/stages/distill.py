"""Trains the fast segmenter on gold and on the teacher's labels, and writes its bundle."""

from pathlib import Path

from judou.corpus.sentences import load_sets
from judou.errors import JudouError
from judou.evaluation.scoring import deciding_sets
from judou.runtime.bundle import NGRAMS, WEIGHTS
from judou.settings.schema import StudentFit
from judou.stages.documents import BUNDLE
from judou.stages.fitting import harness_of, summarise
from judou.stages.running import Stage, cached_stage
from judou.stages.sealing import seal_bundle
from judou.training.lessons import Lessons, gold_lessons
from judou.training.student import train_student
from judou.training.student_export import check_student, export_student

_SAMPLE = 200_000  # characters from which the ranges of the activations are taken


@cached_stage
def distill(stage: Stage, corpus: Path, labelled: Path) -> None:
    fit, criterion = StudentFit(**stage.settings["student"]), stage.history.of("export").settings["criterion"]
    gold = Lessons.of(gold_lessons(text for text in load_sets(corpus, "train") if text.criterion == criterion))
    if not len(gold.codes):
        raise JudouError(f"No training text is left for the default_criterion {criterion!r}.")
    dev = [text.dev_sample(fit.dev_size) for text in deciding_sets(load_sets(corpus, "dev"), [criterion])]
    student, standing = train_student(gold, Lessons.load(labelled), dev, criterion, fit, harness_of(stage))
    summarise(stage, standing, "F1")

    bundle = stage.output / BUNDLE
    bundle.mkdir()
    sample = student.ngrams.rows(student.ngrams.letters(gold.codes[:_SAMPLE], fit.layers + fit.order))
    export_student(student.cpu(), sample, bundle / WEIGHTS)
    stage.run.log_metrics({"difference_from_torch": check_student(student, sample, bundle / WEIGHTS)})
    student.ngrams.save(bundle / NGRAMS)
    seal_bundle(stage, student.spec, corpus, "int8")
