"""Trains the BERT-CRF segmenter by negative log-likelihood."""

from pathlib import Path

from judou.data.corrections import load_corrections
from judou.data.sentences import load_sets
from judou.models.segmenter import training
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import TrainingSummary
from judou.pipeline.training import keep_dev_sample, summarise, train_context


def train_segmenter(stage: StageContext, corpus: Path) -> TrainingSummary:
    """Write the weights of the best checkpoint, and the dev sample that chose it."""
    settings = stage.settings.segmenter
    dev = keep_dev_sample(stage, corpus, settings.dev_size)
    text = load_sets(corpus, "train")
    # These weights serve every default criterion. With several, `export` alone teaches the corrections to one of them.
    corrections = load_corrections(corpus) if len({each.criterion for each in text}) == 1 else []
    model, state = training.train_segmenter(text, dev, settings, train_context(stage), corrections)
    model.save(stage.output)
    return summarise(state, "F1")
