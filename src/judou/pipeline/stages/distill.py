"""Trains the fast segmenter on gold and on the teacher's labels, and writes its bundle."""

from pathlib import Path

from judou.data.corrections import context_of, load_corrections, load_terms
from judou.data.sentences import load_sets
from judou.data.word_lists import load_word_lists
from judou.errors import JudouError
from judou.evaluation.scoring import deciding_sets
from judou.models.fast_segmenter.export import check_student, quantised
from judou.models.fast_segmenter.soft_labels import SoftLabels, corrected_labels, gold_labels
from judou.models.fast_segmenter.stored_labels import StoredLabels
from judou.models.fast_segmenter.training import train_student
from judou.models.fast_segmenter.updating import updated_weights
from judou.models.fast_segmenter.word_lists import OPEN_WORDS_CREDIT, levels_of, open_words
from judou.pipeline.bundling import complete_bundle
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import TrainingSummary
from judou.pipeline.training import summarise, train_context
from judou.runtime.manifest import FLAT_WEIGHTS
from judou.runtime.segment.flat.spec import FlatSpec


def distill(stage: StageContext, corpus: Path, validated: Path, labelled: Path | None = None) -> TrainingSummary:
    """Write the fast segmenter's bundle. With no labelled text, it learns from gold alone."""
    settings, criterion = stage.settings.student, stage.settings.default_criterion
    gold = SoftLabels.of(gold_labels(text for text in load_sets(corpus, "train") if text.criterion == criterion))
    if not len(gold.codes):
        raise JudouError(f"No training text is left for the default_criterion {criterion!r}.")
    corrections, terms = load_corrections(validated), load_terms(validated)
    gold += SoftLabels.of(corrected_labels(corrections))
    dev = [text.dev_sample(settings.dev_size) for text in deciding_sets(load_sets(corpus, "dev"), [criterion])]
    taught = StoredLabels(labelled) if labelled else ()
    listed = levels_of(load_word_lists(validated), open_words() if settings.open_words else {})
    spec = FlatSpec(stage.plan.model.task.name, criterion)
    trained = train_student(gold, taught, listed, dev, spec, settings, train_context(stage))

    weights = quantised(trained.student, trained.sample)
    stage.run.log_metrics({"difference_from_torch": check_student(trained.student, weights, trained.sample)})
    if corrections or terms:
        weights = updated_weights(weights, corrections, terms, {}, context_of(validated), stage.settings.seed)
    (stage.output / BUNDLE).mkdir()
    (stage.output / BUNDLE / FLAT_WEIGHTS).write_bytes(weights.to_bytes())
    credits = [OPEN_WORDS_CREDIT] if settings.open_words else []
    complete_bundle(stage, "flat", spec, corpus, "int8, for judou's kernel", credits)
    return summarise(trained.state, "F1")
