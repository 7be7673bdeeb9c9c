"""Trains the punctuator."""

from pathlib import Path

from judou.data.corrections import load_corrections
from judou.data.sentences import load_sets
from judou.models.punctuator import training
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import TrainingSummary
from judou.pipeline.training import keep_dev_sample, summarise, train_context


def train_punctuator(stage: StageContext, corpus: Path) -> TrainingSummary:
    """Write the weights of the best checkpoint, and the dev sample that chose it."""
    settings = stage.settings.punctuator
    dev = keep_dev_sample(stage, corpus, settings.dev_size)
    text, corrections = load_sets(corpus, "train"), load_corrections(corpus)
    model, state = training.train_punctuator(text, dev, settings, train_context(stage), corrections)
    model.save(stage.output)
    return summarise(state, "F1")
